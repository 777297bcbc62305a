#include "cli/remote/saved_login.h"

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/paths.h"

#include <string.h>

#define FILE_LIMIT (64 * KIB)

char *saved_login_path(void)
{
    AUTO_FREE char *folder = path_user_folder(FOLDER_CONFIG);

    return xformat("%s/client.json", folder);
}

bool saved_login_load(struct saved_login *out, struct error *err)
{
    AUTO_FREE char *path = saved_login_path();
    AUTO_TEXT struct text contents = {0};
    AUTO_JSON cJSON *saved = NULL;

    *out = (struct saved_login){0};
    if (!file_exists(path))
        return true;
    if (!file_read(path, FILE_LIMIT, &contents, err))
        return false;

    if (!json_parse(text_string(&contents), contents.length, &saved, err) ||
        !json_string(saved, "server", NULL))
        return fail_input(err, "%s is damaged: `judge login --server URL` writes it afresh", path);

    const char *token = json_string(saved, "token", NULL);

    out->server = xstrdup(json_string(saved, "server", ""));
    out->token = token ? xstrdup(token) : NULL;
    out->owns_token = token && json_is_true(saved, "owns_token");
    return true;
}

void saved_login_free(struct saved_login *login)
{
    free(login->server);
    free(login->token);
    *login = (struct saved_login){0};
}

bool saved_login_store(const struct saved_login *login, struct error *err)
{
    AUTO_FREE char *path = saved_login_path();
    AUTO_FREE char *folder = path_parent(path);
    AUTO_JSON cJSON *saved = cJSON_CreateObject();

    json_add_string(saved, "server", login->server);
    json_add_string(saved, "token", login->token);
    if (login->owns_token)
        cJSON_AddTrueToObject(saved, "owns_token");

    AUTO_FREE char *json = json_print(saved);
    return directory_create(folder, 0700, err) && file_write(path, json, strlen(json), 0600, err);
}
