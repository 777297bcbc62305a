/* Gives each kernel of endless.cu a second's worth of steps, and prints how long it ran. */
#include "base/memory.h"
#include "tests/unit/emulator/rig.h"

#include <string.h>
#include <time.h>

static bool measure(struct rig *rig, const char *kernel, uint64_t data, uint32_t threads)
{
    const struct launch_shape shape = {{INT32_MAX, 1, 1}, {threads, 1, 1}};
    clock_t start = clock();

    rewind(rig->output);
    rig->meter.steps_left = EMULATOR_STEPS_PER_SECOND;
    bool succeeded = rig_launch(rig, kernel, shape, &data);

    if (!succeeded && rig->fault.kind == FAULT_TIME)
        printf(" %12.2f", (double)(clock() - start) / CLOCKS_PER_SEC);
    else
        fprintf(stderr, "%s did not run out of steps. %s\n", kernel, rig->fault.message);
    return !succeeded && rig->fault.kind == FAULT_TIME;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s ENDLESS.ptx\n", argv[0]);
        return 2;
    }

    AUTO_FREE char *ptx = rig_read(argv[1]);
    struct rig rig;
    bool succeeded = rig_open(&rig, ptx, EMULATOR_FASTEST);
    uint64_t data = rig_buffer(&rig, "data", REGION_OUTPUT, 1 << 24, sizeof(float)).address;

    printf("%-14s %12s %12s\n", "CPU seconds", "1 thread", "256 threads");
    for (const char *at = ptx; succeeded && (at = strstr(at, ".entry ")); at++) {
        const char *start = at + strlen(".entry ");
        AUTO_FREE char *kernel = xstrndup(start, strcspn(start, "("));

        printf("%-14s", kernel);
        succeeded = measure(&rig, kernel, data, strcmp(kernel, "tensor") == 0 ? 32 : 1) &&
                    measure(&rig, kernel, data, 256);
        printf("\n");
    }

    rig_close(&rig);
    return !succeeded;
}
