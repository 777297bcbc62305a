#include "tests/unit/unit.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/core/source.h"
#include "runner/problem/library.h"
#include "runner/problem/spec.h"

static const char working[] = "title: T\n"
                              "statement: S\n"
                              "signature: void solve(const float* x, int* y, int n, float gain)\n"
                              "buffers:\n"
                              "  x: {shape: [n, min(n, 4)], uniform: [random(-2, -1), 1]}\n"
                              "  y: {shape: [n / 2]}\n"
                              "tolerance: {atol: max(n, 2) / 4, rtol: 1e-6}\n"
                              "cases:\n"
                              "  - {n: 7, gain: 0.5}\n"
                              "  - {n: 1_000, gain: '2', device: gpu}\n"
                              "ranked: {gpu: [{n: 1e6, gain: 1}]}\n";

static bool parse_changed(const char *from, const char *to, struct problem **out, struct error *err)
{
    AUTO_FREE char *yaml = string_replace(working, from, to);

    return problem_parse("p", yaml, "", out, err);
}

TEST(expressions_are_worked_out_for_each_case)
{
    struct problem *problem;
    struct error err;

    assert_true(parse_changed("", "", &problem, &err));
    assert_int_equal(problem->case_count, 4);
    assert_int_equal(problem->cases[0].arguments[0].elements, 28);
    assert_int_equal(problem->cases[0].arguments[1].elements, 3);
    assert_true(problem->cases[0].atol == 1.75);
    assert_false(problem->cases[1].runs_on[DEVICE_CPU]);
    assert_int_equal(problem->cases[2].arguments[2].scalar, 1000000);

    /* The emulator is left out of `ranked`, so it has its largest case. */
    assert_true(problem->cases[3].ranked && problem->cases[3].runs_on[DEVICE_CPU]);
    assert_int_equal(problem->cases[3].arguments[2].scalar, 7);
    problem_free(problem);
}

