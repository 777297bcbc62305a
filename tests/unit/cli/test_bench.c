/* Sweeps, axes, and what a benchmark makes of a GPU's results. The results here are made up. */
#include "base/list.h"
#include "cli/bench/name.h"
#include "cli/bench/plot.h"
#include "cli/bench/scale.h"
#include "cli/bench/summary.h"
#include "cli/bench/sweep.h"
#include "cli/bench/table.h"
#include "tests/unit/server/testing.h"
#include "tests/unit/unit.h"

/* The values, or the error. */
static char *expand(const char *text)
{
    bool taken[PARAMETER_LIMIT] = {0};
    struct signature signature;
    struct text values = {0};
    struct sweep sweep;
    struct error err;

    assert_true(signature_parse("void solve(float* x, int M, int N, float a)", &signature, &err));
    if (!sweep_parse(text, &signature, taken, &sweep, &err))
        return xstrdup(err.message);

    for (size_t i = 0; i < sweep.value_count; i++)
        text_format(&values, "%s%.10g", i ? " " : "", sweep.values[i]);
    return text_take(&values);
}

TEST(sweeps_expand)
{
    assert_made(expand("N=1024:8192:x2"), "1024 2048 4096 8192");
    assert_made(expand("N=10:999:x10"), "10 100");
    assert_made(expand("N=1:6:x1.5"), "1 2 3 5");
    assert_made(expand("M,N=0:10:+5"), "0 5 10");
    assert_made(expand("N=7:7:+1"), "7");
    assert_made(expand("N=1e6,25_000,3,3"), "1000000 25000 3");
    assert_made(expand("a=0.1:0.3:+0.1"), "0.1 0.2 0.3");
}

