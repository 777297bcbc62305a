/* Makes the answers that the differential test reads. */
#include "base/file.h"
#include "base/memory.h"
#include "tests/differential/agreement.h"
#include "tests/differential/answers.h"
#include "tests/differential/card.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: record-answers gpu FOLDER FULL       ask the GPU, write all results, and condense "
    "them\n"
    "       record-answers condense FOLDER FULL  write FOLDER/answers.txt from such results\n"
    "       record-answers kernels FOLDER OUT    write all kernels as one module, for ptxas\n";

/* Approximate results are kept whole, since they cannot be compared by a hash. */
static bool condense(const struct variants *variants, const struct answers *full,
                     const char *folder, struct error *err)
{
    AUTO_FREE char *path = xformat("%s/answers.txt", folder);
    AUTO_TEXT struct text text = {0};

    text_format(&text, "%s\n", full->device);
    for (size_t i = 0; i < variants->count; i++) {
        const struct variant *variant = &variants->items[i];
        AUTO_QUESTION struct question question = question_make(variants, variant);
        const struct answer *found = answers_find(full, &question);

        if (!found || !found->results)
            return fail_input(err, "there are no results for %s", variant->statements);

        struct answer answer = *found;
        if (!rule_is_approximate(&variant->rule)) {
            answer.digest = results_digest(variant, answer.results, answer.result_bytes);
            answer.results = NULL;
        }
        answer_format(&answer, &text);
    }
    return file_write(path, text.data, text.length, 0644, err);
}

static bool condense_file(const struct variants *variants, const char *folder, const char *path,
                          struct error *err)
{
    struct answers full;
    bool succeeded = answers_load(path, &full, err) && condense(variants, &full, folder, err);

    answers_free(&full);
    return succeeded;
}

static bool record(const struct variants *variants, const char *path, struct error *err)
{
    AUTO_TEXT struct text full = {0};

    return card_answer(variants, &full, err) && file_write(path, full.data, full.length, 0644, err);
}

static bool write_kernels(const struct variants *variants, const char *path, struct error *err)
{
    AUTO_FREE char *module = questions_as_module(variants);

    return file_write(path, module, strlen(module), 0644, err);
}

static bool run(const struct variants *variants, const char *command, const char *folder,
                const char *path, struct error *err)
{
    if (string_equal(command, "gpu"))
        return record(variants, path, err) && condense_file(variants, folder, path, err);
    if (string_equal(command, "condense"))
        return condense_file(variants, folder, path, err);
    if (string_equal(command, "kernels"))
        return write_kernels(variants, path, err);
    return fail_input(err, "%s", usage);
}

int main(int count, char **arguments)
{
    struct variants variants;
    struct error err;

    if (count != 4) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }

    bool succeeded = variants_load(arguments[2], &variants, &err) &&
                     run(&variants, arguments[1], arguments[2], arguments[3], &err);
    if (!succeeded)
        fprintf(stderr, "%s\n", err.message);

    variants_free(&variants);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
