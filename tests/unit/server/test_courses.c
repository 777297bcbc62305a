/* The parts of courses that need no server: points, time zones, CSV and privacy. */
#include "base/csv.h"
#include "base/file.h"
#include "base/zone_time.h"
#include "server/courses/points.h"
#include "server/store/privacy.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <time.h>

#define DUE 1000000

static const struct rubric rubric = {10, {{2, 3}, {1.15, 5}}, 2};

static int hundredths(double score, double baseline, int64_t overdue, double penalty, double cap)
{
    struct award award = points_award(&rubric, &(struct deadline){DUE, penalty, cap},
                                      &(struct scored_work){DUE + overdue, score, baseline});

    return (int)(award.points * 100 + 0.5);
}

TEST(only_the_best_tier_counts)
{
    assert_int_equal(hundredths(201, 100, 0, 10, 100), 1000);
    assert_int_equal(hundredths(200, 100, 0, 10, 100), 1300);
    assert_int_equal(hundredths(115.01, 100, 0, 10, 100), 1300);
    assert_int_equal(hundredths(115, 100, 0, 10, 100), 1500);
    assert_int_equal(hundredths(1, 100, 0, 10, 100), 1500);
    assert_int_equal(hundredths(1, 0, 0, 10, 100), 1000);
    assert_true(points_possible(&rubric) == 15);
}

TEST(each_day_begun_costs_up_to_the_cap)
{
    assert_int_equal(hundredths(1, 1, -DAY_SECONDS, 10, 100), 1500);
    assert_int_equal(hundredths(1, 1, 1, 10, 100), 1350);
    assert_int_equal(hundredths(1, 1, DAY_SECONDS, 10, 100), 1350);
    assert_int_equal(hundredths(1, 1, DAY_SECONDS + 1, 10, 100), 1200);
    assert_int_equal(hundredths(1, 1, 11 * DAY_SECONDS, 10, 100), 0);
    assert_int_equal(hundredths(1, 1, 11 * DAY_SECONDS, 10, 25), 1125);
    assert_int_equal(hundredths(1, 1, 1, 100, 100), 0);
    assert_int_equal(hundredths(1, 1, 1, 0, 100), 1500);
    assert_int_equal(hundredths(1, 1, 1, 33.3, 100), 1001);
}

static void compare_with_libc(const char *name, int64_t from, int64_t until, int64_t step)
{
    AUTO_ZONE struct zone *zone = NULL;
    struct error err;

    assert_true(zone_load(name, &zone, &err));
    setenv("TZ", name, 1);
    tzset();
    for (time_t instant = from; instant < until; instant += step) {
        struct tm parts;

        if (zone_offset(zone, instant) != localtime_r(&instant, &parts)->tm_gmtoff)
            fail_msg("%s differs at %s", name, time_stamp(instant).text);
    }
}

/* From 2038 on, every file leaves the changes to its closing rule. GLib misreads Ireland's, in
 * which winter time is the exception. */
TEST(offsets_are_those_of_the_c_library)
{
    AUTO_NAMES char **names = zone_names();
    int64_t in_2025 = time_from_stamp("2025-01-01T00:00:00Z");
    int64_t in_2040 = time_from_stamp("2040-01-01T00:00:00Z");
    size_t count = 0;

    for (; names[count]; count++) {
        bool is_irish = string_equal(names[count], "Europe/Dublin");

        compare_with_libc(names[count], in_2025, is_irish ? INT32_MAX : in_2040 + 800 * DAY_SECONDS,
                          500003);
    }
    assert_true(count > 300);

    const char *odd[] = {"America/Nuuk", "Australia/Lord_Howe", "America/Santiago"};
    for (size_t i = 0; i < sizeof odd / sizeof *odd; i++)
        compare_with_libc(odd[i], in_2040, in_2040 + 800 * DAY_SECONDS, 1800);
}

/* The time as a stamp, or else the error. */
static void assert_reads(const char *name, const char *typed, const char *expected)
{
    AUTO_ZONE struct zone *zone = NULL;
    struct error err;
    int64_t instant;
    int64_t again;

    if (!zone_load(name, &zone, &err) || !time_parse(zone, typed, 59, &instant, &err)) {
        assert_contains(err.message, expected);
        return;
    }
    assert_string_equal(time_stamp(instant).text, expected);
    assert_true(time_parse(zone, time_as_typed(zone, instant, 59).text, 59, &again, &err));
    assert_int_equal(again, instant);
}