TEST(mistakes_are_named_with_their_line)
{
    static const char *const cases[][3] = {
        {"title: T\n", "", "p.yaml:1: \"title\" is missing"},
        {"tolerance", "tolerence", ":7: unknown key \"tolerence\"; did you mean \"tolerance\"?"},
        {"float gain", "bool gain", ":3: in the signature: gain has the unknown type"},
        {"int* y", "const int* y", ":3: solve has no output"},
        {"float gain", "float name", ":3: cases use the key \"name\""},
        {"  y: {shape: [n / 2]}\n", "", ":4: \"y\" is missing"},
        {"n / 2", "m / 2", ":6: in `m / 2`: m is not a scalar of solve; did you mean n?"},
        {"n / 2", "n - 8", ":9: in this case y has a dimension of -1"},
        {"n / 2", "n * 1e12", ":9: in this case y is larger than"},
        {"n / 2", "n / 0", "divides by zero"},
        {"n / 2", "random(1, 2)", "random() works only in the bounds of a fill"},
        {", uniform: [random(-2, -1), 1]", "", ":9: the input x has no fill"},
        {"random(-2, -1)", "random(-2, 2)", ":5: the lowest bound, 2, is above"},
        {"[n / 2]", "[n], constant: 3e9", ":6: y has elements of type int, which cannot hold"},
        {"[n / 2]", "[n], constant: 0, values: [1]", "two fills"},
        {"n: 7", "n: 7.5", ":9: n is of type int, which cannot hold 7.5"},
        {", gain: 0.5", "", ":9: \"gain\" is missing"},
        {"gain: 0.5", "gain: 0.5, x: {values: [1]}", ":9: x has 28 elements in this case, but 1"},
        {"gain: 0.5", "gain: 0.5, example: flase", ":9: example is true or false"},
        {"device: gpu", "device: tpu", ":10: device is gpu or cpu"},
        {"rtol: 1e-6", "rtol: -1", ":7: rtol is negative"},
        {"float gain", "flaot gain", "unknown type \"flaot\"; did you mean \"float\"?"},
        {"int* y", "uint8* y", "did you mean \"uint8_t\"?"},
        {"float gain", "unsigned int", "int is a word of C++"},
        {"int n, ", "int n ", "look for a missing comma"},
        {"void solve", "__global__ void solve", "remove __global__"},
        {"n / 2", "rows", ":6: in `rows`: rows is not a scalar of solve; use a number, or n, gain"},
        {"n / 2", "n x 2", "write * to multiply"},
        {"n / 2", "n^2", "a shape cannot have a power"},
        {"n / 2", "ceil(n / 2)", "(N + 3) / 4 rounds up"},
        {"max(n, 2)", "mx(n, 2)", "did you mean max?"},
        {"n: 7", "n:7", ":9: in \"n:7\", the key needs a colon and a space"},
        {"n: 7", "n: 4k", "with no unit or suffix"},
        {"n: 7", "n: '1,000'", "write a number as 1_000"},
        {"n: 7", "n: \u201c7\u201d", "remove the curly quotes"},
        {"gain: 0.5", "gain: \u22120.5", "type a plain hyphen"},
        {"gain: 0.5", "gain: 0.5, name: big, ragged", "If a comma cut it from a value"},
        {"rtol: 1e-6", "rtol: 1%", "write 1% as 0.01"},
        {"title: T", "time_limit: 0\ntitle: T", ":1: time_limit is in seconds"},
        {"gain: 0.5", "gain: 0.5, device: gpu", "nothing runs on the cpu"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct problem *problem;
        struct error err;

        assert_false(parse_changed(cases[i][0], cases[i][1], &problem, &err));
        assert_contains(err.message, cases[i][2]);
    }
}

TEST(a_signature_may_be_pasted)
{
    static const char *const pasted[] = {
        "extern \"C\" void solve(const float* x, float* y, int n);",
        "extern C void solve(float const *__restrict x, float y[], int n) {",
        "extern \u201cC\u201d void solve(const float* x, // in\n float* y /* out */, int n) {}",
    };

    for (size_t i = 0; i < COUNT_OF(pasted); i++) {
        struct signature signature;
        struct error err;

        assert_true(signature_parse(pasted[i], &signature, &err));

        AUTO_FREE char *formatted = signature_format(&signature);
        assert_string_equal(formatted, "extern \"C\" void solve(const float* x, float* y, int n)");
    }
}

TEST(arithmetic)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"2 + 3 * 4", 14},     {"(2 + 3) * 4", 20},
        {"10 - 4 - 3", 3},     {"2 - -3 * 2", 8},
        {"7 / 2", 3.5},        {"10 - 7 % 4", 7},
        {"1e-3*1E+3", 1},      {"25_000 + .5", 25000.5},
        {"sqrt(log2(16))", 2}, {"max(1, min(5, 3))", 3},
        {"3 * 2^10", 3072},    {"-2**2", -4},
        {"2^-1", 0.5},         {"2^3^2", 512},
        {"(1 << 4) + 1", 17},  {"1 << 4 + 1", 32},
    };
    static const char *const wrong[] = {"",       "1 +",      "(1",    "1 2",  "1x",
                                        "min(1)", "sqrt(-1)", "1e999", "f(1)", "2^",
                                        "9^999",  "(-1)^.5",  "1 < 2"};
    struct error err;
    double value;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(
            expression_evaluate(cases[i].text, &(struct expression_scope){0}, &value, &err));
        assert_true(value == cases[i].value);
    }
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(expression_evaluate(wrong[i], &(struct expression_scope){0}, &value, &err));
}

