/* Single instructions: answers worked out from the PTX manual, and agreement of the three ways in
 * which the emulator can run one. */
#include "tests/unit/emulator/check.h"

#include "runner/emulator/ptx/types.h"

#include <math.h>

#define ONE 0x3f800000
#define MINUS_ONE 0xbf800000
#define HALF_ULP 0x33800000 /* 2^-24 */
#define INFINITE 0x7f800000
#define QUIET 0x7fc00000
#define CANONICAL 0x7fffffff
#define ONE_64 0x3ff0000000000000

struct operands {
    uint64_t values[4];
};

static const struct {
    const char *statements;
    struct operands in;
    uint64_t expected;
} answers[] = {
    {"add.sat.s32 %d32, %a32, %b32", {{INT32_MAX, 1}}, INT32_MAX},
    {"sub.sat.s32 %d32, %a32, %b32", {{0x80000000, 1}}, 0x80000000},
    {"add.u16 %d16, %a16, %b16", {{0xffff, 2}}, 1},
    {"add.s64 %d64, %a64, -1", {{1ULL << 32}}, 0xffffffff},
    {"mul.hi.u64 %d64, %a64, %b64", {{UINT64_MAX, UINT64_MAX}}, UINT64_MAX - 1},
    {"mul.hi.s64 %d64, %a64, %b64", {{-2, 3}}, UINT64_MAX},
    {"mul.wide.s16 %d32, %a16, %b16", {{0xfffe, 0x7fff}}, 0xffff0002},
    {"mad.wide.u32 %d64, %a32, %b32, %c64", {{0xffffffff, 2, 2}}, 1ULL << 33},
    {"mul24.lo.s32 %d32, %a32, %b32", {{0x01ffffff, 5}}, 0xfffffffb},
    {"mul24.hi.u32 %d32, %a32, %b32", {{0xffffff, 0xffffff}}, 0xfffffe00},
    {"div.s32 %d32, %a32, %b32", {{-7, 2}}, 0xfffffffd},
    {"rem.s32 %d32, %a32, %b32", {{-7, 2}}, 0xffffffff},
    {"div.s32 %d32, %a32, %b32", {{0x80000000, -1}}, 0x80000000},
    {"div.s64 %d64, %a64, %b64", {{1ULL << 63, -1}}, 1ULL << 63},
    {"div.u32 %d32, %a32, %b32", {{0xffffffff, 0xfffffffe}}, 1},
    {"min.s16 %d16, %a16, %b16", {{0x8000, 1}}, 0x8000},
    {"sad.u32 %d32, %a32, %b32, %c32", {{3, 10, 100}}, 107},
    {"vabsdiff4.u32.u32.u32 %d32, %a32, %b32, 0", {{0xff000510, 0x01020301}}, 0xfe02020f},
    {"vabsdiff4.s32.s32.s32.add %d32, %a32, %b32, 9", {{0xff000510, 0x01020301}}, 30},
    {"dp4a.s32.u32 %d32, %a32, %b32, %c32", {{0xff020304, 0x80010203, 1000}}, 892},
    {"dp2a.hi.s32.s32 %d32, %a32, %b32, %c32", {{0xffff0100, 0x02030000, 1}}, 767},
    {"add.cc.u32 %d32, %a32, %b32; addc.u32 %d32, %c32, 0", {{0xffffffff, 1, 7}}, 8},
    {"sub.cc.u32 %d32, %a32, %b32; addc.u32 %d32, 0, 0", {{5, 3}}, 1},
    {"sub.cc.u64 %d64, %a64, %b64; subc.u64 %d64, %c64, 0", {{0, 1, 7}}, 6},
    {"mad.lo.cc.u32 %d32, %a32, %b32, %c32; madc.hi.u32 %d32, %a32, %b32, 0",
     {{-1, -1, -1}},
     0xffffffff},

    {"shl.b32 %d32, %a32, %b32", {{1, 32}}, 0},
    {"shr.s32 %d32, %a32, %b32", {{0x80000000, 99}}, 0xffffffff},
    {"shr.s16 %d16, %a16, %b32", {{0x8000, 3}}, 0xf000},
    {"shf.l.wrap.b32 %d32, %a32, %b32, %c32", {{0xa0000000, 1, 36}}, 0x1a},
    {"shf.r.clamp.b32 %d32, %a32, %b32, %c32", {{5, 6, 36}}, 6},
    {"lop3.b32 %d32, %a32, %b32, %c32, 0x1a", {{0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa}}, 0x1a1a1a1a},
    {"prmt.b32 %d32, %a32, %b32, %c32", {{0x83020100, 0x07060504, 0xb741}}, 0xff070401},
    {"bfe.s32 %d32, %a32, %b32, %c32", {{0xa00, 8, 4}}, 0xfffffffa},
    {"bfe.s32 %d32, %a32, %b32, %c32", {{0x80000000, 28, 8}}, 0xfffffff8},
    {"bfe.u64 %d64, %a64, %b32, %c32", {{0xabc0000000000000, 52, 40}}, 0xabc},
    {"bfi.b32 %d32, %a32, %b32, %c32, %e32", {{0x15, 0xffff, 4, 4}}, 0xff5f},
    {"bmsk.clamp.b32 %d32, %a32, %b32", {{28, 40}}, 0xf0000000},
    {"bmsk.wrap.b32 %d32, %a32, %b32", {{33, 34}}, 6},
    {"szext.wrap.s32 %d32, %a32, %b32", {{0x1c, 4}}, 0xfffffffc},
    {"clz.b64 %d32, %a64", {{0}}, 64},
    {"clz.b32 %d32, %a32", {{0x10000}}, 15},
    {"popc.b64 %d32, %a64", {{0xf0000000f}}, 8},
    {"brev.b32 %d32, %a32", {{0x13}}, 0xc8000000},
    {"bfind.s32 %d32, %a32", {{-5}}, 2},
    {"bfind.shiftamt.u32 %d32, %a32", {{1}}, 31},
    {"fns.b32 %d32, %a32, %b32, %c32", {{0xaaaaaaaa, 2, -1}}, 1},
    {"mov.b64 %d64, {%a16, %b16, %c16, %a16}", {{1, 2, 3}}, 0x0001000300020001},
    {"mov.b32 {_, %d16}, %a32", {{0x12345678}}, 0x1234},

    {"add.f32 %d32, %a32, %b32", {{ONE, HALF_ULP}}, ONE},
    {"add.rp.f32 %d32, %a32, %b32", {{ONE, HALF_ULP}}, ONE + 1},
    {"add.rp.f32 %d32, %a32, %b32", {{ONE, 1}}, ONE + 1},
    {"sub.rz.f32 %d32, %a32, %b32", {{ONE, 1}}, ONE - 1},
    {"sub.rm.f32 %d32, %a32, %b32", {{ONE, ONE}}, 0x80000000},
    {"fma.rm.f32 %d32, %a32, %b32, %c32", {{MINUS_ONE, 1, MINUS_ONE}}, MINUS_ONE + 1},
    {"fma.rn.f32 %d32, %a32, %a32, %b32", {{ONE + 1, MINUS_ONE + 2}}, 0x28800000},
    {"add.ftz.f32 %d32, %a32, %b32", {{0x007fffff, 0x007fffff}}, 0},
    {"add.f32 %d32, %a32, %b32", {{1, 1}}, 2},
    {"mul.f32 %d32, %a32, %b32", {{INFINITE, 0}}, CANONICAL},
    {"mul.sat.f32 %d32, %a32, %b32", {{INFINITE, 0}}, 0},
    {"div.rz.f32 %d32, %a32, 3.0", {{ONE}}, 0x3eaaaaaa},
    {"div.approx.f32 %d32, %a32, %b32", {{ONE, 0x7f000000}}, 0},
    {"sqrt.rp.f32 %d32, 0f40000000", {{0}}, 0x3fb504f4},
    {"min.f32 %d32, %a32, %b32", {{QUIET, ONE}}, ONE},
    {"max.NaN.f32 %d32, %a32, %b32", {{ONE, QUIET}}, CANONICAL},
    {"max.f32 %d32, %a32, %b32", {{0x80000000, 0}}, 0},
    {"min.f32 %d32, %a32, %b32", {{0, 0x80000000}}, 0x80000000},
    {"copysign.f32 %d32, %a32, %b32", {{0x80000000, ONE}}, MINUS_ONE},
    {"ex2.approx.f32 %d32, -149.0", {{0}}, 1},
    {"ex2.approx.ftz.f32 %d32, -127.0", {{0}}, 0},
    {"ex2.approx.f32 %d32, %a32", {{INFINITE}}, INFINITE},
    {"add.rp.f64 %d64, %a64, %b64", {{ONE_64, 1}}, ONE_64 + 1},
    {"fma.rz.f64 %d64, %a64, -1e-30, %a64", {{ONE_64}}, ONE_64 - 1},
    {"rcp.approx.ftz.f64 %d64, 3.0", {{0}}, 0x3fd5555500000000},
    {"add.f16x2 %d32, %a32, %b32", {{0x7bff3c00, 0x7bff3c00}}, 0x7c004000},
    {"fma.rn.relu.f16 %d16, %a16, %b16, %c16", {{0x3c00, 0xc000, 0x3c00}}, 0},
    /* 1.5 * (1 + 2^-7) is a tie, which the least subnormal breaks. */
    {"fma.rn.bf16 %d16, %a16, %b16, %c16", {{0x3fc0, 0x3f81, 0x8001}}, 0x3fc1},

    {"setp.lt.u32 %dp|%dq, %a32, %b32", {{-1, 1}}, 2},
    {"setp.hi.u16 %dp, %a16, %b16", {{0x8000, 1}}, 1},
    {"setp.ne.f32 %dp, %a32, %b32", {{QUIET, ONE}}, 0},
    {"setp.geu.f32 %dp, %a32, %b32", {{QUIET, ONE}}, 1},
    {"setp.eq.or.s32 %dp, %a32, %b32, !%cp", {{1, 2, 0}}, 1},
    {"setp.gt.f16x2 %dp|%dq, %a32, %b32", {{0x40003c00, 0x3c004000}}, 2},
    {"set.gt.f16x2.f16x2 %d32, %a32, %b32", {{0x40003c00, 0x3c004000}}, 0x3c000000},
    {"set.lt.u32.f32 %d32, %a32, %b32", {{0, ONE}}, 0xffffffff},
    {"set.lt.f32.s32 %d32, %a32, %b32", {{-1, 0}}, ONE},
    {"slct.b32.f32 %d32, %a32, %b32, %c32", {{5, 6, 0x80000000}}, 5},
    {"testp.subnormal.f32 %dp, %a32", {{1}}, 1},
    {"testp.normal.f64 %dp, %a64", {{0}}, 1},

    {"cvt.s32.s8 %d32, %a32", {{0x180}}, 0xffffff80},
    {"cvt.sat.u8.s32 %d32, %a32", {{-3}}, 0},
    {"cvt.sat.s16.u32 %d16, %a32", {{0x80000000}}, 0x7fff},
    {"cvt.rni.s32.f32 %d32, 2.5", {{0}}, 2},
    {"cvt.rmi.s32.f32 %d32, -0.25", {{0}}, 0xffffffff},
    {"cvt.rzi.s32.f32 %d32, 3e9", {{0}}, INT32_MAX},
    {"cvt.rzi.u32.f32 %d32, -5.0", {{0}}, 0},
    {"cvt.rzi.s32.f32 %d32, %a32", {{QUIET}}, 0},
    {"cvt.rzi.s64.f32 %d64, %a32", {{QUIET}}, 1ULL << 63},
    {"cvt.rpi.u64.f64 %d64, 1e19", {{0}}, 10000000000000000000ULL},
    {"cvt.rpi.f32.f32 %d32, -0.5", {{0}}, 0x80000000},
    {"cvt.rn.f32.u64 %d32, %a64", {{(1ULL << 63) + (1ULL << 39) + 1}}, 0x5f000001},
    {"cvt.rm.f32.s32 %d32, %a32", {{-16777217}}, 0xcb800001},
    {"cvt.rz.f64.u64 %d64, %a64", {{UINT64_MAX}}, 0x43efffffffffffff},
    {"cvt.rm.f64.s32 %d64, %a32", {{0}}, 0},
    {"cvt.sat.f32.f32 %d32, %a32", {{QUIET}}, 0},
    {"cvt.rn.f16.f32 %d16, 65520.0", {{0}}, 0x7c00},
    {"cvt.rz.f16.f32 %d16, 1e9", {{0}}, 0x7bff},
    {"cvt.rp.f16.f32 %d16, 1e-30", {{0}}, 1},
    {"cvt.rn.bf16x2.f32 %d32, %a32, %b32", {{0x3f818000, 0x3f808000}}, 0x3f823f80},
    {"cvt.rna.tf32.f32 %d32, %a32", {{0x3f801000}}, 0x3f802000},
    {"cvt.pack.sat.s8.s32.b32 %d32, %a32, %b32, %c32", {{300, -300, 0xabcd}}, 0xabcd7f80},
    {"{ .reg .b32 %a32; mov.b32 %a32, 4; add.u32 %d32, %a32, WARP_SZ; }", {{9}}, 36},
};

