/* `judge problem new`: a problem and its reference that work as written, for an author to edit. */
#include "base/file.h"
#include "base/memory.h"
#include "cli/command/commands.h"
#include "cli/command/output.h"
#include "cli/scaffold/files.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/problem.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#define USUAL_SIGNATURE "void solve(const float* input, float* output, int N)"
#define ID_LIMIT 64
#define IF_TAKEN "so nothing was written; choose another id, or another folder with -o"

static bool check_id(const char *id, struct error *err)
{
    size_t length = 0;

    while (isalnum((unsigned char)id[length]) || (length && id[length] && strchr("-_", id[length])))
        length++;
    if (length > 0 && length <= ID_LIMIT && id[length] == '\0')
        return true;

    return fail_input(err,
                      "\"%.80s\" cannot be a problem's id: use up to %d letters, digits, - and _, "
                      "as in scale-rows. -o chooses the folder",
                      id, ID_LIMIT);
}

/* The loader refuses these too, but would first trip over the cases that have the key twice. */
static bool check_names(const struct signature *signature, struct error *err)
{
    static const char *const labels[] = {"name", "example", "device"};

    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (signature_find(signature, labels[i]) >= 0)
            return fail_input(err, "a case has a key called %s; give that parameter another name",
                              labels[i]);
    }
    return true;
}

/* The loader has rules of its own for a signature, such as that it needs an output. */
static bool check_loads(const char *id, const char *yaml, struct error *err)
{
    struct problem *problem;

    if (problem_parse(id, yaml, "", &problem, err)) {
        problem_free(problem);
        return true;
    }

    /* Its message starts with a line of a file that will not be written. */
    const char *cause = strstr(err->message, ": ");
    return fail_input(err, "--signature: %s", cause ? cause + 2 : err->message);
}

static void print_next_steps(const struct sketch *sketch, const char *problem_path,
                             const char *reference_path)
{
    const char *quote = strpbrk(problem_path, " ()&;*?") ? "'" : "";

    print(STYLE_PLAIN, "Wrote %s and %s, which work as they are.\n", problem_path, reference_path);
    for (size_t i = 0; i < sketch->signature.count; i++) {
        if (sketch->roles[i] == PARAMETER_UPDATED)
            print(STYLE_NOTICE,
                  "%s is taken to be changed in place; if it is only read, make it "
                  "const.\n",
                  sketch->signature.parameters[i].name);
    }

    print(STYLE_BOLD, "\nNext:\n");
    print(STYLE_PLAIN, "  1. Put the real computation in %s.\n", reference_path);
    print(STYLE_PLAIN,
          "  2. Write the statement in %s, and correct the shapes, which are guesses.\n",
          problem_path);
    print(STYLE_PLAIN, "  3. judge problem check %s%s%s\n", quote, problem_path, quote);
}

static void print_paths(const char *id, const char *problem_path, const char *reference_path)
{
    AUTO_JSON cJSON *written = cJSON_CreateObject();

    json_add_string(written, "problem", id);
    json_add_string(written, "file", problem_path);
    json_add_string(written, "reference", reference_path);
    print_json(written);
}

static char *choose_path(const char *folder, const char *id, const char *extension)
{
    AUTO_FREE char *name = xformat("%s.%s", id, extension);

    return output_choose(folder, name);
}

bool command_problem_new(struct invocation *invocation, struct error *err)
{
    const char *id = invocation->operand;
    const char *folder = option_value(invocation, OPTION_FOLDER, NULL);
    struct signature signature;

    if (!check_id(id, err))
        return false;
    if (!signature_parse(option_value(invocation, OPTION_SIGNATURE, USUAL_SIGNATURE), &signature,
                         err) ||
        !check_names(&signature, err))
        return fail_within(err, "--signature");

    struct sketch sketch = sketch_guess(&signature);
    AUTO_FREE char *yaml = scaffold_problem(id, &sketch);
    AUTO_FREE char *reference = scaffold_reference(id, &sketch);

    if (!check_loads(id, yaml, err))
        return false;
    if (folder && !directory_create(folder, 0777, err))
        return fail_input(err, "-o: %s", err->message);

    AUTO_FREE char *problem_path = choose_path(folder, id, "yaml");
    AUTO_FREE char *reference_path = choose_path(folder, id, "cu");
    AUTO_FREE char *other_spelling = choose_path(folder, id, "yml");

    if (file_exists(other_spelling))
        return fail_input(err, "%s exists, so nothing was written; choose another id",
                          other_spelling);
    if (!output_create(problem_path, yaml, IF_TAKEN, err))
        return false;
    if (!output_create(reference_path, reference, IF_TAKEN, err)) {
        unlink(problem_path);
        return false;
    }

    if (option_given(invocation, OPTION_JSON))
        print_paths(id, problem_path, reference_path);
    else
        print_next_steps(&sketch, problem_path, reference_path);
    return true;
}
