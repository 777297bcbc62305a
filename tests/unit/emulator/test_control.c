/* Divergence, barriers, calls and printf, on the kernels of control.ptx. */
#include "tests/unit/emulator/check.h"

#include "runner/emulator/ptx/types.h"

static struct rig rig;
static struct buffer out;

static int open_rig(void **state)
{
    (void)state;
    open_named(&rig, "CONTROL_PTX");
    out = rig_buffer(&rig, "out", REGION_OUTPUT, 64, sizeof(uint32_t));
    return 0;
}

static int close_rig(void **state)
{
    (void)state;
    rig_close(&rig);
    return 0;
}

static bool launch(const char *kernel, uint32_t threads)
{
    return rig_launch(&rig, kernel, shape_of(1, threads), &out.address);
}

static const uint32_t *run(const char *kernel, uint32_t threads)
{
    assert_ran(&rig, launch(kernel, threads));
    return out.host;
}

static void lanes_reconverge_whatever_the_layout(void **state)
{
    const uint32_t *masks = run("reconverge", 40);

    (void)state;
    for (unsigned thread = 0; thread < 40; thread++)
        assert_int_equal(masks[thread], thread < 32 ? 0xffffffff : 0xff);
}

static void a_waiting_lane_keeps_its_predicate(void **state)
{
    const uint32_t *results = run("predicate_waits", 32);

    (void)state;
    for (unsigned thread = 0; thread < 32; thread++)
        assert_int_equal(results[thread], thread < 2 ? 7 : 0);
}

static void branch_tables_and_scoped_labels_are_followed(void **state)
{
    const uint32_t *results = run("branch_table", 32);

    (void)state;
    for (unsigned thread = 0; thread < 32; thread++)
        assert_int_equal(results[thread], 100 * (thread % 3 + 1));
}

static void lanes_meet_across_different_shuffles(void **state)
{
    const uint32_t *results = run("split_shuffle", 32);

    (void)state;
    for (unsigned thread = 0; thread < 32; thread++)
        assert_int_equal(results[thread], (thread ^ 16) + (thread < 16 ? 100 : 200));
}

static void exited_lanes_hold_nobody_up_and_offer_zero(void **state)
{
    const uint32_t *results = run("shuffle_with_exited", 64);

    (void)state;
    for (unsigned thread = 0; thread < 20; thread++)
        assert_int_equal(results[thread], thread < 16 ? thread + 5 : 0);
}

static void a_named_barrier_orders_two_warps(void **state)
{
    (void)state;
    assert_int_equal(run("named_barrier", 64)[31], 77);
}

static void barriers_that_cannot_complete_are_faults(void **state)
{
    (void)state;
    assert_fault(&rig, launch("named_barrier", 32), FAULT_BARRIER,
                 "it needs 64 threads, 32 are waiting there");
    assert_fault(&rig, launch("different_barriers", 96), FAULT_BARRIER,
                 "32 are waiting there, 64 wait at other barriers");
    assert_int_equal(rig.fault.line, 12);
    assert_fault(&rig, launch("different_barriers", 1024), FAULT_BARRIER, "barrier 16");

    /* A fault leaves nothing behind for the next launch. */
    assert_int_equal(run("named_barrier", 64)[0], 77);
}

static void variables_may_hold_addresses(void **state)
{
    uint64_t address;
    uint64_t size;

    (void)state;
    assert_int_equal(run("through_pointers", 3)[2], 40);

    assert_true(emulator_find_symbol(rig.emulator, "numbers", &address, &size));
    assert_int_equal(size, 16);
    assert_memory_equal(region_find(&rig.memory, address, size)->host,
                        ((uint32_t[]){10, 20, 30, 0}), 16);
    assert_false(emulator_find_symbol(rig.emulator, "texture", &address, &size));
}

static void an_unknown_instruction_is_a_fault_only_when_reached(void **state)
{
    (void)state;
    assert_ran(&rig, launch("unknown_instruction", 40));
    assert_fault(&rig, launch("unknown_instruction", 41), FAULT_UNSUPPORTED,
                 "Thread (40, 0, 0) of block (0, 0, 0) reaches the instruction "
                 "`tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [texture, {%r0}]`");
    assert_int_equal(rig.fault.line, 21);
}

static uint64_t upload(const void *bytes, size_t size)
{
    struct buffer buffer = rig_buffer(&rig, "text", REGION_INPUT, size, 1);

    memcpy(buffer.host, bytes, size);
    return buffer.address;
}

static bool print(const char *format, const void *arguments, size_t size)
{
    uint64_t addresses[] = {upload(format, strlen(format) + 1), upload(arguments, size)};

    return rig_launch(&rig, "print", shape_of(1, 1), addresses);
}

static void printf_formats_as_c_does(void **state)
{
    struct {
        int32_t negative;
        double real;
        int32_t width;
        uint32_t hex;
        int64_t wide;
        uint64_t string;
        int32_t letter;
        int32_t narrow;
    } arguments = {-5, 2.125, 6, 0xbeef, -(1LL << 40), upload("words", 6), 'z', 0x1ff};

    (void)state;
    assert_ran(&rig,
               print("%04d|%.2e|%-*x|%lld|%7.3s|%c|%hhd|100%%", &arguments, sizeof arguments));
    assert_string_equal(rig_printed(&rig), "-005|2.12e+00|beef  |-1099511627776|    wor|z|-1|100%");
}

static void printf_survives_hostile_formats(void **state)
{
    const int32_t numbers[] = {INT32_MIN, 7, 8, 0};
    const uint64_t wild = 1ULL << 40;

    (void)state;
    assert_ran(&rig, print("%n %1$s %m %", numbers, sizeof numbers));
    assert_string_equal(rig_printed(&rig), "%n %1$s %m %");

    assert_ran(&rig, print("%*d%99999999999999999999d", numbers, sizeof numbers));
    assert_in_range(strlen(rig_printed(&rig)), 2000, 2100);

    assert_fault(&rig, print("%s", &wild, sizeof wild), FAULT_OUT_OF_BOUNDS, "not device memory");
    assert_fault(&rig, print("%f %f", &wild, sizeof wild), FAULT_OUT_OF_BOUNDS, "text has 8");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, open_rig, close_rig)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(lanes_reconverge_whatever_the_layout),
        CASE(a_waiting_lane_keeps_its_predicate),
        CASE(branch_tables_and_scoped_labels_are_followed),
        CASE(lanes_meet_across_different_shuffles),
        CASE(exited_lanes_hold_nobody_up_and_offer_zero),
        CASE(a_named_barrier_orders_two_warps),
        CASE(barriers_that_cannot_complete_are_faults),
        CASE(variables_may_hold_addresses),
        CASE(an_unknown_instruction_is_a_fault_only_when_reached),
        CASE(printf_formats_as_c_does),
        CASE(printf_survives_hostile_formats),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