/* Runs the statements in `count` threads, a multiple of 32. The results are the caller's to free.
 */
static uint64_t *run(const char *statements, enum emulator_dispatch dispatch,
                     const struct operands *operands, size_t count, uint32_t skipped)
{
    AUTO_FREE char *pattern = rig_read(getenv("ONE_INSTRUCTION_PTX"));
    AUTO_FREE char *ptx = string_replace(pattern, "STATEMENTS", statements);
    uint64_t *results = xcalloc(count, sizeof *results);
    struct rig rig;

    assert_ran(&rig, rig_open(&rig, ptx, dispatch));
    struct buffer in = rig_buffer(&rig, "in", REGION_INPUT, count, sizeof *operands);
    struct buffer out = rig_buffer(&rig, "out", REGION_OUTPUT, count, sizeof *results);

    memcpy(in.host, operands, count * sizeof *operands);
    assert_ran(&rig, rig_launch(&rig, "run", shape_of(count / 32, 32),
                                (uint64_t[]){in.address, out.address, skipped}));
    memcpy(results, out.host, count * sizeof *results);
    rig_close(&rig);
    return results;
}

static void instructions_give_the_manuals_answers(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        struct operands operands[32] = {[7] = answers[i].in};

        for (int dispatch = EMULATOR_FASTEST; dispatch <= EMULATOR_SCALAR; dispatch++) {
            AUTO_FREE uint64_t *results = run(answers[i].statements, dispatch, operands, 32, 0);

            if (results[7] != answers[i].expected)
                fail_msg("%s gives %#lx, not %#lx", answers[i].statements, results[7],
                         answers[i].expected);
        }
    }
}

