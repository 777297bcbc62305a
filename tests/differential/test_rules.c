/* The suite is only as good as its comparison: it must notice wrong results and stale answers. */
#include "tests/differential/agreement.h"
#include "tests/differential/answers.h"

#include <setjmp.h>

#include <cmocka.h>

#define ONE 0x3f800000
#define QUIET_NAN 0x7fc00000
#define OTHER_NAN 0xffc00123

static const struct format single = {"f32", 32, 23};
static const struct format halves = {"f16x2", 16, 10, true};

static struct variant variant_of(const struct format *format, struct rule rule)
{
    return (struct variant){.statements = "mov.b32 d, a",
                            .values = {{format, DOMAIN_ANY, 1}, {format, DOMAIN_ANY, 1}},
                            .value_count = 2,
                            .rule = rule};
}

static void each_rule_draws_its_line(void **state)
{
    static const struct {
        const struct format *format;
        struct rule rule;
        uint32_t emulated;
        uint32_t measured;
        bool agree;
    } pairs[] = {
        {&single, {0}, ONE, ONE + 1, false},
        {&single, {0}, 0, 0x80000000, false},
        {&single, {0}, QUIET_NAN, OTHER_NAN, false},
        {&single, {.any_nan = true}, QUIET_NAN, OTHER_NAN, true},
        {&single, {.any_nan = true}, QUIET_NAN, 0x7f800000, false},
        {&single, {.ulps = 2}, ONE, ONE + 2, true},
        {&single, {.ulps = 2}, ONE, ONE + 3, false},
        {&single, {.ulps = 2}, ONE, QUIET_NAN, false},
        {&single, {.relative = 0x1p-20}, ONE, ONE + 8, true},
        {&single, {.relative = 0x1p-20}, ONE, ONE + 9, false},
        {&single, {.absolute = 1}, 0, ONE, true},
        {&single, {.absolute = 1}, 0, ONE + 1, false},
        {&halves, {.ulps = 1}, 0x3c003c00, 0x3c013c01, true},
        {&halves, {.ulps = 1}, 0x3c003c00, 0x3c023c00, false},
    };

    (void)state;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        struct variant variant = variant_of(pairs[i].format, pairs[i].rule);

        assert_int_equal(results_agree(&variant, pairs[i].emulated, pairs[i].measured),
                         pairs[i].agree);
    }
}

static void a_digest_changes_with_any_bit(void **state)
{
    struct variant variant = variant_of(&single, (struct rule){0});
    unsigned char results[64] = {0};
    uint64_t digest = results_digest(&variant, results, sizeof results);

    (void)state;
    for (size_t bit = 0; bit < 8 * sizeof results; bit++) {
        results[bit / 8] = 1 << bit % 8;
        assert_true(results_digest(&variant, results, sizeof results) != digest);
        results[bit / 8] = 0;
    }
}

static bool is_answered(const struct answers *answers, char *frame, const struct variant *variant)
{
    AUTO_QUESTION struct question question =
        question_make(&(struct variants){.frame = frame}, variant);

    return answers_find(answers, &question) != NULL;
}

static void an_answer_to_other_code_or_operands_is_refused(void **state)
{
    struct variant asked = variant_of(&single, (struct rule){0});
    struct variant other_code = asked;
    struct variant other_operands = asked;
    AUTO_QUESTION struct question question =
        question_make(&(struct variants){.frame = "STATEMENTS"}, &asked);
    struct answers answers = {.items = &(struct answer){question.fingerprint}, .count = 1};

    (void)state;
    other_code.statements = "not.b32 d, a";
    other_operands.values[1].domain = DOMAIN_UNIT;
    assert_true(is_answered(&answers, "// A comment.\nSTATEMENTS", &asked));
    assert_false(is_answered(&answers, "exit;\nSTATEMENTS", &asked));
    assert_false(is_answered(&answers, "STATEMENTS", &other_code));
    assert_false(is_answered(&answers, "STATEMENTS", &other_operands));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_draws_its_line),
        cmocka_unit_test(a_digest_changes_with_any_bit),
        cmocka_unit_test(an_answer_to_other_code_or_operands_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
