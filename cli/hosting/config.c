#include "cli/hosting/config.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/yaml_tree.h"

#include <string.h>

#define CONFIG_LIMIT (64 * KIB)

static bool add_value(struct invocation *invocation, enum option option, const struct tree *value,
                      const char *path, struct error *err)
{
    if (value->kind != TREE_SCALAR || !value->text[0])
        return fail_at(err, path, value, "expected one plain value");

    const char *form = option_spec(option)->value;
    bool is_path = form && (string_equal(form, "DIR") || string_equal(form, "FILE"));
    bool is_relative = is_path && value->text[0] != '/';
    AUTO_FREE char *folder = path_parent(path);
    AUTO_FREE char *beside = xformat("%s/%s", folder, value->text);

    option_add(invocation, option, is_relative ? beside : value->text);
    return true;
}

static bool add_setting(struct invocation *invocation, const struct tree *setting, const char *path,
                        struct error *err)
{
    enum option option;

    if (!option_find(setting->key, CONFIG_OPTIONS, &option, err))
        return fail_at(err, path, setting, "%s", err->message);
    if (option_given(invocation, option))
        return true;

    bool may_repeat = option == OPTION_PROBLEMS || option == OPTION_TRUSTED_PROXY;
    if (!may_repeat || setting->kind != TREE_LIST)
        return add_value(invocation, option, setting, path, err);

    for (size_t i = 0; i < setting->count; i++) {
        if (!add_value(invocation, option, setting->children[i], path, err))
            return false;
    }
    return true;
}

bool config_apply(struct invocation *invocation, struct error *err)
{
    const char *path = option_value(invocation, OPTION_CONFIG, NULL);
    AUTO_TEXT struct text contents = {0};
    struct tree *settings;

    if (!path)
        return true;
    if (!file_read(path, CONFIG_LIMIT, &contents, err))
        return false;
    if (strlen(text_string(&contents)) != contents.length)
        return fail_input(err, "%s is not UTF-8 text", path);
    if (!tree_parse(text_string(&contents), path, &settings, err))
        return false;

    bool valid = settings->kind == TREE_MAP ||
                 fail_at(err, path, settings, "expected settings, such as \"workers: 2\"");

    for (size_t i = 0; valid && i < settings->count; i++)
        valid = add_setting(invocation, settings->children[i], path, err);

    tree_free(settings);
    return valid;
}

char *config_data_folder(const struct invocation *invocation)
{
    const char *chosen = option_value(invocation, OPTION_DATA, NULL);

    return chosen ? xstrdup(chosen) : path_user_folder(FOLDER_DATA);
}
