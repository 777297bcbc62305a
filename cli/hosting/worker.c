/* `judge worker`: grades a server's jobs, which come through NATS, until SIGINT or SIGTERM. */
#include "cli/command/commands.h"
#include "cli/hosting/fleet.h"
#include "server/nats/agent.h"
#include "server/telemetry/log.h"

bool command_worker(struct invocation *invocation, struct error *err)
{
    struct fleet_settings settings;
    int stop_event;

    if (!option_given(invocation, OPTION_NATS))
        return fail_input(err,
                          "a worker needs --nats URL, the broker that `judge serve --nats` uses");
    if (!fleet_read_settings(invocation, &settings, err))
        return false;
    if (settings.workers.count == NO_WORKERS)
        return fail_input(err, "--workers 0 is for `judge serve`; a worker needs at least 1");

    return log_set_format(option_value(invocation, OPTION_LOG_FORMAT, "text"), err) &&
           fleet_catch_signals(&stop_event, err) && agent_run(&settings, stop_event, err);
}