TEST(times_as_people_type_them)
{
    assert_reads("Europe/Berlin", "2026-01-31 23:59", "2026-01-31T22:59:59.000Z");
    assert_reads("america/new york", "2026-07-01T9:00:30", "2026-07-01T13:00:30.000Z");
    assert_reads("Asia/Kolkata", "2026-07-01T09:00:00.250Z", "2026-07-01T09:00:00.000Z");
    assert_reads("Europe/Berlin", "2026-03-29 02:30", "such as 2026-03-29 03:30");
    assert_reads("Europe/Berlin", "2026-10-25 02:30", "02:30+02:00 for the first");
    assert_reads("Europe/Berlin", "2026-10-25 02:30+01:00", "2026-10-25T01:30:59.000Z");
    assert_reads("America/New_York", "2026-11-01 01:30 -04:00", "2026-11-01T05:30:59.000Z");
    assert_reads("UTC", "2026-02-29 10:00", "its month does not have");
    assert_reads("UTC", "01/02/2026 10:00", "like 2026-01-31 23:59");
    assert_reads("UTC", "2026-02-01 11:59 PM", "24-hour");
    assert_reads("UTC", "2026-02-01", "24-hour");
    assert_reads("Berlin", "", "did you mean Europe/Berlin?");
    assert_reads("EST5EDT,M3.2.0/2,M11.1.0", "", "unknown time zone");
    assert_reads("EST5EDT,J60/2,J300", "", "unknown time zone");
    assert_reads("EST", "", "unknown time zone");
    assert_reads("Europe/../Europe/Berlin", "", "unknown time zone");
    assert_reads("America/Argentina", "", "unknown time zone");
}

TEST(quoted_cells_keep_their_lines)
{
    AUTO_CSV struct csv csv = {0};
    struct error err;

    assert_false(csv_split("a; \"b;\r\n\"\"c\"\"\" ;\rd \n\"e\nf;\"g\"\n", ';', &csv, &err));
    assert_contains(err.message, "line 4: ");
    assert_int_equal(csv.count, 2);
    assert_int_equal(csv.rows[0].count, 3);
    assert_string_equal(csv.rows[0].cells[1], "b;\n\"c\"");
    assert_int_equal(csv.rows[1].line, 3);
    assert_string_equal(csv.rows[1].cells[0], "d");
}

TEST(no_cell_starts_a_formula_wherever_the_row_is_split)
{
    const char *cells[] = {"=1", " @a", "a;=1", "a-b", "say \"x\""};
    AUTO_TEXT struct text csv = {0};

    csv_add_row(&csv, cells, sizeof cells / sizeof *cells);
    assert_string_equal(csv.data, "'=1,' @a,\"a;'=1\",a-b,\"say \"\"x\"\"\"\r\n");
}

static enum board_privacy privacy_for(struct store *store, enum role role, const char *problem)
{
    enum board_privacy privacy;
    struct error err;

    assert_true(privacy_of_problem(store, &(struct user){.role = role}, problem, &privacy, &err));
    return privacy;
}

TEST(a_public_board_follows_the_strictest_open_assignment)
{
    const char *script =
        "INSERT INTO courses (title) VALUES ('');"
        "INSERT INTO assignments (course_id, title, opens_at, due_at, leaderboard) VALUES"
        " (1, '', '2020', '2021', 'named'), (1, '', '2020', '2021', 'anonymous'),"
        " (1, '', '2020', '2021', 'hidden'), (1, '', '2999', '3000', 'hidden');"
        "INSERT INTO assignment_problems (assignment_id, problem) VALUES"
        " (1, 'a'), (4, 'a'), (1, 'b'), (2, 'b'), (2, 'c'), (3, 'c')";
    char folder[] = "/tmp/judge-courses-XXXXXX";
    struct store *store;
    struct error err;
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    assert_true(store_open(mkdtemp(folder), &store, &err));
    assert_true(store_begin(store, &writer, &err));
    assert_true(sql_script(writer, script, &err) && sql_commit(writer, &err));

    assert_int_equal(privacy_for(store, ROLE_STUDENT, "unassigned"), BOARD_NAMED);
    assert_int_equal(privacy_for(store, ROLE_STUDENT, "a"), BOARD_NAMED);
    assert_int_equal(privacy_for(store, ROLE_ANYONE, "b"), BOARD_ANONYMOUS);
    assert_int_equal(privacy_for(store, ROLE_STUDENT, "c"), BOARD_HIDDEN);
    assert_int_equal(privacy_for(store, ROLE_INSTRUCTOR, "c"), BOARD_NAMED);

    store_close(&store);
    directory_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_best_tier_counts),
        cmocka_unit_test(each_day_begun_costs_up_to_the_cap),
        cmocka_unit_test(offsets_are_those_of_the_c_library),
        cmocka_unit_test(times_as_people_type_them),
        cmocka_unit_test(quoted_cells_keep_their_lines),
        cmocka_unit_test(no_cell_starts_a_formula_wherever_the_row_is_split),
        cmocka_unit_test(a_public_board_follows_the_strictest_open_assignment),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
