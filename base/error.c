#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
    struct error fresh = {.kind = kind};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *err = fresh;
}

bool errno_means_full(int number)
{
    return number == ENOSPC || number == EDQUOT;
}

void error_set_errno(struct error *err, const char *format, ...)
{
    int number = errno;
    char action[sizeof err->message];
    char reason[128];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);

    error_set(err, errno_means_full(number) ? ERROR_FULL : ERROR_SYSTEM, "%s: %s", action,
              strerror_r(number, reason, sizeof reason));
    errno = number;
}