TEST(bad_sweeps_name_their_cause)
{
    static const char *const cases[][2] = {
        {"1024", "expected NAME=SIZES"},
        {"=4", "a name is missing"},
        {"N=", "a number is missing"},
        {"N=1,,2", "a number is missing"},
        {"N=4k", "\"4k\" is not a number"},
        {"x=4", "x is a buffer"},
        {"rows=4", "(M, N, a)"},
        {"N,N=4", "swept twice"},
        {"M=1,N=2", "a --sweep of its own"},
        {"N=1:8", "a range is"},
        {"N=1:8:2", "a range is"},
        {"N=8:1:x2", "before its start"},
        {"N=1:8:x1", "above 1"},
        {"N=0:8:x2", "start above 0"},
        {"N=1:8:+0", "step must be above 0"},
        {"N=1:257:+1", "more than 256"},
        {"N=1.5", "cannot hold 1.5"},
        {"N=3e9", "cannot hold 3000000000"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *message = expand(cases[i][0]);

        assert_contains(message, cases[i][1]);
    }
}

static void check_axis(bool logarithmic, double lowest, double highest)
{
    struct scale scale = {logarithmic, lowest, highest, 0, 100};
    double ticks[TICK_LIMIT];
    size_t count = scale_round(&scale, ticks);

    assert_in_range(count, 2, TICK_LIMIT);
    assert_true(scale.lowest <= lowest && scale.highest > highest);
    assert_true(ticks[0] >= scale.lowest && ticks[count - 1] <= scale.highest);
}

TEST(axes_hold_their_values_and_their_ticks)
{
    for (int start = -30; start < 60; start++) {
        for (int span = 0; span < 140; span++) {
            check_axis(true, pow(10, start / 7.0), pow(10, (start + span) / 7.0));
            check_axis(false, pow(10, start / 7.0), pow(10, (start + span) / 7.0));
        }
    }
}

TEST(names_are_distinct)
{
    const char *paths[] = {"a/relu.cu", "b/relu.cu", "c/fast.cu", "c/fast.cu", NULL};
    const char *names[] = {"a/relu.cu", "b/relu.cu", "fast.cu", "fast.cu (2)", "reference"};

    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_made(name_choose(paths, COUNT_OF(paths), i), names[i]);
    assert_made(name_shorten("éééééabcde", 7), "ééé…cde");
}

static void add_size(struct summary *summary, double n)
{
    *APPEND(summary->sizes, summary->size_count) = (struct bench_size){{1, {{"N", n}}}, 8 * n};
}

/* slow.cu passes both sizes, and fast.cu only the first. */
static struct summary gpu_summary(void)
{
    struct summary summary = {"relu"};
    struct result *slow = result_literal(
        "{'verdict': 'accepted', 'device': {'kind': 'gpu', 'name': 'Card'}, 'timings': ["
        "{'sizes': {'N': 1000}, 'median_us': 10, 'p20_us': 5, 'p80_us': 20, 'rounds': 50,"
        " 'gb_per_s': 0.8, 'limit_us': 0.008, 'noisy': true, 'throttled': false},"
        "{'sizes': {'N': 10000000}, 'median_us': 50, 'p20_us': 49, 'p80_us': 51, 'rounds': 9,"
        " 'gb_per_s': 1600, 'limit_us': 80, 'share_of_limit': 1.6, 'bound': 'memory'}]}");
    struct result *fast =
        result_literal("{'verdict': 'wrong_answer', 'message': 'Off by one.', 'timings': ["
                       "{'sizes': {'N': 1000}, 'median_us': 4, 'p20_us': 3, 'p80_us': 5, 'rounds': "
                       "7, 'gb_per_s': 2}]}");

    *APPEND(summary.axis, summary.axis_count) = "N";
    add_size(&summary, 1000);
    add_size(&summary, 1e7);
    summary_add(&summary, xstrdup("slow.cu"), "slow.cu", slow);
    summary_add(&summary, xstrdup("fast.cu"), "fast.cu", fast);
    summary_compare(&summary, 0);
    return summary;
}

TEST(a_gpus_table)
{
    AUTO_SUMMARY struct summary summary = gpu_summary();

    assert_made(
        table_text(&summary),
        "size            solution  median µs    p20    p80   GB/s  of limit  speed-up\n"
        "N = 1,000       slow.cu       10.00   5.00  20.00  0.800               1.00×  noisy\n"
        "                fast.cu        4.00   3.00   5.00   2.00               2.50×\n"
        "N = 10,000,000  slow.cu       50.00  49.00  51.00  1,600    160.0%     1.00×\n");
}

TEST(a_gpus_csv)
{
    AUTO_SUMMARY struct summary summary = gpu_summary();

    assert_made(table_csv(&summary),
                "solution,N,median_us,p20_us,p80_us,rounds,gb_per_s,gflop_per_s,limit_us,"
                "share_of_limit,bound,speedup,noisy,throttled,device,verdict,message\r\n"
                "slow.cu,1000,10,5,20,50,0.8,,0.008,,,1,true,false,Card,accepted,\r\n"
                "slow.cu,10000000,50,49,51,9,1600,,80,1.6,memory,1,false,false,Card,accepted,\r\n"
                "fast.cu,1000,4,3,5,7,2,,,,,2.5,false,false,Card,accepted,\r\n"
                "fast.cu,10000000,,,,,,,,,,,,,Card,wrong_answer,Off by one.\r\n");
}

/* The heights of the first shape of a class, in the order of its points. */
static void read_heights(const char *svg, const char *class, double *heights, size_t count)
{
    AUTO_FREE char *opening = xformat("class=\"%s\" points=\"", class);
    char *at = strstr(svg, opening);

    for (size_t i = 0; i < count; i++) {
        assert_non_null(at);
        heights[i] = strtod(strchr(at, ',') + 1, &at);
    }
}

TEST(a_gpus_plot)
{
    AUTO_SUMMARY struct summary summary = gpu_summary();
    AUTO_TEXT struct text svg = {0};
    double median[2], band[4], limit[2];
    struct error err;

    assert_true(plot_render(&summary, &svg, &err));
    assert_contains(svg.data, "relu on Card");
    assert_contains(svg.data, "GB/s");
    assert_contains(svg.data, "Hollow points");
    assert_contains(svg.data, "(Wrong answer)");
    assert_null(strstr(svg.data, "model"));

    read_heights(svg.data, "median", median, COUNT_OF(median));
    read_heights(svg.data, "band", band, COUNT_OF(band));
    read_heights(svg.data, "limit", limit, COUNT_OF(limit));

    /* On a log axis, 5, 10 and 20 are evenly spaced. Heights grow downwards. */
    assert_true(band[0] > median[0] + 10);
    assert_true(fabs((band[0] - median[0]) - (median[0] - band[3])) < 0.3);
    assert_true(limit[0] > median[0] && limit[1] < median[1] && limit[1] > 0);
}

/* Checked at N = 1,000, and modelled at N = 10,000,000. */
static struct summary emulated_summary(void)
{
    struct summary summary = {"relu"};
    struct result *result = result_literal(
        "{'verdict': 'accepted', 'device': {'kind': 'cpu', 'name': 'emulator'}, 'modelled': ["
        "{'sizes': {'N': 1000}, 'cycles': 100000, 'estimate': {'device': 'Card',"
        " 'sizes': {'N': 10000000}, 'us': 50, 'median_error': 0.2, 'gb_per_s': 1600,"
        " 'limit_us': 25, 'share_of_limit': 0.5, 'bound': 'memory'}}]}");

    add_size(&summary, 1000);
    summary_add(&summary, xstrdup("a.cu"), "a.cu", result);
    summary_compare(&summary, 0);
    return summary;
}

TEST(estimates_are_labelled_and_stand_at_their_own_size)
{
    AUTO_SUMMARY struct summary summary = emulated_summary();
    AUTO_TEXT struct text svg = {0};
    struct error err;

    assert_made(table_text(&summary),
                "size            solution  modelled µs   GB/s   cycles  of limit  speed-up\n"
                "N = 10,000,000  a.cu            50.00  1,600  100,000     50.0%     1.00×\n");
    assert_made(table_csv(&summary),
                "solution,N,cycles,bytes_per_cycle,flops_per_cycle,limit_cycles,share_of_limit,"
                "bound,speedup,modelled_us,modelled_gb_per_s,modelled_gflop_per_s,modelled_device,"
                "modelled_median_error,device,verdict,message\r\n"
                "a.cu,10000000,100000,800,,50000,0.5,memory,1,50,1600,,Card,0.2,emulator,"
                "accepted,\r\n");

    assert_true(plot_render(&summary, &svg, &err));
    assert_contains(svg.data, "relu on the CPU emulator, modelled for Card");
    assert_contains(svg.data, "Modelled, not measured. Half of such estimates are within 20%");
    assert_contains(svg.data, "Modelled time, µs");
    assert_contains(svg.data, "a.cu at N = 10,000,000: 50.00");
    assert_contains(svg.data, "a.cu at N = 10,000,000: 1,600");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_expand),
        cmocka_unit_test(bad_sweeps_name_their_cause),
        cmocka_unit_test(axes_hold_their_values_and_their_ticks),
        cmocka_unit_test(names_are_distinct),
        cmocka_unit_test(a_gpus_table),
        cmocka_unit_test(a_gpus_csv),
        cmocka_unit_test(a_gpus_plot),
        cmocka_unit_test(estimates_are_labelled_and_stand_at_their_own_size),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
