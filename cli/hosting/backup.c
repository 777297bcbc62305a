/* `judge backup` and `judge restore`, straight on the data folder. */
#include "server/store/backup.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/hosting/config.h"
#include "cli/terminal/terminal.h"

static void print_count(const cJSON *summary, const char *key, const char *noun)
{
    uint64_t count = (uint64_t)json_number(summary, key, 0);

    print(STYLE_PLAIN, "%s %s%s, ", count_label(count).text, noun, count == 1 ? "" : "s");
}

static void report(const struct invocation *invocation, const char *done, const cJSON *summary)
{
    const char *replaced = json_string(summary, "replaced", NULL);

    if (option_given(invocation, OPTION_JSON)) {
        print_json(summary);
        return;
    }

    print(STYLE_PLAIN, "%s %s: ", done, json_string(summary, "file", ""));
    print_count(summary, "users", "user");
    print_count(summary, "submissions", "submission");
    print(STYLE_PLAIN, "%s\n", bytes_label((uint64_t)json_number(summary, "bytes", 0)).text);
    if (replaced)
        print(STYLE_PLAIN, "The database that was there is kept in %s\n", replaced);
}

bool command_backup(struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *summary = NULL;

    if (!config_apply(invocation, err))
        return false;

    AUTO_FREE char *folder = config_data_folder(invocation);
    if (!backup_take(folder, invocation->operand, &summary, err))
        return false;

    report(invocation, "Saved and checked", summary);
    return true;
}

bool command_restore(struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *summary = NULL;

    if (!config_apply(invocation, err))
        return false;

    AUTO_FREE char *folder = config_data_folder(invocation);
    if (!backup_restore(invocation->operand, folder, &summary, err))
        return false;

    report(invocation, "Restored", summary);
    return true;
}