static uint64_t interesting_value(uint64_t *random)
{
    static const uint64_t edges[] = {
        0,          1,
        2,          31,
        32,         63,
        64,         0x7fffffff,
        0x80000000, 0xffffffff,
        1ULL << 32, INT64_MAX,
        1ULL << 63, UINT64_MAX,
        ONE,        MINUS_ONE,
        INFINITE,   0xff800000,
        QUIET,      0x007fffff,
        0x00800000, 0x7f7fffff,
        0x4f000000, 0xcf000000,
        ONE_64,     0x7ff0000000000000,
    };

    switch (next_random(random) % 4) {
    case 0:
        return next_random(random);
    case 1:
        return float_to_bits(150 * next_random_float(random));
    default:
        return edges[next_random(random) % COUNT_OF(edges)];
    }
}

/* Which NaN double precision gives is up to the order in which the host's compiler put operands. */
static bool are_alike(const char *statement, uint64_t left, uint64_t right)
{
    return left == right || (strstr(statement, "f64 %d64") && isnan(double_from_bits(left)) &&
                             isnan(double_from_bits(right)));
}

static void assert_dispatches_agree(const char *statement, const struct operands *operands,
                                    size_t count, uint32_t skipped)
{
    AUTO_FREE uint64_t *expected = run(statement, EMULATOR_SCALAR, operands, count, skipped);

    for (int dispatch = EMULATOR_FASTEST; dispatch < EMULATOR_SCALAR; dispatch++) {
        AUTO_FREE uint64_t *actual = run(statement, dispatch, operands, count, skipped);

        for (size_t i = 0; i < count; i++) {
            if (!are_alike(statement, actual[i], expected[i]))
                fail_msg("%s of %#lx, %#lx, %#lx gives %#lx in a loop and %#lx alone", statement,
                         operands[i].values[0], operands[i].values[1], operands[i].values[2],
                         actual[i], expected[i]);
            if (skipped >> i % 32 & 1)
                assert_int_equal(actual[i], 0);
        }
    }
}

