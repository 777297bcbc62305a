/* `judge backup` and `judge restore`, straight on the data folder. */
#include "server/store/backup.h"
#include "base/memory.h"
#include "cli/command/commands.h"
#include "cli/hosting/config.h"
#include "cli/terminal/terminal.h"

static void print_count(int64_t count, const char *noun)
{
    print(STYLE_PLAIN, "%s %s%s, ", count_label((uint64_t)count).text, noun, count == 1 ? "" : "s");
}

static void print_as_json(const struct backup *backup, bool is_restore)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();

    json_add_number(json, "bytes", (double)backup->bytes);
    json_add_number(json, "schema", backup->schema);
    json_add_number(json, "users", (double)backup->users);
    json_add_number(json, "submissions", (double)backup->submissions);
    json_add_string(json, "file", backup->file);
    if (is_restore)
        json_add_string(json, "replaced", backup->replaced[0] ? backup->replaced : NULL);
    print_json(json);
}

static bool report(const struct invocation *invocation, const struct backup *backup,
                   bool is_restore)
{
    if (option_given(invocation, OPTION_JSON)) {
        print_as_json(backup, is_restore);
        return true;
    }

    print(STYLE_PLAIN, "%s %s: ", is_restore ? "Restored" : "Saved and checked", backup->file);
    print_count(backup->users, "user");
    print_count(backup->submissions, "submission");
    print(STYLE_PLAIN, "%s\n", bytes_label((uint64_t)backup->bytes).text);
    if (backup->replaced[0])
        print(STYLE_PLAIN, "The database that was there is kept in %s\n", backup->replaced);
    return true;
}

bool command_backup(struct invocation *invocation, struct error *err)
{
    AUTO_FREE char *folder = config_data_folder(invocation);
    struct backup backup;

    return backup_take(folder, invocation->operand, &backup, err) &&
           report(invocation, &backup, false);
}

bool command_restore(struct invocation *invocation, struct error *err)
{
    AUTO_FREE char *folder = config_data_folder(invocation);
    struct backup backup;

    return backup_restore(invocation->operand, folder, &backup, err) &&
           report(invocation, &backup, true);
}
