/* `judge doctor`: whether this machine can grade, and how to mend it if not. */
#include "runner/worker/doctor.h"

#include "cli/command/commands.h"
#include "cli/local/local.h"
#include "cli/terminal/terminal.h"

static const struct {
    const char *name;
    enum style style;
} statuses[] = {
    [FINDING_OK] = {"ok", STYLE_GOOD},
    [FINDING_NOTE] = {"note", STYLE_NOTICE},
    [FINDING_FAILED] = {"failed", STYLE_BAD},
};

static void print_finding(const struct finding *finding)
{
    print(statuses[finding->status].style, "%-8s", statuses[finding->status].name);
    print(STYLE_PLAIN, "%-9s%s\n", finding->subject, finding->detail);
    if (finding->fix[0])
        print(STYLE_PLAIN, "%-8s%-9s%s\n", "", "fix:", finding->fix);
}

static void add_finding(cJSON *list, const struct finding *finding)
{
    cJSON *entry = json_append_object(list);

    json_add_string(entry, "subject", finding->subject);
    json_add_string(entry, "status", statuses[finding->status].name);
    json_add_string(entry, "detail", finding->detail);
    json_add_string(entry, "fix", finding->fix[0] ? finding->fix : NULL);
}

bool command_doctor(struct invocation *invocation, struct error *err)
{
    bool as_json = option_given(invocation, OPTION_JSON);
    struct finding findings[FINDING_LIMIT];
    enum device_choice choice;

    if (!local_device(invocation, &choice, err))
        return false;

    size_t count = doctor_examine(choice, findings);
    AUTO_JSON cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < count; i++) {
        if (as_json)
            add_finding(list, &findings[i]);
        else
            print_finding(&findings[i]);

        if (findings[i].status == FINDING_FAILED)
            invocation->status = EXIT_REJECTED;
    }

    if (as_json)
        print_json(list);
    return true;
}
