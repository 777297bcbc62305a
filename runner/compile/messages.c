#include "runner/compile/messages.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/compile/entry.h"
#include "runner/emulator/ptx/demangle.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

#define AT_END "At end of source"

/* nvcc:  submission.cu(7): error: identifier "x" is undefined
 *        submission.cu(3): warning #177-D: variable "y" was declared but never referenced
 * gcc:   submission.cu:1:10: fatal error: torch/extension.h: No such file or directory
 * ptxas: ptxas error   : Entry function '_Z1kv' uses too much shared data
 *        ptxas entry.ptx, line 30; error   : Unknown symbol 'x'
 * as:    x.s:5: Error: file not found: secret */
static const struct {
    const char *marker;
    bool is_error;
} severities[] = {
    {": error", true},     {": fatal error", true},  {": catastrophic error", true},
    {"; error", true},     {"; fatal", true},        {"ptxas error", true},
    {"ptxas fatal", true}, {": Error", true},        {": Fatal error", true},
    {": warning", false},  {"ptxas warning", false},
};

static void add_plain_name(struct text *text, const char *name)
{
    static const char stub[] = "__device_stub_";

    if (string_starts_with(name, stub))
        name += strlen(stub);

    /* The K marks a const member function. */
    AUTO_FREE char *unqualified = string_replace(name, "_ZNK", "_ZN");

    if (string_starts_with(name, "_GLOBAL__N_") || string_starts_with(name, "_INTERNAL_"))
        text_add(text, "{anonymous}");
    else if (!string_starts_with(name, "_Z") || !strpbrk(name, "123456789"))
        text_add(text, name);
    else if (islower((unsigned char)name[strlen("_Z")]))
        text_add(text, "operator");
    else
        text_add(text, demangle_string(unqualified).text);
}

/* The words with names as the user wrote them, the caller's to free. */
static char *plain_words(const char *words)
{
    AUTO_TEXT struct text plain = {0};

    while (*words) {
        size_t length = strspn(words, NAME_CHARACTERS);
        AUTO_FREE char *word = xstrndup(words, length ? length : 1);

        add_plain_name(&plain, word);
        words += strlen(word);
    }
    return string_replace(text_string(&plain), "(\"" ENTRY_FUNCTION "\")", "");
}

void messages_make_plain(struct compiler_message *message)
{
    AUTO_FREE char *plain = plain_words(message->text);

    /* Apart from the output, a line can only be the user's. */
    AUTO_FREE char *unnamed = string_replace(plain, " of " SUBMISSION_FILE, "");

    snprintf(message->text, sizeof message->text, "%s", unnamed);
}

/* N, if the line starts with "FILE(N)" or "FILE:N"; otherwise 0. */
static uint32_t line_in(const char *line, const char *file)
{
    if (!string_starts_with(line, file) || line[strlen(file)] == '\0')
        return 0;
    return (uint32_t)strtoul(line + strlen(file) + 1, NULL, 10);
}

/* From "/PATH/NAME(N)" or "/PATH/NAME:N". */
static void name_header(const char *line, struct compiler_message *message)
{
    AUTO_FREE char *path = xstrndup(line, strcspn(line, "(:"));

    snprintf(message->header, sizeof message->header, "%s", strrchr(path, '/') + 1);
}

static bool parse_line(const char *line, struct compiler_message *out)
{
    const char *first = NULL;
    size_t severity = 0;

    /* Indented lines quote the source, which may hold anything. */
    for (size_t i = 0; i < COUNT_OF(severities) && !isspace((unsigned char)line[0]); i++) {
        const char *found = strstr(line, severities[i].marker);

        if (found && (!first || found < first)) {
            first = found;
            severity = i;
        }
    }

    const char *text = first ? strstr(first + strlen(severities[severity].marker), ": ") : NULL;
    if (!text)
        return false;

    *out = (struct compiler_message){
        .is_error = severities[severity].is_error,
        .at_end = string_starts_with(line, END_FILE) || string_starts_with(line, AT_END),
        .from_ptxas = string_starts_with(line, "ptxas"),
        .call_line = line_in(line, CALL_FILE),
        .line = line_in(line, SUBMISSION_FILE),
    };
    if (out->from_ptxas && strstr(line, ", line "))
        out->ptx_line = (uint32_t)strtoul(strstr(line, ", line ") + strlen(", line "), NULL, 10);
    if (line[0] == '/')
        name_header(line, out);
    snprintf(out->text, sizeof out->text, "%s", text + strlen(": "));
    if (out->line > 0)
        messages_make_plain(out);
    return true;
}

/* The next line, the caller's to free, or NULL at the end. */
static char *take_line(const char **text)
{
    size_t length = strcspn(*text, "\n");

    if (**text == '\0')
        return NULL;

    char *line = xstrndup(*text, length);
    *text += length + ((*text)[length] == '\n');
    return line;
}

bool messages_next(const char **output, struct compiler_message *out)
{
    for (;;) {
        AUTO_FREE char *line = take_line(output);

        if (!line || parse_line(line, out))
            return line != NULL;
    }
}

/* Reads the first error, and returns the start of its line; NULL if there is none. */
static const char *find_first_error(const char *output, struct compiler_message *error)
{
    for (const char *rest = output; *rest;) {
        const char *start = rest;
        AUTO_FREE char *line = take_line(&rest);

        if (parse_line(line, error) && error->is_error)
            return start;
    }
    return NULL;
}

char *messages_quoted_name(const char *text)
{
    const char *start = strchr(text, '\'');
    const char *end = start ? strchr(start + 1, '\'') : NULL;

    return end ? xstrndup(start + 1, (size_t)(end - start - 1)) : NULL;
}

