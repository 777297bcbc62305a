#include "tests/unit/unit.h"

#include "base/memory.h"
#include "runner/problem/element.h"
#include "runner/referee/engine.h"

#include <float.h>
#include <sodium.h>

#define SAMPLES 100003

TEST(the_generator_is_chacha20)
{
    const unsigned char nonce[crypto_stream_chacha20_NONCEBYTES] = {0};
    const uint32_t key[8] = {1, 2, 3, 0xffffffff, 5, 6, 7, 0x80000000};
    uint32_t expected[3][16];
    uint32_t words[16];

    assert_true(sodium_init() >= 0);
    crypto_stream_chacha20((unsigned char *)expected, sizeof expected, nonce,
                           (const unsigned char *)key);
    for (uint64_t block = 0; block < COUNT_OF(expected); block++) {
        chacha_block(key, block, words);
        assert_memory_equal(words, expected[block], sizeof words);
    }
}

struct moments {
    double lowest;
    double highest;
    double mean;
    double deviation;
};

static struct moments measure_fill(enum element_type type, enum fill_kind kind, double first,
                                   double second)
{
    struct fill_task task = {SAMPLES, type, kind, first, second, .key = {42}};
    AUTO_FREE void *buffer = xcalloc(SAMPLES, element_size(type));
    struct moments moments = {INFINITY, -INFINITY, 0, 0};
    struct error err;

    assert_true(cpu_engine.fill((uintptr_t)buffer, &task, &err));
    for (size_t i = 0; i < SAMPLES; i++) {
        double number = element_to_number(type, element_load(element_size(type), buffer, i));

        moments.lowest = fmin(moments.lowest, number);
        moments.highest = fmax(moments.highest, number);
        moments.mean += number / SAMPLES;
        moments.deviation += number * number / SAMPLES;
    }
    moments.deviation = sqrt(moments.deviation - moments.mean * moments.mean);
    return moments;
}

TEST(fills_have_their_distributions)
{
    struct moments uniform = measure_fill(ELEMENT_F32, FILL_UNIFORM, 2, 4);
    struct moments normal = measure_fill(ELEMENT_F64, FILL_NORMAL, 5, 2);
    struct moments dice = measure_fill(ELEMENT_I8, FILL_UNIFORM, -3, 2);
    struct moments clamped = measure_fill(ELEMENT_U8, FILL_NORMAL, 128, 500);

    assert_true(uniform.lowest >= 2 && uniform.highest <= 4);
    assert_float_equal(uniform.mean, 3, 0.01);
    assert_float_equal(uniform.deviation, (2 / sqrt(12)), 0.01);
    assert_float_equal(normal.mean, 5, 0.03);
    assert_float_equal(normal.deviation, 2, 0.03);
    assert_true(dice.lowest == -3 && dice.highest == 2);
    assert_float_equal(dice.mean, -0.5, 0.03);
    assert_true(clamped.lowest == 0 && clamped.highest == 255);
}

static double half_to_number(uint64_t bits)
{
    return element_to_number(ELEMENT_F16, bits);
}

static uint64_t half_from_number(double number)
{
    return element_from_number(ELEMENT_F16, number);
}

TEST(each_element_type_has_the_range_of_its_c_type)
{
    static const struct {
        const char *name;
        enum element_type type;
        uint32_t size;
        double lowest;
        double highest;
    } expected[] = {
        {"half", ELEMENT_F16, 2, -65504, 65504},
        {"float", ELEMENT_F32, 4, -FLT_MAX, FLT_MAX},
        {"double", ELEMENT_F64, 8, -DBL_MAX, DBL_MAX},
        {"int8_t", ELEMENT_I8, 1, INT8_MIN, INT8_MAX},
        {"short", ELEMENT_I16, 2, INT16_MIN, INT16_MAX},
        {"int", ELEMENT_I32, 4, INT32_MIN, INT32_MAX},
        {"long long", ELEMENT_I64, 8, -0x1p63, 0x1p63 - 1024},
        {"uint8_t", ELEMENT_U8, 1, 0, UINT8_MAX},
        {"uint16_t", ELEMENT_U16, 2, 0, UINT16_MAX},
        {"unsigned", ELEMENT_U32, 4, 0, UINT32_MAX},
        {"size_t", ELEMENT_U64, 8, 0, 0x1p64 - 2048},
    };

    assert_int_equal(COUNT_OF(expected), ELEMENT_TYPE_COUNT);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        double lowest = expected[i].lowest;
        double highest = expected[i].highest;
        enum element_type type;

        assert_true(element_type_parse(expected[i].name, &type));
        assert_int_equal(type, expected[i].type);
        assert_int_equal(element_size(type), expected[i].size);
        assert_true(element_can_hold(type, lowest) && element_can_hold(type, highest));
        assert_true(element_to_number(type, element_from_number(type, lowest)) == lowest);
        assert_true(element_to_number(type, element_from_number(type, highest)) == highest);
        if (type != ELEMENT_F64) {
            assert_false(element_can_hold(type, ceil(nextafter(highest, INFINITY))));
            assert_false(element_can_hold(type, floor(nextafter(lowest, -INFINITY))));
        }
    }
}

TEST(halves_round_to_nearest_even)
{
    assert_true(half_to_number(0x3c00) == 1 && half_to_number(0xfbff) == -65504);
    assert_true(half_to_number(0x0001) == 0x1p-24);

    for (uint64_t bits = 0; bits < 0x7bff; bits++) {
        double halfway = (half_to_number(bits) + half_to_number(bits + 1)) / 2;

        assert_int_equal(half_from_number(-half_to_number(bits)), bits | 0x8000);
        assert_int_equal(half_from_number(halfway), bits + bits % 2);
    }
    assert_int_equal(half_from_number(65520), 0x7c00);
    assert_int_equal(half_from_number(-1e9), 0xfc00);
    assert_int_equal(half_from_number(NAN), 0x7e00);
    assert_true(isinf(half_to_number(0x7c00)) && isnan(half_to_number(0x7c01)));
}

static bool passes(float actual, float expected)
{
    struct compare_task task = {0, 1, ELEMENT_F32, COMPARE_CLOSE, POISON_WORD, 0.25, 0.5};
    struct compare_totals totals = {0};

    compare_element(&task, (float[2]){actual}, (float[2]){expected}, 0, &totals);
    return totals.wrong == 0;
}

TEST(the_tolerance_is_relative_to_the_expected_value)
{
    union element_bits poison = {POISON_WORD};

    assert_true(passes(3.25F, 2) && passes(0.75F, 2) && passes(-0.0F, 0));
    assert_false(passes(3.26F, 2) || passes(0.74F, 2));
    assert_true(passes(-NAN, NAN) && passes(INFINITY, INFINITY));
    assert_false(passes(NAN, 1) || passes(1, NAN) || passes(poison.f32, NAN));
    assert_false(passes(1e38F, INFINITY) || passes(-INFINITY, INFINITY) || passes(INFINITY, 1));
}

TEST(integers_must_be_equal)
{
    struct compare_task task = {0, 1, ELEMENT_I64, COMPARE_CLOSE, POISON_WORD, 10, 10};
    struct compare_totals totals = {0};

    compare_element(&task, &(int64_t){INT64_MAX}, &(int64_t){INT64_MAX - 1}, 0, &totals);
    assert_int_equal(totals.wrong, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_chacha20),
        cmocka_unit_test(fills_have_their_distributions),
        cmocka_unit_test(each_element_type_has_the_range_of_its_c_type),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(the_tolerance_is_relative_to_the_expected_value),
        cmocka_unit_test(integers_must_be_equal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
