/* What concerns a card but needs none: taking turns, and asking whether it is throttled. */
#include "tests/unit/unit.h"

#include "base/file.h"
#include "runner/gpu/monitor.h"
#include "runner/gpu/turn.h"

#include <stdlib.h>
#include <unistd.h>

static const unsigned char card[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 255};
static const unsigned char other_card[16] = {1};
static const char *mock_library;
static struct error err;

TEST(a_card_has_one_holder_at_a_time)
{
    char path[] = "/tmp/judge-turn-XXXXXX";
    AUTO_CLOSE int file = mkstemp(path);
    struct turn first = NO_TURN;
    struct turn second = NO_TURN;
    struct turn elsewhere = NO_TURN;

    assert_true(file >= 0 && turn_open(path, card, &first, &err) &&
                turn_open(path, card, &second, &err) &&
                turn_open(path, other_card, &elsewhere, &err));
    unlink(path);

    assert_true(turn_take(&first, &err));
    assert_true(turn_try(&first));
    assert_false(turn_try(&second));
    assert_true(turn_try(&elsewhere));

    turn_release(&first);
    assert_false(turn_take_all(&second, 1));
    assert_true(turn_try(&first));

    turn_release(&first);
    turn_release(&elsewhere);
    assert_true(turn_take_all(&second, 1));
    assert_false(turn_try(&first));
    assert_false(turn_try(&elsewhere));

    turn_close(&second);
    assert_true(turn_try(&first));
    turn_close(&first);
    turn_close(&elsewhere);
}

static bool is_throttled_for(const struct monitor *monitor, const char *reasons)
{
    setenv("MOCK_REASONS", reasons, 1);
    return monitor_is_throttled(monitor);
}

TEST(only_power_and_heat_count_as_throttling)
{
    struct monitor monitor = {0};

    monitor_open(&monitor, mock_library, card);
    assert_string_equal(monitor.driver, "1.2.3");
    assert_false(is_throttled_for(&monitor, "0"));
    assert_false(is_throttled_for(&monitor, "0x3"));
    assert_true(is_throttled_for(&monitor, "0x4"));
    assert_true(is_throttled_for(&monitor, "0x41"));
}

TEST(nothing_is_known_without_the_library_or_the_card)
{
    struct monitor missing = {0};
    struct monitor stranger = {0};

    monitor_open(&missing, "libnot-there.so", card);
    monitor_open(&stranger, mock_library, other_card);
    assert_string_equal(missing.driver, "");
    assert_false(is_throttled_for(&missing, "0x4"));
    assert_false(is_throttled_for(&stranger, "0x4"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_has_one_holder_at_a_time),
        cmocka_unit_test(only_power_and_heat_count_as_throttling),
        cmocka_unit_test(nothing_is_known_without_the_library_or_the_card),
    };

    mock_library = argv[argc - 1];
    return cmocka_run_group_tests(tests, NULL, NULL);
}
