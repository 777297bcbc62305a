#include "runner/compile/messages.h"

#include "base/memory.h"
#include "runner/compile/compile.h"
#include "runner/compile/listing.h"
#include "runner/emulator/ptx/demangle.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAMES_SHOWN 4

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

/* The wrapper, and all that nvcc makes from it, have names that start so. */
#define GENERATED_PREFIX "entry."

#define AT_END "At end of source"
#define UNDEFINED "undefined reference to `"
#define DUPLICATE "multiple definition of `"

#define HOST_FUNCTION \
    "solve must be a host function that launches your kernels, not device code itself."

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

static const struct {
    const char *prefix;
    const char *name;
} libraries[] = {
    {"cublas", "cuBLAS"},     {"cudnn", "cuDNN"},       {"cufft", "cuFFT"}, {"curand", "cuRAND"},
    {"cusparse", "cuSPARSE"}, {"cusolver", "cuSOLVER"}, {"nvrtc", "NVRTC"}, {"nccl", "NCCL"},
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

/* For a message that stands apart from the output, where a line can only be the user's. */
static void make_plain(struct compiler_message *message)
{
    AUTO_FREE char *plain = plain_words(message->text);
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
        .call_line = line_in(line, CALL_FILE),
        .line = line_in(line, SUBMISSION_FILE),
    };
    if (string_starts_with(line, "ptxas ") && strstr(line, ", line "))
        out->ptx_line = (uint32_t)strtoul(strstr(line, ", line ") + strlen(", line "), NULL, 10);
    snprintf(out->text, sizeof out->text, "%s", text + strlen(": "));
    if (out->line > 0)
        make_plain(out);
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
    return strstr(line, " from " GENERATED_PREFIX) || strstr(line, WRAPPER_PREFIX) ||
           strstr(line, "In function 'void " ENTRY_FUNCTION);
}

static void end_chain(struct text *kept)
{
    if (string_ends_with(text_string(kept), ",\n"))
        kept->data[kept->length - strlen(",\n")] = ':';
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

    make_plain(&message);
    rewriting->has_ended = message.at_end;
    if (message.at_end)
        text_add(&rewriting->kept, AT_END ": error: the file ends before its code does\n");
    else
        text_format(&rewriting->kept, SUBMISSION_FILE ": error: %s%s\n",
                    message.call_line > 0 ? "cannot call solve: " : "", message.text);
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

/* The line of a { that is still open at the end of the file, if nvcc names it; otherwise 0. */
static uint32_t line_of_open_brace(const char *output)
{
    const char *error = strstr(output, AT_END ": error: expected a \"}\"");

    return error ? line_referred_to(error) : 0;
}

static void explain_early_end(const char *output, struct fault *fault)
{
    uint32_t line = line_of_open_brace(output);

    fault_set(fault, FAULT_COMPILE, line, "The file ends before its code does. %s",
              line > 0 ? "Look for a missing } in the block that opens on this line."
                       : "Look for a missing }, ) or ; near the end.");
}

static void explain_signature(const struct signature *signature, const char *objection,
                              uint32_t line, struct fault *fault)
{
    AUTO_FREE char *declaration = signature_format(signature);

    fault_set(fault, FAULT_COMPILE, line, "%s Define it as: %s", objection, declaration);
}

/* nvcc's words for what is wrong with the call, and ours for what is wrong with solve. */
static const struct {
    const char *phrase;
    const char *objection;
} objections[] = {
    {"\" is undefined",
     "The file defines no function solve, which the judge calls in place of main(). One inside a "
     "namespace or a class does not count."},
    {"__global__", HOST_FUNCTION},
    {"__device__", HOST_FUNCTION},
    {"too many arguments", "The file's solve has too few parameters."},
    {"too few arguments", "The file's solve has too many parameters."},
    {"no instance of function template",
     "The file's solve is a template that does not fit the arguments, or whose own arguments "
     "cannot be deduced from them."},
    {"no instance of overloaded", "None of the file's functions named solve fits the arguments."},
    {"more than one instance",
     "More than one of the file's functions named solve fits the arguments."},
    {"apparent call", "The name solve stands for something other than a function."},
};

static char *objection_to_call(const struct compiler_message *error,
                               const struct signature *signature)
{
    static const char before_type[] = "incompatible with parameter of type ";
    const char *type = strstr(error->text, before_type);
    size_t argument = (size_t)error->call_line - FIRST_ARGUMENT_LINE;

    for (size_t i = 0; i < COUNT_OF(objections); i++) {
        if (strstr(error->text, objections[i].phrase))
            return xstrdup(objections[i].objection);
    }
    if (type && argument < signature->count)
        return xformat("Parameter %zu of the file's solve has the type %s, which cannot take %s.",
                       argument + 1, type + strlen(before_type),
                       signature->parameters[argument].name);
    return xstrdup("The file's solve cannot be called as it is declared.");
}

static void explain_call(const struct compiler_message *error, const struct signature *signature,
                         struct fault *fault)
{
    AUTO_FREE char *objection = objection_to_call(error, signature);

    if (strstr(error->text, ENTRY_FUNCTION))
        fault_set(fault, FAULT_COMPILE, error->line,
                  "The judge reserves the name " ENTRY_FUNCTION ". Choose another.");
    else
        explain_signature(signature, objection, error->line, fault);
}

static void explain_undefined(const char *name, uint32_t line, struct fault *fault)
{
    static const char table[] = "vtable for ";
    bool is_table = string_starts_with(name, table);

    fault_set(fault, FAULT_COMPILE, line,
              "%s%.200s is declared and used, but never defined. One file is graded, so it must "
              "hold the definition.",
              is_table ? "A virtual function of " : "", is_table ? name + strlen(table) : name);
}

static const char *library_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (string_starts_with(name, libraries[i].prefix) && !strchr(name, '('))
            return libraries[i].name;
    }
    return NULL;
}

