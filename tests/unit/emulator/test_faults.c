/* What a user is told about the mistakes in submission.cu. */
#include "tests/unit/emulator/check.h"

#define ELEMENTS 1025

static struct rig rig;
static struct buffer input;
static struct buffer output;

static int open_rig(void **state)
{
    (void)state;
    open_named(&rig, "SUBMISSION_PTX");
    input = rig_buffer(&rig, "input", REGION_INPUT, ELEMENTS, sizeof(float));
    output = rig_buffer(&rig, "output", REGION_OUTPUT, ELEMENTS, sizeof(float));
    return 0;
}

static int close_rig(void **state)
{
    (void)state;
    rig_close(&rig);
    return 0;
}

static void assert_line(const char *label)
{
    assert_int_equal(rig.fault.line, labelled_line(getenv("SUBMISSION_SOURCE"), label));
}

static bool launch(const char *kernel, uint64_t first, int64_t index)
{
    struct launch_shape shape = {{1, 1, 1}, {1, 1, 1}, string_equal(kernel, "dynamic_at") ? 40 : 0};

    return rig_launch(&rig, kernel, shape, (uint64_t[]){first, output.address, index});
}

static void an_overrun_names_the_thread_the_element_and_the_line(void **state)
{
    bool succeeded = rig_launch(&rig, "_Z9unguardedPKfPf", shape_of(5, 256),
                                (uint64_t[]){input.address, output.address});

    (void)state;
    assert_fault(
        &rig, succeeded, FAULT_OUT_OF_BOUNDS,
        "Thread (1, 0, 0) of block (4, 0, 0) writes output[1025]; output has 1025 elements.");
    assert_non_null(strstr(rig.fault.message, "The kernel is unguarded."));
    assert_line("unguarded");
}

static void each_mistake_is_explained(void **state)
{
    static const struct {
        const char *kernel;
        int64_t index;
        enum fault_kind kind;
        const char *words;
    } mistakes[] = {
        {"read_at", -1, FAULT_OUT_OF_BOUNDS, "reads input[-1]; input has 1025 elements"},
        {"read_at", 1LL << 30, FAULT_OUT_OF_BOUNDS, "has 1025 elements"},
        {"wide_at", 1024, FAULT_OUT_OF_BOUNDS, "reads input[1024] to input[1027]; input has"},
        {"wide_at", 2, FAULT_MISALIGNED, "input[2] to input[5] as one 16-byte value"},
        {"add_at", 3, FAULT_CONST_CHANGED, "writes input[3], but input is a const input"},
        {"table_at", 8, FAULT_OUT_OF_BOUNDS, "offset 32 of table; table has 32 bytes"},
        {"shared_at", 16, FAULT_OUT_OF_BOUNDS, "writes 4 bytes at offset 64 of tile; tile has 64"},
        {"shared_at", -1, FAULT_OUT_OF_BOUNDS, "offset -4 of tile"},
        {"dynamic_at", 10, FAULT_OUT_OF_BOUNDS, "dynamic shared memory has 40 bytes"},
        {"local_at", 8, FAULT_OUT_OF_BOUNDS, "local memory has 32 bytes"},
        {"asserting", 5, FAULT_TRAP, "fails the assertion `index < 5`"},
        {"trapping", 0, FAULT_TRAP, "reaches a trap"},
        {"allocating", 8, FAULT_UNSUPPORTED, "calls malloc"},
        {"stacking", 1 << 20, FAULT_TRAP, "overflows its stack with alloca"},
        {"stacking", -1, FAULT_TRAP, "overflows its stack with alloca"},
        {"recursing", -1, FAULT_TRAP, "overflows its stack"},
        {"lonely_tensor", 0, FAULT_BARRIER, "only 1 of its warp's 32 threads"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_fault(&rig, launch(mistakes[i].kernel, input.address, mistakes[i].index),
                     mistakes[i].kind, mistakes[i].words);
        assert_line(mistakes[i].kernel);
    }
}

static void the_last_element_is_in_bounds(void **state)
{
    (void)state;
    assert_ran(&rig, launch("read_at", input.address, ELEMENTS - 1));
    assert_ran(&rig, launch("wide_at", input.address, ELEMENTS - 5));
    assert_ran(&rig, launch("table_at", input.address, 7));
    assert_ran(&rig, launch("shared_at", input.address, 15));
    assert_ran(&rig, launch("dynamic_at", input.address, 9));
    assert_ran(&rig, launch("local_at", input.address, 7));
    assert_ran(&rig, launch("recursing", input.address, 1000));
}

static void bad_pointers_are_told_apart(void **state)
{
    struct buffer scratch = rig_buffer(&rig, "cudaMalloc #1", REGION_SCRATCH, 4, sizeof(float));

    (void)state;
    assert_ran(&rig, launch("read_at", scratch.address, 0));
    region_find(&rig.memory, scratch.address, 1)->kind = REGION_FREED;

    assert_fault(&rig, launch("read_at", scratch.address, 0), FAULT_OUT_OF_BOUNDS, "already freed");
    assert_fault(&rig, launch("read_at", 0, 3), FAULT_OUT_OF_BOUNDS, "null pointer");
    assert_fault(&rig, launch("read_at", (uintptr_t)&rig, 0), FAULT_OUT_OF_BOUNDS, "host memory");
}

static void one_load_can_reach_several_spaces(void **state)
{
    (void)state;
    for (int i = 0; i < 32; i++)
        ((float *)input.host)[i] = (float)i;

    assert_ran(&rig, rig_launch(&rig, "everywhere", shape_of(1, 32),
                                (uint64_t[]){input.address, output.address, 0}));
    for (int i = 0; i < 32; i++)
        assert_int_equal((int)((float *)output.host)[i], i + i % 3 * 100);
}

static void the_budget_ends_what_would_not_end(void **state)
{
    const char *const endless[] = {"spinning", "printing"};
    const struct launch_shape vast = {{INT32_MAX, 65535, 65535}, {1, 1, 1}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        rig.meter.steps_left = EMULATOR_STEPS_PER_SECOND / 100;
        assert_fault(&rig, launch(endless[i], input.address, 0), FAULT_TIME, "step budget");
        assert_line(endless[i]);
        assert_int_equal(rig.meter.steps_left, 0);
    }

    rig.meter.steps_left = EMULATOR_STEPS_PER_SECOND / 100;
    assert_fault(&rig, rig_launch(&rig, "nothing", vast, NULL), FAULT_TIME, "step budget");
}

static void launches_outside_the_limits_are_refused(void **state)
{
    (void)state;
    assert_fault(&rig, rig_launch(&rig, "nothing", shape_of(1, 1025), NULL), FAULT_LAUNCH,
                 "limits");
    assert_fault(&rig, rig_launch(&rig, "nothing", shape_of(0, 1), NULL), FAULT_LAUNCH, "limits");
    assert_fault(&rig, rig_launch(&rig, "absent", shape_of(1, 1), NULL), FAULT_LAUNCH, "absent");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, open_rig, close_rig)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(an_overrun_names_the_thread_the_element_and_the_line),
        CASE(each_mistake_is_explained),
        CASE(the_last_element_is_in_bounds),
        CASE(bad_pointers_are_told_apart),
        CASE(one_load_can_reach_several_spaces),
        CASE(the_budget_ends_what_would_not_end),
        CASE(launches_outside_the_limits_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
