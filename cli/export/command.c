/* `judge export`: writes a solution as a Python module. It needs neither nvcc nor a GPU, which the
 * module looks for where it is used. */
#include "base/file.h"
#include "base/paths.h"
#include "cli/command/commands.h"
#include "cli/command/output.h"
#include "cli/export/module.h"
#include "cli/export/python.h"
#include "cli/local/local.h"
#include "cli/terminal/terminal.h"
#include "runner/core/source.h"

#include <unistd.h>

static char *choose_path(const struct invocation *invocation)
{
    AUTO_FREE char *stem = path_stem(invocation->operand);
    AUTO_FREE char *identifier = python_identifier(stem);
    AUTO_FREE char *usual = xformat("%s_torch.py", identifier);

    return output_choose(option_value(invocation, OPTION_MODULE, NULL), usual);
}

/* Absolute, as the module may be imported from anywhere. Python expands a leading ~. */
static bool choose_build_folder(const struct invocation *invocation, char **out, struct error *err)
{
    const char *given = option_value(invocation, OPTION_BUILD_DIR, NULL);

    if (!given)
        return true;
    if (file_exists(given) && !directory_exists(given))
        return fail_input(err, "--build-dir %s is not a folder", given);
    if (given[0] == '/' || given[0] == '~') {
        *out = xstrdup(given);
        return true;
    }

    AUTO_FREE char *here = getcwd(NULL, 0);
    if (!here)
        return fail_errno(err, "cannot find the current folder");
    *out = xformat("%s/%s", here, given);
    return true;
}

static void report(const struct invocation *invocation, const struct problem *problem,
                   const char *path, bool replaced)
{
    AUTO_FREE char *module = path_stem(path);
    AUTO_FREE char *importable = python_identifier(module);
    AUTO_FREE char *function = python_identifier(problem_id(problem));

    if (option_given(invocation, OPTION_JSON)) {
        AUTO_JSON cJSON *json = cJSON_CreateObject();

        json_add_string(json, "problem", problem_id(problem));
        json_add_string(json, "file", path);
        json_add_string(json, "function", function);
        print_json(json);
        return;
    }

    print(STYLE_PLAIN, "%s %s\n", replaced ? "Replaced" : "Wrote", path);
    if (string_equal(module, importable))
        print(STYLE_FAINT, "In Python: from %s import %s\n", module, function);
}

bool command_export(struct invocation *invocation, struct error *err)
{
    const struct option_values *flags = &invocation->options[OPTION_NVCC_FLAG];
    AUTO_FREE char *file_name = source_display_name(invocation->operand);
    AUTO_FREE char *path = choose_path(invocation);
    AUTO_FREE char *source = NULL;
    AUTO_FREE char *build_folder = NULL;
    AUTO_LIBRARY struct library *library = NULL;
    const struct problem *problem;

    if (!option_given(invocation, OPTION_TORCH))
        return fail_input(err, "say what to export for; the one choice is --torch");
    if (!string_ends_with(path, ".py"))
        return fail_input(err, "--output %s: the name of a Python module ends in .py", path);
    if (!source_read(invocation->operand, &source, err) ||
        !local_library(invocation, &library, err) ||
        !local_problem(invocation, library, invocation->operand, &problem, err) ||
        !choose_build_folder(invocation, &build_folder, err) ||
        !output_check(path, module_is_untouched, err))
        return false;

    struct module_contents contents = {
        problem, source, file_name, flags->items, flags->count, build_folder,
    };
    AUTO_FREE char *module = module_generate(&contents);
    bool replaced = file_exists(path);

    if (!output_write(path, module, err))
        return false;
    report(invocation, problem, path, replaced);
    return true;
}