/* gcc words it "NAME: No such file or directory"; under Landlock, "NAME: Permission denied". */
static bool explain_header(const struct compiler_message *error, struct fault *fault)
{
    const char *end = strstr(error->text, ": No such file or directory");

    if (!end)
        end = strstr(error->text, ": Permission denied");
    if (!end)
        return false;

    const char *library = library_of(error->text);
    if (library)
        fault_set(fault, FAULT_UNSUPPORTED, error->line,
                  "The solution includes %.*s, of %s, which this judge lacks. " OWN_KERNELS,
                  (int)(end - error->text), error->text, library);
    else
        fault_set(
            fault, FAULT_COMPILE, error->line,
            "The header %.*s is not available. One file is graded, with only the CUDA toolkit's "
            "and the C++ library's headers: copy into it what you need from your own.",
            (int)(end - error->text), error->text);
    return true;
}

/* The assembler names a line of the PTX, or a function. */
static uint32_t line_from_ptx(const struct compiler_message *error, const char *ptx)
{
    AUTO_FREE char *function = messages_quoted_name(error->text);

    if (error->ptx_line > 0)
        return listing_line_of_statement(ptx, error->ptx_line);
    return function ? listing_line_of_function(ptx, function) : 0;
}

static bool needs_another_architecture(const struct compiler_message *error)
{
    static const char *const phrases[] = {
        "not supported on .target",
        "requires .target",
        "_is_not_supported_before_SM_",
        "not supported for this GPU architecture",

        /* The toolkit's headers declare these only from sm_90 on. */
        "has no member \"cp_async_bulk",
        "has no member \"fence_proxy_async",
        "has no member \"this_cluster",
        "has no member \"cluster_group",
    };

    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (strstr(error->text, phrases[i]))
            return true;
    }
    return false;
}

static void explain_error(const struct compiler_message *error, const char *output,
                          const struct signature *signature, struct fault *fault)
{
    AUTO_FREE char *name = messages_quoted_name(error->text);

    if (error->at_end)
        explain_early_end(output, fault);
    else if (error->call_line > 0)
        explain_call(error, signature, fault);
    else if (needs_another_architecture(error))
        fault_set(fault, FAULT_UNSUPPORTED, error->line, "%s", error->text);
    else if (name && string_starts_with(error->text, "Unresolved extern function"))
        explain_undefined(name, error->line, fault);
    else if (string_starts_with(error->text, "linkage specification") && line_of_open_brace(output))
        fault_set(fault, FAULT_COMPILE, error->line,
                  "The block that opens on line %u is still open here. Look for a missing } in it.",
                  line_of_open_brace(output));
    else if (!explain_header(error, fault))
        fault_set(fault, FAULT_COMPILE, error->line, "%s", error->text);
}

