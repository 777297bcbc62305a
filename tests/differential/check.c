/* Runs every variant on each of the emulator's paths, and compares the results with a GPU's. */
#include "base/memory.h"
#include "tests/differential/agreement.h"
#include "tests/differential/answers.h"
#include "tests/unit/emulator/rig.h"

#include <inttypes.h>
#include <string.h>

#define SHOWN_LIMIT 6

static const char *const path_names[] = {
    [EMULATOR_FASTEST] = "fastest",
    [EMULATOR_PORTABLE] = "portable",
    [EMULATOR_SCALAR] = "one-lane",
};

struct trial {
    const struct variant *variant;
    const struct question *question;
    const struct answer *answer;
    enum emulator_dispatch dispatch;
};

static bool report(const struct trial *trial, const char *what)
{
    printf("FAILED %s (%s): %s\n", trial->variant->statements, path_names[trial->dispatch], what);
    return false;
}

static void show_difference(const struct trial *trial, size_t position, uint64_t emulated,
                            uint64_t measured)
{
    const struct variant *variant = trial->variant;
    size_t thread = position / variant->values[0].registers;

    printf("    thread %zu:", thread);
    for (unsigned index = 1; index < variant->value_count; index++) {
        const struct value *value = &variant->values[index];

        printf(" %c=%" PRIx64, VALUE_NAMES[index],
               register_at(trial->question->memory + trial->question->offsets[index], value->format,
                           thread * value->registers));
    }
    printf(" gives %" PRIx64 ", the GPU %" PRIx64 "\n", emulated, measured);
}

static bool compare(const struct trial *trial, const unsigned char *results)
{
    const struct format *format = trial->variant->values[0].format;
    size_t bytes = trial->question->result_bytes;
    size_t differences = 0;

    if (!trial->answer->results)
        return results_digest(trial->variant, results, bytes) == trial->answer->digest ||
               report(trial, "the results differ; a full recording shows which");

    for (size_t i = 0; i < bytes / format_bytes(format); i++) {
        uint64_t emulated = register_at(results, format, i);
        uint64_t measured = register_at(trial->answer->results, format, i);

        if (!results_agree(trial->variant, emulated, measured) && differences++ < SHOWN_LIMIT)
            show_difference(trial, i, emulated, measured);
    }

    AUTO_FREE char *summary = xformat("%zu results differ", differences);
    return differences == 0 || report(trial, summary);
}

static bool emulate(struct rig *rig, const struct trial *trial)
{
    const struct question *question = trial->question;

    if (!rig_open(rig, question->ptx, trial->dispatch))
        return report(trial, rig->fault.message);

    struct buffer memory = rig_buffer(rig, "memory", REGION_OUTPUT, question->memory_bytes, 1);
    memcpy(memory.host, question->memory, question->memory_bytes);
    if (!rig_launch(rig, QUESTION_KERNEL,
                    shape_of(question->threads / QUESTION_BLOCK, QUESTION_BLOCK), &memory.address))
        return report(trial, rig->fault.message);
    return compare(trial, (unsigned char *)memory.host + question->offsets[0]);
}

/* Adds the number of the variant's results to the count. */
static bool check_variant(const struct variants *variants, const struct variant *variant,
                          const struct answers *answers, size_t *result_count)
{
    AUTO_QUESTION struct question question = question_make(variants, variant);
    struct trial trial = {variant, &question, answers_find(answers, &question)};
    bool agrees = true;

    *result_count += question.threads * variant->values[0].registers;
    if (!trial.answer)
        return report(&trial, "the GPU was never asked this; record the answers again");

    for (; agrees && trial.dispatch < COUNT_OF(path_names); trial.dispatch++) {
        struct rig rig;

        agrees = emulate(&rig, &trial);
        rig_close(&rig);
    }
    return agrees;
}

/* Gives the number of variants that failed. */
static size_t check_all(const struct variants *variants, const struct answers *answers)
{
    size_t failures = 0;

    printf("Against %s\n", answers->device);
    for (size_t first = 0, end = 0; first < variants->count; first = end) {
        const char *family = variants->items[first].family;
        size_t results = 0;

        for (; end < variants->count && string_equal(variants->items[end].family, family); end++)
            failures += !check_variant(variants, &variants->items[end], answers, &results);
        printf("%-12s %5zu variants %9zu results\n", family, end - first, results);
    }

    printf("%zu of %zu variants failed\n", failures, variants->count);
    return failures;
}

int main(int count, char **arguments)
{
    struct variants variants;
    struct answers answers = {0};
    struct error err;
    bool passed = false;

    if (count != 3) {
        fputs("usage: check-answers FOLDER ANSWERS\n", stderr);
        return EXIT_FAILURE;
    }

    if (variants_load(arguments[1], &variants, &err) && answers_load(arguments[2], &answers, &err))
        passed = variants.count > 0 && check_all(&variants, &answers) == 0;
    else
        fprintf(stderr, "%s\n", err.message);

    answers_free(&answers);
    variants_free(&variants);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