char *messages_shorten(const char *output, size_t limit)
{
    struct compiler_message error;
    const char *first_error = strlen(output) > limit ? find_first_error(output, &error) : NULL;
    const char *start =
        first_error && (size_t)(first_error - output) > limit / 2 ? first_error : output;

    return xformat("%s%.*s%s", start > output ? "[earlier warnings are left out]\n" : "",
                   (int)limit, start,
                   strlen(start) > limit ? "\n[later messages are left out]\n" : "");
}

/* The output as it is rewritten for the user, a line at a time. */
struct rewriting {
    struct text kept;
    bool in_generated; /* the message being read is about generated code, which it quotes */
    bool in_dropped;   /* it is left out, and so are its notes */
    bool has_ended;    /* the file ended too soon, so the wrapper's errors mean nothing */
};

static bool is_generated(const char *place)
{
    return string_starts_with(place, WRAPPER_PREFIX) || string_starts_with(place, GENERATED_PREFIX);
}

/* The last link of "In file included from ..." or "inlined from ..." is often generated code. */
static bool leads_to_generated(const char *line)
{
    return strstr(line, " from " GENERATED_PREFIX) || strstr(line, " " CALL_PREFIX) ||
           strstr(line, " " END_FILE) || strstr(line, "In function 'void " ENTRY_FUNCTION);
}

static void end_chain(struct text *kept)
{
    if (kept->data && string_ends_with(kept->data, ",\n"))
        kept->data[kept->length - strlen(",\n")] = ':';
}

/* "solve", "the checker" or "the generator", from a place in its generated call. */
static struct label routine_called(const char *place)
{
    const char *name = place + strlen(CALL_PREFIX);
    struct label label;

    snprintf(label.text, sizeof label.text, "%s%.*s",
             string_starts_with(place, CALL_FILE) ? "" : "the ", (int)strcspn(name, "(:"), name);
    return label;
}

/* Only an error is kept, without its place. */
static void rewrite_generated(struct rewriting *rewriting, const char *line)
{
    struct compiler_message message;
    bool is_message = parse_line(line, &message);

    rewriting->in_generated = true;
    rewriting->in_dropped = is_message && (!message.is_error || rewriting->has_ended);
    if (!is_message || rewriting->in_dropped)
        return;

    messages_make_plain(&message);
    rewriting->has_ended = message.at_end;
    if (message.at_end)
        text_add(&rewriting->kept, AT_END ": error: the file ends before its code does\n");
    else if (string_starts_with(line, CALL_PREFIX))
        text_format(&rewriting->kept, SUBMISSION_FILE ": error: cannot call %s: %s\n",
                    routine_called(line).text, message.text);
    else
        text_format(&rewriting->kept, SUBMISSION_FILE ": error: %s\n", message.text);
}

/* nvcc's count includes errors that are left out, and its remark offers a flag that no one can
 * give. */
static bool is_summary(const char *line)
{
    return strstr(line, " detected in the compilation of ") || string_starts_with(line, "Remark: ");
}

/* ptxas entry.ptx, line 30; error   : Unknown symbol 'x' */
static void rewrite_heading(struct rewriting *rewriting, const char *line)
{
    bool names_ptx = string_starts_with(line, "ptxas " GENERATED_PREFIX) && strchr(line, ';');
    AUTO_FREE char *plain = plain_words(names_ptx ? strchr(line, ';') + 1 : line);

    rewriting->in_generated = false;
    rewriting->in_dropped = (rewriting->in_dropped && strstr(line, ": note")) || is_summary(line);
    if (!rewriting->in_dropped)
        text_format(&rewriting->kept, "%s%s\n", names_ptx ? "ptxas" : "", plain);
}

/* An indented line quotes source, or goes on with a message. */
static void rewrite_detail(struct rewriting *rewriting, const char *line)
{
    bool quotes_generated = rewriting->in_generated && line[0] && !strstr(line, SUBMISSION_FILE) &&
                            !strstr(line, "argument types are");

    if (!rewriting->in_dropped && !quotes_generated)
        text_format(&rewriting->kept, "%s\n", line);
}

char *messages_for_user(const char *output, const char *file_name)
{
    struct rewriting rewriting = {0};

    for (char *line; (line = take_line(&output)); free(line)) {
        if (is_generated(line))
            rewrite_generated(&rewriting, line);
        else if (leads_to_generated(line))
            end_chain(&rewriting.kept);
        else if (line[0] && !isspace((unsigned char)line[0]))
            rewrite_heading(&rewriting, line);
        else
            rewrite_detail(&rewriting, line);
    }

    AUTO_FREE char *kept = text_take(&rewriting.kept);
    return string_replace(kept, SUBMISSION_FILE, file_name);
}

/* N from "at line N of submission.cu", or from a note on that line; otherwise 0. */
static uint32_t line_mentioned(const char *line)
{
    const char *end = strstr(line, " of " SUBMISSION_FILE);
    const char *start = end;

    if (!end)
        return strstr(line, ": note") ? line_in(line, SUBMISSION_FILE) : 0;

    while (start > line && isdigit((unsigned char)start[-1]))
        start--;
    return (uint32_t)strtoul(start, NULL, 10);
}

/* The first line of the user's that an error elsewhere refers to, in itself or in its notes. */
static uint32_t line_referred_to(const char *error)
{
    struct compiler_message next;

    for (const char *rest = error; *rest;) {
        bool is_first = rest == error;
        AUTO_FREE char *line = take_line(&rest);

        if (!is_first && parse_line(line, &next))
            break;
        if (line_mentioned(line) > 0)
            return line_mentioned(line);
    }
    return 0;
}

bool messages_first_error(const char *output, struct compiler_message *out)
{
    const char *found = find_first_error(output, out);

    if (found && out->line == 0 && !out->from_ptxas)
        out->line = line_referred_to(found);
    return found != NULL;
}
