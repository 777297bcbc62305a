#include "cli/config.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"

#include <string.h>
#include <yaml.h>

#define CONFIG_LIMIT (64 * KIB)
#define PATH_OPTIONS (WITH(DATA) | WITH(PROBLEMS))

struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    size_t line;
    const char *folder;
    struct invocation *invocation;
    unsigned seen; /* the options that the file has named */
};

static bool advance(struct reader *reader, struct error *err)
{
    yaml_event_delete(&reader->event);

    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        reader->line = reader->parser.problem_mark.line + 1;
        return fail_input(err, "invalid YAML: %s", reader->parser.problem);
    }
    reader->line = reader->event.start_mark.line + 1;
    return true;
}

/* NULL unless the current event is a scalar that holds text. */
static const char *scalar(const struct reader *reader)
{
    if (reader->event.type != YAML_SCALAR_EVENT)
        return NULL;

    const char *value = (const char *)reader->event.data.scalar.value;
    return value[0] && strlen(value) == reader->event.data.scalar.length ? value : NULL;
}

static bool read_value(struct reader *reader, enum option option, bool overridden,
                       struct error *err)
{
    const char *value = scalar(reader);

    if (!value)
        return fail_input(err, "expected one plain value");
    if (overridden)
        return true;

    bool relative = (PATH_OPTIONS >> option & 1) && value[0] != '/';
    AUTO_FREE char *resolved = relative ? xformat("%s/%s", reader->folder, value) : xstrdup(value);

    option_add(reader->invocation, option, resolved);
    return true;
}

/* setting = name ":" value | "problems" ":" "[" value* "]" */
static bool read_setting(struct reader *reader, struct error *err)
{
    const char *name = scalar(reader);
    enum option option;

    if (!name)
        return fail_input(err, "expected the name of a setting");
    if (!option_find(name, CONFIG_OPTIONS, &option, err))
        return false;
    if (reader->seen >> option & 1)
        return fail_input(err, "\"%s\" is set twice", name);
    reader->seen |= 1U << option;

    bool overridden = option_given(reader->invocation, option);
    if (!advance(reader, err))
        return false;
    if (option != OPTION_PROBLEMS || reader->event.type != YAML_SEQUENCE_START_EVENT)
        return read_value(reader, option, overridden, err);

    while (advance(reader, err)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!read_value(reader, option, overridden, err))
            return false;
    }
    return false;
}

/* file = [ "{" setting* "}" ] */
static bool read_settings(struct reader *reader, struct error *err)
{
    bool in_mapping = false;
    bool had_mapping = false;

    while (advance(reader, err)) {
        yaml_event_type_t type = reader->event.type;

        if (type == YAML_STREAM_END_EVENT)
            return true;

        if (type == YAML_MAPPING_END_EVENT) {
            in_mapping = false;
        } else if (in_mapping) {
            if (!read_setting(reader, err))
                return false;
        } else if (type == YAML_MAPPING_START_EVENT && !had_mapping) {
            in_mapping = true;
            had_mapping = true;
        } else if (type != YAML_STREAM_START_EVENT && type != YAML_DOCUMENT_START_EVENT &&
                   type != YAML_DOCUMENT_END_EVENT) {
            return fail_input(err, "expected one set of settings, such as \"workers: 2\"");
        }
    }
    return false;
}

bool config_apply(struct invocation *invocation, struct error *err)
{
    const char *path = option_value(invocation, OPTION_CONFIG, NULL);
    AUTO_TEXT struct text contents = {0};

    if (!path)
        return true;
    if (!file_read(path, CONFIG_LIMIT, &contents, err))
        return false;

    AUTO_FREE char *folder = path_parent(path);
    struct reader reader = {.folder = folder, .invocation = invocation};

    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text_string(&contents),
                                 contents.length);

    bool valid = read_settings(&reader, err);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);

    return valid || fail_within(err, "%s:%zu", path, reader.line);
}

char *config_data_folder(const struct invocation *invocation)
{
    const char *chosen = option_value(invocation, OPTION_DATA, NULL);

    return chosen ? xstrdup(chosen) : path_user_folder(FOLDER_DATA);
}
