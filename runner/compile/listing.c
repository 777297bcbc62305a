#include "runner/compile/listing.h"

#include "base/list.h"
#include "base/utf8.h"
#include "runner/compile/compile.h"
#include "runner/emulator/ptx/demangle.h"

#include <string.h>

#define STATEMENT_LIMIT 20000
#define BLANKS " \t"

/* Steps through PTX a line at a time. */
struct cursor {
    const char *rest;
    unsigned long users_file; /* its number in .file and .loc */
    char *text;               /* the current line, trimmed, with single spaces */
    uint32_t ptx_line;
    uint32_t source_line;
    char *function;       /* the symbol of the last one to be declared */
    bool starts_function; /* the current line declared it */
    bool in_body;
};

static void cursor_free(struct cursor *cursor)
{
    free(cursor->text);
    free(cursor->function);
}

#define AUTO_CURSOR __attribute__((cleanup(cursor_free)))

/* .file 1 "/some/folder/submission.cu" */
static struct cursor cursor_start(const char *ptx)
{
    struct cursor cursor = {.rest = ptx};

    for (const char *at = ptx; (at = strstr(at, "\t.file\t")); at++) {
        AUTO_FREE char *line = xstrndup(at, strcspn(at, "\n"));

        if (strstr(line, "/" SUBMISSION_FILE "\"") || strstr(line, "\"" SUBMISSION_FILE "\""))
            cursor.users_file = strtoul(line + strlen("\t.file\t"), NULL, 10);
    }
    return cursor;
}

char *listing_tidy(const char *line, size_t length)
{
    struct text text = {0};

    for (size_t at = strspn(line, BLANKS); at < length;) {
        size_t word = strcspn(line + at, BLANKS "\n");

        text_format(&text, "%s%.*s", text.length ? " " : "", (int)word, line + at);
        at += word + strspn(line + at + word, BLANKS);
    }
    return text_take(&text);
}

/* "FILE LINE COLUMN". Line 0 marks hoisted code, which stays with the line before. */
static bool take_place(struct cursor *cursor, const char *place)
{
    char *after_file;

    if (strtoul(place, &after_file, 10) != cursor->users_file)
        return false;

    uint32_t line = (uint32_t)strtoul(after_file, NULL, 10);
    cursor->source_line = line ? line : cursor->source_line;
    return true;
}

/* .visible .entry NAME(   or   .func (.param .b32 result) NAME( */
static void take_function(struct cursor *cursor, const char *after_keyword)
{
    const char *name = after_keyword[0] == '(' ? strchr(after_keyword, ')') : after_keyword;

    if (!name)
        return;
    name += strspn(name, ") ");
    free(cursor->function);
    cursor->function = xstrndup(name, strcspn(name, "( "));
    cursor->starts_function = true;
    cursor->source_line = 0;
}

static bool cursor_next(struct cursor *cursor)
{
    const char *line = cursor->rest;
    size_t length = strcspn(line, "\n");

    if (*line == '\0')
        return false;

    cursor->rest += length + (line[length] == '\n');
    cursor->ptx_line++;
    cursor->starts_function = false;
    free(cursor->text);
    cursor->text = listing_tidy(line, length);

    /* nvcc indents all that is inside a function, but for labels. */
    const char *keyword = strstr(cursor->text, ".entry ");
    keyword = keyword ? keyword : strstr(cursor->text, ".func ");
    if (line[0] == '.' && keyword)
        take_function(cursor, strchr(keyword, ' ') + 1);
    if (line[0] == '{' || line[0] == '}')
        cursor->in_body = line[0] == '{' || (cursor->in_body && length > 1);

    const char *inlined = strstr(cursor->text, "inlined_at ");
    if (string_starts_with(cursor->text, ".loc ") &&
        !take_place(cursor, cursor->text + strlen(".loc ")) && inlined)
        take_place(cursor, inlined + strlen("inlined_at "));
    return true;
}

static bool is_worth_showing(const struct cursor *cursor)
{
    return cursor->in_body && cursor->source_line > 0 && cursor->text[0] &&
           !strchr(".{}/", cursor->text[0]);
}

bool listing_is_full(const struct listing *listing)
{
    return listing->statement_count >= STATEMENT_LIMIT;
}

void listing_add(struct listing *listing, const char *symbol, uint32_t line, const char *statement)
{
    struct code *code = &listing->code;

    if (!listing->in_function)
        APPEND(code->functions, code->function_count)->name = xstrdup(demangle_string(symbol).text);
    listing->in_function = true;

    struct code_function *function = &code->functions[code->function_count - 1];
    if (function->run_count == 0 || function->runs[function->run_count - 1].line != line)
        APPEND(function->runs, function->run_count)->line = line;

    struct code_run *run = &function->runs[function->run_count - 1];
    *APPEND(run->statements, run->statement_count) = utf8_printable(statement);
    listing->statement_count++;
}

struct code listing_of_ptx(const char *ptx)
{
    AUTO_CURSOR struct cursor cursor = cursor_start(ptx);
    struct listing listing = {0};

    while (!listing_is_full(&listing) && cursor_next(&cursor)) {
        if (cursor.starts_function)
            listing.in_function = false;
        if (cursor.function && is_worth_showing(&cursor))
            listing_add(&listing, cursor.function, cursor.source_line, cursor.text);
    }
    return listing.code;
}

uint32_t listing_line_of_statement(const char *ptx, uint32_t ptx_line)
{
    AUTO_CURSOR struct cursor cursor = cursor_start(ptx);

    while (cursor.ptx_line < ptx_line && cursor_next(&cursor))
        continue;
    return cursor.source_line;
}

uint32_t listing_line_of_function(const char *ptx, const char *symbol)
{
    AUTO_CURSOR struct cursor cursor = cursor_start(ptx);

    while (cursor_next(&cursor)) {
        bool is_inside = cursor.function && string_equal(cursor.function, symbol);

        if (cursor.source_line > 0 && (is_inside || strstr(cursor.text, symbol)))
            return cursor.source_line;
    }
    return 0;
}