TEST(the_problem_is_told_from_the_path)
{
    static const char *const ids[] = {
        "attention",
        "batch-norm",
        "batched-matmul",
        "color-inversion",
        "conv1d",
        "conv2d",
        "cross-entropy",
        "dot-product",
        "gaussian-blur",
        "gemm-half",
        "histogram",
        "layer-norm",
        "leaky-relu",
        "matmul",
        "matmul-mnk",
        "matrix-add",
        "matrix-copy",
        "mse",
        "multi-head-attention",
        "prefix-sum",
        "reduction",
        "relu",
        "reverse",
        "sigmoid",
        "silu",
        "softmax",
        "softmax-rows",
        "sort",
        "spmv",
        "top-k",
        "transpose",
        "vector-add",
    };
    static const char *const cases[][2] = {
        {"relu.cu", "relu"},
        {"Vector_Add.cu", "vector-add"},
        {"vectoradd.cu", "vector-add"},
        {"relu-v2.cu", "relu"},
        {"ReLU (1).cu", "relu"},
        {"03_myLeakyRelu2.cu", "leaky-relu"},
        {"matmul_mnk.cu", "matmul-mnk"},
        {"leaky_relu.cu", "leaky-relu"},
        {"softmax-v2.cu", "softmax"},
        {"softmax-rows-v2.cu", "softmax-rows"},
        {"batched_matmul.cu", "batched-matmul"},
        {"multi-head-attention.cu", "multi-head-attention"},
        {"flash_attention.cu", "attention"},
        {"matrix_add.cu", "matrix-add"},
        {"matrix_transpose.cu", "transpose"},
        {"top_k.cu", "top-k"},
        {"TopK.cu", "top-k"},
        {"dot_product.cu", "dot-product"},
        {"Conv_2D.cu", "conv2d"},
        {"MSELoss.cu", "mse"},
        {"student1_late_12345_678_ReLU-2.cu", "relu"},
        {"sort_12345_678_SiLU.cu", "silu"},
        {"Reduction lab_student1_attempt_2026-01-31-09-30-00_softmax.cu", "softmax"},
        {"Reduction lab_student1_attempt_2026-01-31-09-30-00_main.cu", "reduction"},
        {"no/such/matmul/solution.cu", "matmul"},
        {"no/such/matmul/relu.cu", "relu"},
    };
    struct error err;
    size_t index;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(problem_guess(cases[i][0], ids, COUNT_OF(ids), &index, &err));
        assert_string_equal(ids[index], cases[i][1]);
    }

    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        AUTO_FREE char *name = xformat("%s.cu", ids[i]);

        assert_true(problem_guess(name, ids, COUNT_OF(ids), &index, &err));
        assert_int_equal(index, i);
    }

    assert_false(problem_guess("no/such/prelude.cu", ids, COUNT_OF(ids), &index, &err));
    assert_true(string_ends_with(err.message, "choose one with -p (`judge problems` lists them)"));
    assert_false(problem_guess("no/such/histgram.cu", ids, COUNT_OF(ids), &index, &err));
    assert_contains(err.message, "did you mean \"histogram\"?");
    assert_false(problem_guess("matmul_relu.cu", ids, COUNT_OF(ids), &index, &err));
    assert_true(string_ends_with(err.message, "-p: matmul, relu"));
}

TEST(unfit_sources_are_refused)
{
    AUTO_FREE char *large = xcalloc(SOURCE_LIMIT + 1, 1);
    AUTO_FREE char *text = NULL;
    struct error err;

    memset(large, 'x', SOURCE_LIMIT + 1);
    assert_false(source_decode(large, SOURCE_LIMIT + 1, &text, &err));
    assert_contains(err.message, "256 KiB");
    assert_false(source_decode("\xef\xbb\xbf \r\n", 6, &text, &err));
    assert_contains(err.message, "empty");
    assert_false(source_decode("\x01\x02\x03zip", 6, &text, &err));
    assert_contains(err.message, "binary");
    assert_true(source_decode(large, SOURCE_LIMIT, &text, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_are_worked_out_for_each_case),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(a_signature_may_be_pasted),
        cmocka_unit_test(arithmetic),
        cmocka_unit_test(the_problem_is_told_from_the_path),
        cmocka_unit_test(unfit_sources_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
