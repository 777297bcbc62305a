#include "base/file.h"
#include "server/store/claims.h"
#include "server/store/leaderboard.h"
#include "server/store/migrate.h"
#include "server/store/submissions.h"
#include "tests/unit/server/testing.h"

#include <inttypes.h>

struct fixture {
    char folder[64];
    struct store *store;
    struct user users[3];
};

static struct error err;

static int open_store(void **state)
{
    struct fixture *fixture = xcalloc(1, sizeof *fixture);

    *fixture = (struct fixture){.folder = "/tmp/judge-store-XXXXXX"};
    assert_non_null(mkdtemp(fixture->folder));
    assert_true(store_open(fixture->folder, &fixture->store, &err));

    for (size_t i = 0; i < COUNT_OF(fixture->users); i++) {
        AUTO_FREE char *name = xformat("student%zu", i);
        struct secret token;

        assert_true(user_create(fixture->store, name, ROLE_STUDENT, &token, &err));
        assert_true(user_find(fixture->store, name, &fixture->users[i], &err));
    }
    *state = fixture;
    return 0;
}

static int remove_store(void **state)
{
    struct fixture *fixture = *state;

    store_close(&fixture->store);
    directory_remove(fixture->folder);
    free(fixture);
    return 0;
}

static int64_t add(struct fixture *fixture, size_t user)
{
    struct receipt receipt;

    assert_true(submission_add(fixture->store, &fixture->users[user],
                               &(struct new_submission){"relu", "a.cu", "text"}, &receipt, &err));
    return receipt.id;
}

static void finish(struct fixture *fixture, int64_t id, const char *device, int score)
{
    AUTO_FREE char *literal = xformat(
        "{'verdict': 'accepted', 'device': {'name': '%s'}, 'score': {'value': %d, 'unit': 'us'}}",
        device, score);
    AUTO_JSON cJSON *json = json_literal(literal);
    AUTO_RESULT struct result *result = NULL;

    assert_true(result_from_json(json, &result, &err));
    assert_true(submission_finish(fixture->store, id, result, &err));
}

/* "RANK:SUBMISSION " for each entry. */
static char *board(struct fixture *fixture, const char *device, int64_t offset)
{
    struct board_key key = {"relu", device, "", ""};
    AUTO_LEADERBOARD struct leaderboard read = {0};
    struct text text = {0};

    assert_true(leaderboard_read(fixture->store, &key, fixture->users, offset, 10, &read, &err));
    for (size_t i = 0; i < read.entry_count; i++)
        text_format(&text, "%" PRId64 ":%" PRId64 " ", read.entries[i].rank,
                    read.entries[i].submission);
    return text_take(&text);
}

static int64_t rank_of(struct fixture *fixture, int64_t id)
{
    AUTO_FREE struct standing *standing = NULL;

    assert_true(standing_of_submission(fixture->store, id, fixture->users, &standing, &err));
    return standing->rank;
}

static int64_t queue_position_of(struct fixture *fixture, int64_t id)
{
    AUTO_SUBMISSION struct submission *submission = NULL;

    assert_true(submission_read(fixture->store, id, &submission, &err));
    return submission->queue_position;
}

static void boards_keep_each_best_by_device(void **state)
{
    finish(*state, add(*state, 0), "A", 50);
    finish(*state, add(*state, 1), "A", 40);
    finish(*state, add(*state, 0), "A", 30);
    finish(*state, add(*state, 0), "A", 45);
    finish(*state, add(*state, 2), "B", 10);

    assert_made(board(*state, "A", 0), "1:3 2:2 ");
    assert_made(board(*state, "A", 1), "2:2 ");
    assert_made(board(*state, "B", 0), "1:5 ");
    assert_int_equal(rank_of(*state, 3), 1);
    assert_int_equal(rank_of(*state, 4), 2);
}

static void ties_go_to_the_earlier_submission_whenever_it_ends(void **state)
{
    int64_t first = add(*state, 1);
    int64_t second = add(*state, 0);
    int64_t third = add(*state, 1);

    finish(*state, third, "A", 7);
    finish(*state, second, "A", 7);
    assert_made(board(*state, "A", 0), "1:2 2:3 ");

    finish(*state, first, "A", 7);
    assert_made(board(*state, "A", 0), "1:1 2:2 ");
}

static void only_the_first_result_counts(void **state)
{
    finish(*state, add(*state, 0), "A", 10);
    finish(*state, add(*state, 1), "A", 20);
    finish(*state, 2, "A", 5);

    assert_made(board(*state, "A", 0), "1:1 2:2 ");
}

/* Its id is 0 if none is queued. */
static struct claim claim_next(struct fixture *fixture)
{
    AUTO_FREE struct claim *claim = NULL;

    assert_true(
        claim_submission(fixture->store, &(struct claimant){"A", true, "[]"}, &claim, &err));
    return claim ? (struct claim){claim->id, claim->failures} : (struct claim){0};
}

