/* Reads any bytes as PTX, and runs each kernel that they seem to hold in each variation. */
#include "base/memory.h"
#include "runner/compile/listing.h"
#include "runner/emulator/emulator.h"
#include "runner/guest/protocol.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

#define KERNELS_RUN 4
#define STEPS 200000
#define ENTRY ".entry "

/* Work in another stream, for the kernel to race with. */
static void clear_in_other_stream(struct emulator *emulator)
{
    emulator_enter(emulator, &(struct stream_position){1, {0, 1}});
    emulator_note_transfer(emulator, &(struct transfer){EMULATOR_MEMSET, DEVICE_MEMORY_BASE + 2,
                                                        .bytes = 63, .value = 1});
}

static void run_kernel(struct emulator *emulator, const char *name)
{
    static const struct launch_shape shape = {{2, 1, 1}, {40, 1, 1}, 256};
    static uint64_t parameters[KERNEL_PARAMETER_BYTES / sizeof(uint64_t) + 1];
    static struct kernel_info info;
    static struct insights insights;
    struct emulator_kernel *kernel;
    struct fault fault = {0};

    for (size_t i = 0; i < 16; i++)
        parameters[i] = DEVICE_MEMORY_BASE;
    if (!emulator_find_kernel(emulator, name, &kernel, &info, &fault))
        return;

    for (enum variation variation = VARIATION_NONE; variation < VARIATION_COUNT; variation++) {
        struct emulator_meter meter = {.steps_left = STEPS};

        emulator_begin_call(emulator, variation, false);
        emulator_set_purpose(emulator, CALL_RANKED, &(struct call_sizes){{4096}, {64}, 1000});
        emulator_enter(emulator, &(struct stream_position){0, {1}});
        if (!emulator_launch(emulator, kernel, &shape, parameters, &meter, &fault))
            REQUIRE(fault.kind != FAULT_NONE && fault.kind != FAULT_JUDGE && fault.message[0]);
        if (variation == VARIATION_REVERSED)
            clear_in_other_stream(emulator);

        emulator_take_insights(emulator, &insights);
        REQUIRE(insights.note_count <= NOTE_LIMIT);
        emulator_trace(emulator, DEVICE_MEMORY_BASE + 64 * variation, &insights);
        REQUIRE(insights.note_count > 0 || fault.kind == FAULT_LAUNCH);
    }

    const struct call_sizes target = {{1 << 20}, {16384}, 1e9};
    emulator_set_purpose(emulator, CALL_PLANNED, &target);
    emulator_plan_launch(emulator, kernel, &(struct launch_shape){{300, 2, 1}, {32, 1, 1}},
                         parameters);
    emulator_reach(emulator);
    emulator_forecast(emulator, &target, true, &insights.forecast);
    REQUIRE(isfinite(insights.forecast.us) && insights.forecast.us > 0);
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
    struct code code = listing_of_ptx(ptx);
    code_free(&code);
    return 0;
}
