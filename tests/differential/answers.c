#include "tests/differential/answers.h"

#include "base/file.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

static const char digits[] = "0123456789abcdef";

static unsigned digit_value(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static bool read_answer(char *line, struct answer *answer)
{
    const char *fingerprint = strsep(&line, " ");
    const char *kind = strsep(&line, " ");

    if (!line || line[strspn(line, digits)] != '\0')
        return false;

    answer->fingerprint = strtoull(fingerprint, NULL, 16);
    if (!string_equal(kind, "results")) {
        answer->digest = strtoull(line, NULL, 16);
        return string_equal(kind, "digest");
    }

    answer->result_bytes = strlen(line) / 2;
    answer->results = xcalloc(answer->result_bytes, 1);
    for (size_t i = 0; i < answer->result_bytes; i++)
        answer->results[i] = digit_value(line[2 * i]) << 4 | digit_value(line[2 * i + 1]);
    return true;
}

bool answers_load(const char *path, struct answers *answers, struct error *err)
{
    AUTO_TEXT struct text text = {0};

    *answers = (struct answers){0};
    if (!file_read(path, GIB, &text, err))
        return false;

    AUTO_FREE char *contents = text_take(&text);
    char *lines = contents;
    answers->device = xstrdup(strsep(&lines, "\n"));
    while (lines && *lines) {
        answers->items = xgrow(answers->items, answers->count, sizeof *answers->items);
        if (!read_answer(strsep(&lines, "\n"), &answers->items[answers->count++]))
            return fail_input(err, "%s:%zu is not an answer", path, answers->count + 1);
    }
    return true;
}

void answers_free(struct answers *answers)
{
    for (size_t i = 0; i < answers->count; i++)
        free(answers->items[i].results);
    free(answers->items);
    free(answers->device);
}

const struct answer *answers_find(const struct answers *answers, const struct question *question)
{
    for (size_t i = 0; i < answers->count; i++) {
        const struct answer *answer = &answers->items[i];

        if (answer->fingerprint == question->fingerprint &&
            (!answer->results || answer->result_bytes == question->result_bytes))
            return answer;
    }
    return NULL;
}

void answer_format(const struct answer *answer, struct text *out)
{
    if (!answer->results) {
        text_format(out, "%016" PRIx64 " digest %016" PRIx64 "\n", answer->fingerprint,
                    answer->digest);
        return;
    }

    text_format(out, "%016" PRIx64 " results ", answer->fingerprint);
    for (size_t i = 0; i < answer->result_bytes; i++) {
        text_add_char(out, digits[answer->results[i] >> 4]);
        text_add_char(out, digits[answer->results[i] & 15]);
    }
    text_add_char(out, '\n');
}
