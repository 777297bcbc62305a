#include "runner/worker/internal.h"

#include "base/text.h"
#include "runner/executor/control.h"
#include "runner/worker/process.h"

#include <stdio.h>
#include <unistd.h>

#define EXIT_USAGE 2

int internal_main(int argc, char **argv)
{
    enum device_choice choice;
    struct error err;

    if (argc == 2 && device_choice_parse(argv[1], &choice, &err)) {
        if (string_equal(argv[0], "worker"))
            return worker_main(choice);

        /* Exit handlers, the driver's among them, have nothing to do that the kernel will not. */
        if (string_equal(argv[0], "executor"))
            _exit(executor_main(choice == DEVICE_CHOICE_GPU));
    }

    fputs("judge: `judge internal` is for the judge's own processes\n", stderr);
    return EXIT_USAGE;
}