static void loops_agree_with_single_lanes(void **state)
{
    static const struct {
        const char *opcodes;
        const char *operands;
    } groups[] = {
        {"add.s32 sub.s32 mul.lo.s32 mul.hi.s32 mul.hi.u32 div.s32 div.u32 rem.s32 rem.u32 min.s32 "
         "max.s32 min.u32 max.u32 and.b32 or.b32 xor.b32 shl.b32 shr.s32 shr.u32 copysign.f32 "
         "add.f32 sub.f32 mul.f32 div.rn.f32 div.full.f32 div.approx.f32 min.f32 max.f32 add.f16x2 "
         "sub.f16x2 mul.f16x2 cvt.rn.f16x2.f32",
         "%d32, %a32, %b32"},
        {"mov.b32 neg.s32 abs.s32 not.b32 rcp.rn.f32 rcp.approx.f32 sqrt.rn.f32 sqrt.approx.f32 "
         "rsqrt.approx.f32 neg.f32 abs.f32 ex2.approx.f32 ex2.approx.ftz.f32 cvt.rn.f32.s32 "
         "cvt.rn.f32.u32 cvt.sat.f32.f32 cvt.rzi.s32.f32 cvt.u32.u16 cvt.s32.s16 cvt.s32.u32 "
         "rcp.approx.ftz.f32",
         "%d32, %a32"},
        {"mad.lo.s32 fma.rn.f32 fma.rz.f32 fma.rm.f32 fma.rp.f32 fma.rn.f16x2",
         "%d32, %a32, %b32, %c32"},
        {"add.s16 sub.s16 mul.lo.s16 and.b16 or.b16 xor.b16 add.f16 sub.f16 mul.f16",
         "%d16, %a16, %b16"},
        {"mul.wide.u16", "%d32, %a16, %b16"},
        {"setp.lt.s16 setp.ge.u16 setp.eq.b16", "%dp, %a16, %b16"},
        {"fma.rn.f16", "%d16, %a16, %b16, %c16"},
        {"cvt.rn.f16.f32 cvt.rn.bf16.f32 cvt.u16.u32", "%d16, %a32"},
        {"cvt.f32.f16", "%d32, %a16"},
        {"shl.b16", "%d16, %a16, %b32"},
        {"add.s64 sub.s64 mul.lo.s64 and.b64 or.b64 xor.b64 add.f64 sub.f64 mul.f64 div.rn.f64",
         "%d64, %a64, %b64"},
        {"mov.b64 not.b64 cvta.shared.u64 cvta.to.local.u64", "%d64, %a64"},
        {"mad.lo.s64 fma.rn.f64", "%d64, %a64, %b64, %c64"},
        {"shl.b64 shr.s64 shr.u64", "%d64, %a64, %b32"},
        {"mul.wide.s32 mul.wide.u32", "%d64, %a32, %b32"},
        {"mad.wide.s32 mad.wide.u32", "%d64, %a32, %b32, %c64"},
        {"cvt.s64.s32 cvt.u64.s32 cvt.u64.u32 cvt.f64.f32", "%d64, %a32"},
        {"cvt.u32.u64 cvt.rn.f32.f64", "%d32, %a64"},
        {"setp.lt.s32 setp.ge.u32 setp.ne.b32 setp.le.f32 setp.gtu.f32 setp.ne.f32 setp.neu.f32 "
         "setp.nan.f32 setp.num.f32",
         "%dp, %a32, %b32"},
        {"setp.gt.s64 setp.le.u64 setp.eq.b64 setp.ltu.f64 setp.ge.f64", "%dp, %a64, %b64"},
        {"and.pred or.pred xor.pred", "%dp, %ap, %bp"},
        {"mov.pred not.pred", "%dp, %ap"},
        {"selp.b32", "%d32, %a32, %b32, %cp"},
        {"selp.b64", "%d64, %a64, %b64, %cp"},
        {"mov.b32", "%d32, {%a16, %b16}"},
        {"mov.b32", "{_, %d16}, %a32"},
        {"mov.b64", "%d64, {%a32, %b32}"},
        {"mov.b64", "{_, %d32}, %a64"},
    };
    enum {
        COUNT = 8192
    };
    AUTO_FREE struct operands *operands = xcalloc(COUNT, sizeof *operands);
    uint64_t random = 1;

    (void)state;
    for (size_t i = 0; i < COUNT * 4; i++)
        operands[i / 4].values[i % 4] = interesting_value(&random);

    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        AUTO_FREE char *opcodes = xstrdup(groups[i].opcodes);

        for (char *rest = opcodes; rest;) {
            AUTO_FREE char *statement = xformat("%s %s", strsep(&rest, " "), groups[i].operands);

            assert_dispatches_agree(statement, operands, COUNT, 0);
            assert_dispatches_agree(statement, operands, 64, 0x8421f00d);
        }
    }
}

