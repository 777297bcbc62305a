#include "cli/terminal/interrupt.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "cli/terminal/terminal.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Made beforehand, since a handler cannot allocate; changed only while the signals are blocked. */
static char *for_errors;
static char *for_output;

static void say_and_die(int number)
{
    descriptor_write(STDERR_FILENO, for_errors, strlen(for_errors));
    if (for_output)
        descriptor_write(STDOUT_FILENO, for_output, strlen(for_output));

    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    raise(number);
}

/* Takes both strings. */
static void install(char *errors, char *output)
{
    struct sigaction action = {.sa_handler = errors ? say_and_die : SIG_DFL};
    sigset_t earlier;

    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGTERM);
    sigprocmask(SIG_BLOCK, &action.sa_mask, &earlier);

    free(for_errors);
    free(for_output);
    for_errors = errors;
    for_output = output;

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigprocmask(SIG_SETMASK, &earlier, NULL);
}

void interrupt_explain(const char *message, bool as_json)
{
    AUTO_FREE char *printable = utf8_printable(message);
    AUTO_JSON cJSON *error = cJSON_CreateObject();

    json_add_string(error, "error", message);

    /* On a terminal the cursor is after the line of progress. */
    AUTO_FREE char *json = terminal_json(error);
    install(xformat("%s%s\n", isatty(STDERR_FILENO) ? "\n" : "", printable),
            as_json ? xformat("%s\n", json) : NULL);
}

void interrupt_forget(void)
{
    install(NULL, NULL);
}
