#include "cli/hosting/allocator.h"

#include "base/memory.h"
#include "base/paths.h"
#include "base/text.h"

#include <sys/auxv.h>
#include <unistd.h>

#define VARIABLE "GLIBC_TUNABLES"
#define NO_CACHES "glibc.malloc.tcache_count=0"

void allocator_restart_without_caches(char **argv)
{
    /* A setuid program loses the variable, and would start for ever. */
    if (!getenv(VARIABLE) && !getauxval(AT_SECURE)) {
        AUTO_FREE char *self = path_self();

        setenv(VARIABLE, NO_CACHES, 1);
        execv(self, argv);
    }

    const char *setting = getenv(VARIABLE);
    if (setting && string_equal(setting, NO_CACHES))
        unsetenv(VARIABLE);
}