void messages_explain_compile(const char *output, const char *ptx,
                              const struct signature *signature, struct fault *fault)
{
    struct compiler_message first;
    const char *found = find_first_error(output, &first);

    if (!found) {
        bool lacked_memory = strstr(output, "out of memory") || strstr(output, "memory exhausted");

        fault_set(fault, FAULT_COMPILE, 0, "The compiler %s.",
                  lacked_memory ? "ran out of memory" : "failed; its output says more");
        return;
    }

    if (first.line == 0)
        first.line = string_starts_with(found, "ptxas") ? line_from_ptx(&first, ptx)
                                                        : line_referred_to(found);
    make_plain(&first);
    explain_error(&first, output, signature, fault);
}

/* NAME, the caller's to free, from the linker's next "MARKER NAME'". */
static char *next_name(const char **output, const char *marker)
{
    const char *start = strstr(*output, marker);

    if (!start)
        return NULL;

    start += strlen(marker);
    *output = start + strcspn(start, "'\n");
    return xstrndup(start, (size_t)(*output - start));
}

/* A C++ name has its parameters, so it is the user's own. */
static bool is_cuda_call(const char *name)
{
    name += strspn(name, "_");
    return !strchr(name, '(') &&
           (string_starts_with(name, "cuda") ||
            (string_starts_with(name, "cu") && isupper((unsigned char)name[2])));
}

static bool explain_missing_calls(const char *output, struct fault *fault)
{
    AUTO_TEXT struct text names = {0};
    const char *library = NULL;
    size_t count = 0;

    for (char *name; count < NAMES_SHOWN && (name = next_name(&output, UNDEFINED)); free(name)) {
        if (string_ends_with(name, "_v2"))
            name[strlen(name) - strlen("_v2")] = '\0';
        if ((!library_of(name) && !is_cuda_call(name)) || strstr(text_string(&names), name))
            continue;

        library = library ? library : library_of(name);
        text_format(&names, "%s%s", count++ ? ", " : "", name);
    }

    if (library)
        fault_set(fault, FAULT_UNSUPPORTED, 0, "The solution calls %s (%s). " OWN_KERNELS, library,
                  names.data);
    else if (strstr(text_string(&names), "Managed"))
        fault_set(fault, FAULT_UNSUPPORTED, 0,
                  "Managed memory (%s) is not supported. Use cudaMalloc and cudaMemcpy.",
                  names.data);
    else if (count > 0)
        fault_set(fault, FAULT_UNSUPPORTED, 0, "The judge's CUDA runtime does not have %s.",
                  names.data);
    return count > 0;
}

/* The linker's first complaint, without the objects and sections that come before it. */
static void explain_other_link(const char *output, struct fault *fault)
{
    fault_set(fault, FAULT_COMPILE, 0, "The host code does not link.");
    while (*output) {
        AUTO_FREE char *line = take_line(&output);
        const char *place_end = strstr(line, "): ") ? strstr(line, "): ") : strstr(line, ": ");

        if (!place_end || string_ends_with(line, ":") || strstr(line, "warning: "))
            continue;

        AUTO_FREE char *words =
            string_replace(strchr(place_end, ' ') + 1, GENERATED_PREFIX "o", "the file");
        fault_set(fault, FAULT_COMPILE, 0, "The host code does not link: %.600s", words);
        return;
    }
}

void messages_explain_link(const char *output, const struct signature *signature,
                           struct fault *fault)
{
    if (explain_missing_calls(output, fault))
        return;

    AUTO_FREE char *name = next_name(&(const char *){output}, UNDEFINED);
    AUTO_FREE char *duplicate = next_name(&(const char *){output}, DUPLICATE);

    if (name && (string_equal(name, "solve") || string_starts_with(name, "solve(")))
        explain_signature(signature, "The file declares a solve that it never defines.", 0, fault);
    else if (name)
        explain_undefined(name, 0, fault);
    else if (duplicate)
        fault_set(fault, FAULT_COMPILE, 0,
                  "The file defines %.200s, which the CUDA runtime or the C library already does. "
                  "Choose another name.",
                  duplicate);
    else if (strstr(output, "relocation truncated"))
        fault_set(fault, FAULT_MEMORY, 0, "The host code's static arrays are too large.");
    else if (strstr(output, "cannot find -l"))
        fault_set(fault, FAULT_JUDGE, 0, "The host compiler lacks its static libraries: %.300s",
                  output);
    else
        explain_other_link(output, fault);
}
