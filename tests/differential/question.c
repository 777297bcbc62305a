#include "tests/differential/question.h"

#include "base/memory.h"
#include "base/text.h"
#include "tests/differential/operands.h"

#include <stdio.h>
#include <string.h>

#define THREADS 2048
#define MATRIX_THREADS 256
#define SLOT_BYTES 16 /* the frame gives each thread so much at the start of the memory */

static unsigned register_bits(const struct format *format)
{
    return format->bits == 8 ? 16 : format->bits << format->is_pair;
}

static unsigned value_bytes(const struct value *value)
{
    return value->registers * format_bytes(value->format);
}

static struct label register_name(const struct variant *variant, unsigned index, unsigned number)
{
    struct label name = {{VALUE_NAMES[index]}};

    if (variant->values[index].registers > 1)
        name.text[1] = (char)('0' + number);
    return name;
}

/* Declares a value's registers, and the addresses of the warp's and the thread's part of it. */
static void declare(struct text *code, const struct variant *variant, unsigned index, size_t offset)
{
    const struct value *value = &variant->values[index];
    char name = VALUE_NAMES[index];

    for (unsigned i = 0; i < value->registers; i++) {
        if (value->format->bits == 1)
            text_add(code, ".reg .pred");
        else
            text_format(code, ".reg .b%u", register_bits(value->format));
        text_format(code, " %s;\n", register_name(variant, index, i).text);
    }

    text_format(code, ".reg .b64 %c_at, %c_own;\n", name, name);
    text_format(code, "add.u64 w, base, %zu;\n", offset);
    text_format(code, "mad.wide.u32 %c_at, block, %u, w;\n", name,
                QUESTION_BLOCK * value_bytes(value));
    text_format(code, "mad.wide.u32 %c_own, thread, %u, w;\n", name, value_bytes(value));
}

static void load(struct text *code, const struct variant *variant, unsigned index)
{
    const struct format *format = variant->values[index].format;

    for (unsigned i = 0; i < variant->values[index].registers; i++) {
        struct label name = register_name(variant, index, i);
        unsigned offset = i * format_bytes(format);

        if (format->bits == 1)
            text_format(code, "ld.global.b32 t, [%c_own+%u];\nsetp.ne.b32 %s, t, 0;\n",
                        VALUE_NAMES[index], offset, name.text);
        else
            text_format(code, "ld.global.b%u %s, [%c_own+%u];\n", register_bits(format), name.text,
                        VALUE_NAMES[index], offset);
    }
}

static void store_result(struct text *code, const struct variant *variant)
{
    const struct format *format = variant->values[0].format;

    for (unsigned i = 0; i < variant->values[0].registers; i++) {
        struct label name = register_name(variant, 0, i);
        unsigned offset = i * format_bytes(format);

        if (format->bits == 1)
            text_format(code, "selp.b32 t, 1, 0, %s;\nst.global.b32 [d_own+%u], t;\n", name.text,
                        offset);
        else
            text_format(code, "st.global.b%u [d_own+%u], %s;\n", register_bits(format), offset,
                        name.text);
    }
}

/* "{a}" stands for the list of all of a's registers. */
static void add_statements(struct text *code, const struct variant *variant)
{
    for (const char *at = variant->statements; *at; at++) {
        const char *name =
            at[0] == '{' && at[1] && at[2] == '}' ? strchr(VALUE_NAMES, at[1]) : NULL;

        text_add_char(code, *at);
        if (!name)
            continue;

        unsigned index = name - VALUE_NAMES;
        for (unsigned i = 0; i < variant->values[index].registers; i++)
            text_format(code, "%s%s", i ? ", " : "", register_name(variant, index, i).text);
        at++;
    }
    text_add(code, ";\n");
}

static char *write_kernel(const char *frame, const struct variant *variant, const size_t *offsets)
{
    AUTO_TEXT struct text code = {0};

    for (unsigned index = 0; index < variant->value_count; index++)
        declare(&code, variant, index, offsets[index]);
    for (unsigned index = 1; index < variant->value_count; index++)
        load(&code, variant, index);

    add_statements(&code, variant);
    if (!strstr(variant->statements, "d_at"))
        store_result(&code, variant);
    return string_replace(frame, "STATEMENTS", text_string(&code));
}

static void fill(struct question *question, const struct variant *variant, unsigned index)
{
    const struct value *value = &variant->values[index];
    unsigned char *at = question->memory + question->offsets[index];

    for (unsigned thread = 0; thread < question->threads; thread++) {
        for (unsigned i = 0; i < value->registers; i++) {
            uint64_t bits = operand_make(variant, index, thread, i);

            memcpy(at, &bits, format_bytes(value->format));
            at += format_bytes(value->format);
        }
    }
}

/* Comments are left out, so that a change to one needs no GPU. */
static uint64_t hash_code(const char *ptx)
{
    uint64_t hash = 0;

    for (const char *line = ptx; *line; line += strcspn(line, "\n")) {
        line += strspn(line, "\n\t ");
        if (*line && !string_starts_with(line, "//"))
            hash = hash_bytes(hash, line, strcspn(line, "\n"));
    }
    return hash;
}

/* All but the operands and the fingerprint. */
static struct question outline(const struct variants *variants, const struct variant *variant)
{
    bool is_matrix = strstr(variant->statements, "mma") || strstr(variant->statements, "matrix");
    struct question question = {.threads = is_matrix ? MATRIX_THREADS : THREADS};

    question.memory_bytes = question.threads * SLOT_BYTES;
    question.result_bytes = question.threads * value_bytes(&variant->values[0]);
    for (unsigned index = 0; index < variant->value_count; index++) {
        question.offsets[index] = question.memory_bytes;
        question.memory_bytes += question.threads * value_bytes(&variant->values[index]);
    }

    question.ptx = write_kernel(variants->frame, variant, question.offsets);
    return question;
}

struct question question_make(const struct variants *variants, const struct variant *variant)
{
    struct question question = outline(variants, variant);

    question.memory = xcalloc(question.memory_bytes, 1);
    for (unsigned index = 1; index < variant->value_count; index++)
        fill(&question, variant, index);

    question.fingerprint =
        hash_bytes(hash_code(question.ptx), question.memory, question.memory_bytes);
    return question;
}

void question_free(struct question *question)
{
    free(question->ptx);
    free(question->memory);
}

char *questions_as_module(const struct variants *variants)
{
    struct text module = {0};

    for (size_t i = 0; i < variants->count; i++) {
        AUTO_QUESTION struct question question = outline(variants, &variants->items[i]);
        AUTO_FREE char *name = xformat(".entry " QUESTION_KERNEL "%zu", i);
        AUTO_FREE char *ptx = string_replace(question.ptx, ".entry " QUESTION_KERNEL, name);

        text_add(&module, i == 0 ? ptx : strstr(ptx, ".visible"));
    }
    return text_take(&module);
}

uint64_t register_at(const unsigned char *array, const struct format *format, size_t position)
{
    uint64_t wide;
    uint32_t word;

    if (format_bytes(format) == sizeof wide) {
        memcpy(&wide, array + position * sizeof wide, sizeof wide);
        return wide;
    }
    memcpy(&word, array + position * sizeof word, sizeof word);
    return word;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t word;

    for (; length >= sizeof word; length -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = scramble(hash + word + 1);
    }

    word = 0;
    memcpy(&word, at, length);
    return scramble(hash + word + 1);
}