static void assert_claims(struct fixture *fixture, int64_t id, int failures)
{
    struct claim claim = claim_next(fixture);

    assert_int_equal(claim.id, id);
    assert_int_equal(claim.failures, failures);
}

static void a_job_keeps_its_place_and_only_retries_count(void **state)
{
    struct fixture *fixture = *state;

    add(fixture, 0);
    add(fixture, 1);
    assert_int_equal(queue_position_of(fixture, 2), 2);

    assert_claims(fixture, 1, 0);
    assert_int_equal(queue_position_of(fixture, 2), 1);

    assert_true(claim_return(fixture->store, CLAIM_SUBMISSION, 1, true, &err));
    assert_claims(fixture, 1, 1);

    assert_true(claim_return(fixture->store, CLAIM_SUBMISSION, 1, false, &err));
    assert_claims(fixture, 1, 1);

    assert_true(claims_return_all(fixture->store, &err));
    assert_claims(fixture, 1, 1);
    assert_claims(fixture, 2, 0);
    assert_claims(fixture, 0, 0);
}

static int64_t owner(struct fixture *fixture, enum credential kind, const struct secret *secret)
{
    struct user user = {0};

    assert_true(credential_owner(fixture->store, kind, secret->text, &user, &err));
    return user.id;
}

/* The next few that are graded, each followed by a space. */
static char *claim_some(struct fixture *fixture, int count)
{
    struct text text = {0};

    for (int i = 0; i < count; i++)
        text_format(&text, "%" PRId64 " ", claim_next(fixture).id);
    return text_take(&text);
}

static void users_take_turns(void **state)
{
    for (int i = 0; i < 5; i++)
        add(*state, 0);
    add(*state, 1);
    add(*state, 1);
    assert_int_equal(queue_position_of(*state, 6), 3);
    assert_made(claim_some(*state, 3), "1 2 6 ");

    /* A newcomer joins the turn after the one that is being served. */
    add(*state, 2);
    assert_made(claim_some(*state, 6), "3 7 4 8 5 0 ");
}

/* 0 if it is stored. */
static int wait_under(struct fixture *fixture, size_t user, struct quota quota)
{
    struct new_submission submission = {"relu", "a.cu", "text", .quota = quota};
    struct receipt receipt;
    bool stored =
        submission_add(fixture->store, &fixture->users[user], &submission, &receipt, &err);

    assert_int_equal(stored, receipt.retry_after == 0);
    return receipt.retry_after;
}

static void unfinished_submissions_are_limited_for_each_user(void **state)
{
    struct quota quota = {.unfinished = 2};

    add(*state, 0);
    assert_int_equal(wait_under(*state, 0, quota), 0);
    assert_made(claim_some(*state, 1), "1 ");
    assert_int_equal(wait_under(*state, 0, quota), 10);
    assert_int_equal(wait_under(*state, 1, quota), 0);

    finish(*state, 1, "A", 5);
    assert_int_equal(wait_under(*state, 0, quota), 0);
}

static void backdate_first(struct fixture *fixture, const char *shift)
{
    assert_true(store_write(fixture->store,
                            "UPDATE submissions SET created_at ="
                            " strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?1) WHERE id = 1",
                            VALUES(TEXT(shift)), &err));
}

static void the_hourly_limit_ends_when_the_oldest_is_an_hour_old(void **state)
{
    struct quota quota = {.hourly = 2};

    add(*state, 0);
    assert_int_equal(wait_under(*state, 0, quota), 0);
    backdate_first(*state, "-50 minutes");
    assert_in_range(wait_under(*state, 0, quota), 500, 601);
    assert_int_equal(wait_under(*state, 1, quota), 0);

    backdate_first(*state, "-61 minutes");
    assert_int_equal(wait_under(*state, 0, quota), 0);
    assert_in_range(wait_under(*state, 0, quota), 3500, 3601);
}

static void a_board_in_memory_follows_every_change(void **state)
{
    struct fixture *fixture = *state;

    finish(fixture, add(fixture, 0), "A", 50);
    finish(fixture, add(fixture, 1), "A", 60);
    assert_made(board(fixture, "A", 1), "2:2 ");

    finish(fixture, add(fixture, 1), "A", 40);
    assert_made(board(fixture, "A", 1), "2:1 ");
    assert_int_equal(rank_of(fixture, 1), 2);

    assert_true(store_write(fixture->store, "DELETE FROM bests WHERE score = 40", NULL, &err));
    assert_int_equal(rank_of(fixture, 1), 1);
}

static void statements_serve_again_after_failures_and_beyond_those_kept(void **state)
{
    struct store *store = ((struct fixture *)*state)->store;

    for (int i = 0; i < 600; i++) {
        AUTO_FREE char *sql = xformat("SELECT json(?1) + %d AS sum", i % 300);
        int64_t sum;

        assert_false(store_query(store, sql, VALUES(TEXT("{")), into_integer(&sum), &err));
        assert_true(store_query(store, sql, VALUES(INTEGER(i)), into_integer(&sum), &err));
        assert_int_equal(sum, i + i % 300);
    }
}

