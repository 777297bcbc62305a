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

/* An emulator for each path, with all of the kernels. */
struct bench {
    struct rig rigs[COUNT_OF(path_names)];
    struct buffer memories[COUNT_OF(path_names)];
};

struct trial {
    const char *kernel;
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

static bool emulate(struct bench *bench, const struct trial *trial)
{
    const struct question *question = trial->question;
    struct rig *rig = &bench->rigs[trial->dispatch];
    struct buffer memory = bench->memories[trial->dispatch];

    rig->meter.steps_left = EMULATOR_STEPS_PER_SECOND;
    memcpy(memory.host, question->memory, question->memory_bytes);
    if (!rig_launch(rig, trial->kernel,
                    shape_of(question->threads / QUESTION_BLOCK, QUESTION_BLOCK), &memory.address))
        return report(trial, rig->fault.message);
    return compare(trial, (unsigned char *)memory.host + question->offsets[0]);
}

/* Adds the number of the variant's results to the count. */
static bool check_variant(struct bench *bench, const struct variants *variants, size_t index,
                          const struct answers *answers, size_t *result_count)
{
    const struct variant *variant = &variants->items[index];
    AUTO_FREE char *kernel = xformat(QUESTION_KERNEL "%zu", index);
    AUTO_QUESTION struct question question = question_make(variants, variant);
    struct trial trial = {kernel, variant, &question, answers_find(answers, &question)};
    bool agrees = true;

    *result_count += question.threads * variant->values[0].registers;
    if (!trial.answer)
        return report(&trial, "the GPU was never asked this; record the answers again");

    for (; agrees && trial.dispatch < COUNT_OF(path_names); trial.dispatch++)
        agrees = emulate(bench, &trial);
    return agrees;
}

/* Gives the number of variants that failed. */
static size_t check_families(struct bench *bench, const struct variants *variants,
                             const struct answers *answers)
{
    size_t failures = 0;

    printf("Against %s\n", answers->device);
    for (size_t first = 0, end = 0; first < variants->count; first = end) {
        const char *family = variants->items[first].family;
        size_t results = 0;

        for (; end < variants->count && string_equal(variants->items[end].family, family); end++)
            failures += !check_variant(bench, variants, end, answers, &results);
        printf("%-12s %5zu variants %9zu results\n", family, end - first, results);
    }

    printf("%zu of %zu variants failed\n", failures, variants->count);
    return failures;
}

static bool check_all(const struct variants *variants, const struct answers *answers)
{
    AUTO_FREE char *module = questions_as_module(variants);
    struct bench bench;
    bool is_open = true;

    for (enum emulator_dispatch path = 0; path < COUNT_OF(path_names); path++) {
        struct rig *rig = &bench.rigs[path];

        if (!rig_open(rig, module, path)) {
            puts(rig->fault.message);
            is_open = false;
        }
        bench.memories[path] = rig_buffer(rig, "memory", REGION_OUTPUT, QUESTION_MEMORY_LIMIT, 1);
    }

    bool passed = is_open && check_families(&bench, variants, answers) == 0;
    for (size_t path = 0; path < COUNT_OF(path_names); path++)
        rig_close(&bench.rigs[path]);
    return passed;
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
        passed = variants.count > 0 && check_all(&variants, &answers);
    else
        fprintf(stderr, "%s\n", err.message);

    answers_free(&answers);
    variants_free(&variants);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