static void exp2_is_within_one_unit_in_the_last_place(void **state)
{
    enum {
        COUNT = 1 << 16
    };
    AUTO_FREE struct operands *operands = xcalloc(COUNT, sizeof *operands);
    uint64_t random = 2;

    (void)state;
    for (size_t i = 0; i < COUNT; i++)
        operands[i].values[0] = float_to_bits(next_random_float(&random) * (i % 2 ? 1.0F : 160.0F));

    AUTO_FREE uint64_t *results =
        run("ex2.approx.f32 %d32, %a32", EMULATOR_FASTEST, operands, COUNT, 0);
    for (size_t i = 0; i < COUNT; i++) {
        uint32_t exact = float_to_bits((float)exp2((double)float_from_bits(operands[i].values[0])));

        assert_in_range(results[i] + 1, exact, exact + 2);
    }
}

static float half_value(unsigned bits)
{
    unsigned exponent = bits >> 10;

    return exponent ? ldexpf(1024 + bits % 1024, (int)exponent - 25) : ldexpf(bits, -24);
}

/* Tries each finite positive half, the tie above it, and the floats either side of that tie. */
static void every_half_converts_and_rounds_to_even(void **state)
{
    enum {
        HALVES = 0x7c00,
        COUNT = 4 * HALVES
    };
    AUTO_FREE struct operands *operands = xcalloc(COUNT, sizeof *operands);

    (void)state;
    for (unsigned half = 0; half < HALVES; half++) {
        uint32_t tie = float_to_bits((half_value(half) + half_value(half + 1)) / 2);

        operands[4 * half] = (struct operands){{float_to_bits(half_value(half)), half}};
        for (unsigned i = 1; i < 4; i++)
            operands[4 * half + i].values[0] = tie + i - 2;
    }

    for (int dispatch = EMULATOR_FASTEST; dispatch <= EMULATOR_SCALAR; dispatch++) {
        AUTO_FREE uint64_t *narrowed =
            run("cvt.rn.f16.f32 %d16, %a32", dispatch, operands, COUNT, 0);
        AUTO_FREE uint64_t *widened = run("cvt.f32.f16 %d32, %b16", dispatch, operands, COUNT, 0);

        for (unsigned half = 0; half < HALVES; half++) {
            assert_int_equal(widened[4 * half], float_to_bits(half_value(half)));
            assert_int_equal(narrowed[4 * half], half);
            assert_int_equal(narrowed[4 * half + 1], half);
            assert_int_equal(narrowed[4 * half + 2], half + half % 2);
            assert_int_equal(narrowed[4 * half + 3], half + 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_give_the_manuals_answers),
        cmocka_unit_test(loops_agree_with_single_lanes),
        cmocka_unit_test(exp2_is_within_one_unit_in_the_last_place),
        cmocka_unit_test(every_half_converts_and_rounds_to_even),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