struct sample {
    int64_t id;
    const char *name;
    char code[4];
    enum submission_status status;
    struct {
        double value;
    } score;
};

static void rows_become_structs_that_hold_their_strings(void **state)
{
    static const char *const names[] = {"queued", "running", NULL};
    static const struct row_field fields[] = {
        FIELD(struct sample, id),          FIELD(struct sample, name),
        FIELD(struct sample, code),        CHOICE_FIELD(struct sample, status, names),
        FIELD(struct sample, score.value), {0},
    };
    struct store *store = ((struct fixture *)*state)->store;
    AUTO_FREE struct sample *rows = NULL;
    size_t count = 0;
    struct into into = into_rows(fields, &rows, &count);

    assert_false(store_query(store, "SELECT 1 AS nmae", NULL, into, &err));
    assert_false(store_query(store, "SELECT 'lost' AS status", NULL, into, &err));
    assert_true(store_query(store, "SELECT 1 AS id WHERE 0", NULL, into, &err));
    assert_int_equal(count, 0);

    assert_true(store_query(store,
                            "SELECT key + (1 << 60) AS id, value AS name, value AS code,"
                            " 'running' AS status, 0.5 AS value FROM json_each(?1)",
                            VALUES(TEXT("[\"first\", null, \"\"]")), into, &err));
    assert_int_equal(count, 3);
    assert_string_equal(rows[0].name, "first");
    assert_string_equal(rows[0].code, "fir");
    assert_null(rows[1].name);
    assert_string_equal(rows[2].name, "");
    assert_int_equal(rows[2].id, (INT64_C(1) << 60) + 2);
    assert_int_equal(rows[2].status, SUBMISSION_RUNNING);
    assert_true(rows[2].score.value == 0.5);
}

static void a_secret_serves_one_purpose_until_it_expires(void **state)
{
    struct fixture *fixture = *state;
    struct secret link;

    assert_true(credential_issue(fixture->store, &fixture->users[1], CREDENTIAL_LINK, &link, &err));
    assert_int_equal(owner(fixture, CREDENTIAL_LINK, &link), fixture->users[1].id);
    assert_int_equal(owner(fixture, CREDENTIAL_TOKEN, &link), 0);

    assert_true(
        store_write(fixture->store,
                    "UPDATE credentials"
                    " SET expires_at = strftime('%Y-%m-%dT%H:%M:%fZ', expires_at, '-25 hours')",
                    NULL, &err));
    assert_int_equal(owner(fixture, CREDENTIAL_LINK, &link), 0);
}

static void migrations_apply_in_order_or_not_at_all(void **state)
{
    const struct embedded_file one = {"1.sql", "CREATE TABLE t (a); INSERT INTO t VALUES (7)"};
    const struct embedded_file two = {"2.sql", "ALTER TABLE t ADD COLUMN b DEFAULT 8"};
    const struct embedded_file broken = {"3.sql", "DELETE FROM t; NONSENSE"};
    int64_t sum;
    sqlite3 *connection;

    (void)state;
    assert_int_equal(sqlite3_open(":memory:", &connection), SQLITE_OK);
    assert_true(migrate(connection, (struct embedded_file[]){one, {0}}, &err));

    assert_false(migrate(connection, (struct embedded_file[]){one, two, broken, {0}}, &err));
    assert_non_null(strstr(err.message, "3.sql"));

    assert_true(migrate(connection, (struct embedded_file[]){one, two, {0}}, &err));
    assert_true(
        sql_query(connection, "SELECT a + b AS sum FROM t", NULL, into_integer(&sum), &err));
    assert_int_equal(sum, 15);

    assert_false(migrate(connection, (struct embedded_file[]){one, {0}}, &err));
    assert_non_null(strstr(err.message, "newer release"));
    sqlite3_close(connection);
}

#define store_test(function) cmocka_unit_test_setup_teardown(function, open_store, remove_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        store_test(boards_keep_each_best_by_device),
        store_test(ties_go_to_the_earlier_submission_whenever_it_ends),
        store_test(only_the_first_result_counts),
        store_test(a_job_keeps_its_place_and_only_retries_count),
        store_test(users_take_turns),
        store_test(unfinished_submissions_are_limited_for_each_user),
        store_test(the_hourly_limit_ends_when_the_oldest_is_an_hour_old),
        store_test(a_board_in_memory_follows_every_change),
        store_test(statements_serve_again_after_failures_and_beyond_those_kept),
        store_test(rows_become_structs_that_hold_their_strings),
        store_test(a_secret_serves_one_purpose_until_it_expires),
        cmocka_unit_test(migrations_apply_in_order_or_not_at_all),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
