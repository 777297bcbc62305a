#include "runner/compile/messages.h"

#include "base/memory.h"
#include "runner/compile/compile.h"
#include "runner/compile/listing.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAMES_SHOWN 4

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
        .in_call = string_starts_with(line, CALL_FILE),
    };
    if (string_starts_with(line, SUBMISSION_FILE))
        out->line = (uint32_t)strtoul(line + strlen(SUBMISSION_FILE) + 1, NULL, 10);
    if (string_starts_with(line, "ptxas ") && strstr(line, ", line "))
        out->ptx_line = (uint32_t)strtoul(strstr(line, ", line ") + strlen(", line "), NULL, 10);
    snprintf(out->text, sizeof out->text, "%s", text + strlen(": "));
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

char *messages_for_user(const char *output, const char *file_name)
{
    AUTO_TEXT struct text kept = {0};

    for (char *line; (line = take_line(&output)); free(line)) {
        if (!strstr(line, " from entry.cu:"))
            text_format(&kept, "%s\n", line);
    }

    AUTO_FREE char *one_name =
        string_replace(text_string(&kept), "\"entry.cu\"", "\"" SUBMISSION_FILE "\"");
    return string_replace(one_name, SUBMISSION_FILE, file_name);
}

#define NO_SOLVE "The file defines no function solve, which the judge calls in place of main()."

static const char *objection_to_call(const struct compiler_message *error)
{
    if (strstr(error->text, "\"solve\" is undefined"))
        return NO_SOLVE;
    if (strstr(error->text, "__global__") || strstr(error->text, "__device__"))
        return "solve must be a host function that launches your kernels, not device code itself.";
    return "The judge cannot call solve as the file declares it.";
}

static void explain_signature(const struct signature *signature, const char *objection,
                              struct fault *fault)
{
    AUTO_FREE char *declaration = signature_format(signature);

    fault_set(fault, FAULT_COMPILE, 0, "%s It needs this one: %s", objection, declaration);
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

void messages_explain_compile(const char *output, const char *ptx,
                              const struct signature *signature, struct fault *fault)
{
    struct compiler_message first;
    bool found = find_first_error(output, &first) != NULL;

    if (found && first.line == 0)
        first.line = line_from_ptx(&first, ptx);

    if (!found && (strstr(output, "out of memory") || strstr(output, "memory exhausted")))
        fault_set(fault, FAULT_COMPILE, 0, "The compiler ran out of memory.");
    else if (!found)
        fault_set(fault, FAULT_COMPILE, 0, "The compiler failed; its output says more.");
    else if (first.in_call && !strstr(output, CALL_FILE "(1)"))
        explain_signature(signature, objection_to_call(&first), fault);
    else if (first.in_call || string_starts_with(first.text, "expected a \"}\""))
        fault_set(fault, FAULT_COMPILE, first.line,
                  "The file ends before its code does. Look for a missing } or ; near the end.");
    else if (needs_another_architecture(&first))
        fault_set(fault, FAULT_UNSUPPORTED, first.line, "%s", first.text);
    else if (!explain_header(&first, fault))
        fault_set(fault, FAULT_COMPILE, first.line, "%s", first.text);
}

/* The name in the next "undefined reference to `NAME'", the caller's to free. */
static char *next_undefined(const char **output)
{
    static const char marker[] = "undefined reference to `";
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

    for (char *name; count < NAMES_SHOWN && (name = next_undefined(&output)); free(name)) {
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

void messages_explain_link(const char *output, const struct signature *signature,
                           struct fault *fault)
{
    if (explain_missing_calls(output, fault))
        return;

    const char *rest = output;
    AUTO_FREE char *name = next_undefined(&rest);

    if (name && (string_equal(name, "solve") || string_starts_with(name, "solve(")))
        explain_signature(signature, NO_SOLVE, fault);
    else if (name)
        fault_set(fault, FAULT_COMPILE, 0,
                  "%.200s is declared and used, but never defined. One file is graded, so it must "
                  "hold the definition.",
                  name);
    else if (strstr(output, "relocation truncated"))
        fault_set(fault, FAULT_MEMORY, 0, "The host code's static arrays are too large.");
    else if (strstr(output, "cannot find -l"))
        fault_set(fault, FAULT_JUDGE, 0, "The host compiler lacks its static libraries: %.300s",
                  output);
    else
        fault_set(fault, FAULT_COMPILE, 0, "The host code does not link: %.600s", output);
}
