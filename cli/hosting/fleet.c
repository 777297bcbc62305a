#include "cli/hosting/fleet.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/local/local.h"
#include "runner/worker/client.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>

/* Workers report twice a second. */
#define SHORTEST_TIMEOUT 2
#define LONGEST_TIMEOUT 3600

static int stop_event = -1;

static void on_signal(int number)
{
    int saved_errno = errno;

    if (number != SIGPIPE)
        eventfd_write(stop_event, 1);
    errno = saved_errno;
}

/* With handlers, because a blocked or ignored signal would stay so in the workers. */
bool fleet_catch_signals(int *out, struct error *err)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGPIPE};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};

    stop_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (stop_event < 0)
        return fail_errno(err, "cannot watch for signals");

    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i], &action, NULL);
    *out = stop_event;
    return true;
}

static bool read_workers(const struct invocation *invocation, struct fleet_settings *settings,
                         struct error *err)
{
    if (string_equal(option_value(invocation, OPTION_WORKERS, ""), "0")) {
        settings->workers.count = NO_WORKERS;
        settings->workers.usual = option_value(invocation, OPTION_DEVICE, "auto");
        return settings->broker.url ||
               fail_input(err, "with --workers 0 nothing would be graded: add --nats URL, for "
                               "workers on other machines");
    }

    return local_device(invocation, &settings->workers.device, err) &&
           option_count(invocation, OPTION_WORKERS, WORKER_LIMIT, &settings->workers.count, err);
}

bool fleet_read_settings(const struct invocation *invocation, struct fleet_settings *out,
                         struct error *err)
{
    const char *typed = option_value(invocation, OPTION_WORKER_TIMEOUT, NULL);
    int64_t timeout = DEFAULT_WORKER_TIMEOUT;
    struct broker_settings broker = {
        .url = option_value(invocation, OPTION_NATS, NULL),
        .credentials = option_value(invocation, OPTION_NATS_CREDENTIALS, NULL),
        .authority = option_value(invocation, OPTION_NATS_CA, NULL),
        .certificate = option_value(invocation, OPTION_NATS_CERT, NULL),
        .key = option_value(invocation, OPTION_NATS_KEY, NULL),
    };

    if (typed && !string_to_integer(typed, SHORTEST_TIMEOUT, LONGEST_TIMEOUT, &timeout))
        return fail_input(err, "--worker-timeout takes seconds, from %d to %d, not \"%.40s\"",
                          SHORTEST_TIMEOUT, LONGEST_TIMEOUT, typed);
    if (!broker.url && (broker.credentials || broker.authority || broker.certificate || broker.key))
        return fail_input(err, "the other --nats options need --nats URL");

    *out = (struct fleet_settings){.workers.timeout = (int)timeout, .broker = broker};
    return read_workers(invocation, out, err);
}
