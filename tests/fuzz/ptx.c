/* Reads any bytes as PTX, and runs each kernel that they seem to hold. */
#include "base/memory.h"
#include "runner/compile/listing.h"
#include "runner/emulator/emulator.h"
#include "runner/guest/protocol.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

#define KERNELS_RUN 4
#define STEPS 200000
#define ENTRY ".entry "

static void run_kernel(struct emulator *emulator, const char *name)
{
    static const struct launch_shape shape = {{2, 1, 1}, {40, 1, 1}, 256};
    static uint64_t parameters[KERNEL_PARAMETER_BYTES / sizeof(uint64_t) + 1];
    static struct kernel_info info;
    static struct insights insights;
    struct emulator_meter meter = {.steps_left = STEPS};
    struct emulator_kernel *kernel;
    struct fault fault;

    for (size_t i = 0; i < 16; i++)
        parameters[i] = DEVICE_MEMORY_BASE;
    if (emulator_find_kernel(emulator, name, &kernel, &info, &fault))
        emulator_launch(emulator, kernel, &shape, parameters, &meter, &fault);
    emulator_take_insights(emulator, &insights);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *discard;
    AUTO_FREE char *ptx = fuzz_string(data, size);
    AUTO_FREE unsigned char *buffer = xcalloc(4 * KIB, 1);
    struct region_table memory = {0};
    struct emulator *emulator;
    struct fault fault;

    if (!discard)
        discard = fopen("/dev/null", "we");
    region_add(&memory,
               &(struct region){DEVICE_MEMORY_BASE, 4 * KIB, buffer, REGION_OUTPUT, 4, "buffer"});

    if (emulator_create(ptx, &(struct emulator_options){"submission.cu", &memory, discard},
                        &emulator, &fault)) {
        const char *entry = ptx;

        for (int i = 0; i < KERNELS_RUN && (entry = strstr(entry, ENTRY)); i++) {
            entry += strlen(ENTRY);

            AUTO_FREE char *name = xstrndup(entry, strcspn(entry, "( \n"));
            run_kernel(emulator, name);
        }
        emulator_destroy(emulator);
    }
    region_table_free(&memory);

    /* The judge's other reader of PTX. */
    cJSON_Delete(listing_json(ptx));
    return 0;
}
