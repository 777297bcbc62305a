#include "runner/compile/causes.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/compile/entry.h"
#include "runner/compile/listing.h"
#include "runner/compile/messages.h"
#include "runner/compile/outline.h"

#include <ctype.h>
#include <string.h>

#define NAMES_SHOWN 4

#define UNDEFINED "undefined reference to `"
#define DUPLICATE "multiple definition of `"

#define HOST_FUNCTION \
    "solve must be a host function that launches your kernels, not device code itself."

static const struct {
    const char *prefix;
    const char *name;
} libraries[] = {
    {"cublas", "cuBLAS"},     {"cudnn", "cuDNN"},       {"cufft", "cuFFT"}, {"curand", "cuRAND"},
    {"cusparse", "cuSPARSE"}, {"cusolver", "cuSOLVER"}, {"nvrtc", "NVRTC"}, {"nccl", "NCCL"},
};

static void explain_early_end(const char *source, struct fault *fault)
{
    uint32_t line = outline_line_of_open_brace(source);

    fault_set(fault, FAULT_COMPILE, line, "The file ends before its code does. %s",
              line > 0 ? "Look for a missing } in the block that opens on this line."
                       : "Look for a missing }, ) or ; near the end.");
}

/* After a missing }, the compiler's first complaint is about the next function, which is sound. */
static void explain_syntax(const struct failed_build *build, const struct compiler_message *error,
                           struct fault *fault)
{
    uint32_t open_line = outline_line_of_open_brace(build->source);

    if (open_line > 0 && open_line < error->line && strstr(build->output, "expected a \"}\""))
        fault_set(
            fault, FAULT_COMPILE, error->line,
            "%s. The block that opens on line %u is never closed: look for a missing } in it.",
            error->text, open_line);
    else if (error->header[0])
        fault_set(fault, FAULT_COMPILE, error->line, "In the header %s: %s", error->header,
                  error->text);
    else
        fault_set(fault, FAULT_COMPILE, error->line, "%s", error->text);
}

static void explain_signature(const struct failed_build *build, const char *objection,
                              uint32_t line, struct fault *fault)
{
    AUTO_FREE char *declaration = signature_format(build->signature);

    fault_set(fault, FAULT_COMPILE, line > 0 ? line : outline_line_of_name(build->source, "solve"),
              "%s Define it as: %s", objection, declaration);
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
        return xformat("Parameter %zu of the file's solve has the type %s, "
                       "but the judge passes %s%s %s there.",
                       argument + 1, type + strlen(before_type),
                       signature->parameters[argument].type_name,
                       signature->parameters[argument].is_pointer ? "*" : "",
                       signature->parameters[argument].name);
    return xstrdup("The file's solve cannot be called as it is declared.");
}

static void explain_call(const struct failed_build *build, const struct compiler_message *error,
                         struct fault *fault)
{
    AUTO_FREE char *objection = objection_to_call(error, build->signature);

    if (strstr(error->text, ENTRY_FUNCTION))
        fault_set(fault, FAULT_COMPILE, error->line,
                  "The judge reserves the name " ENTRY_FUNCTION ". Choose another.");
    else
        explain_signature(build, objection, error->line, fault);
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

static void explain_error(const struct failed_build *build, const struct compiler_message *error,
                          struct fault *fault)
{
    AUTO_FREE char *name = messages_quoted_name(error->text);

    if (error->at_end)
        explain_early_end(build->source, fault);
    else if (error->call_line > 0)
        explain_call(build, error, fault);
    else if (needs_another_architecture(error))
        fault_set(fault, FAULT_UNSUPPORTED, error->line, "%s", error->text);
    else if (name && string_starts_with(error->text, "Unresolved extern function"))
        explain_undefined(name, error->line, fault);
    else if (!explain_header(error, fault))
        explain_syntax(build, error, fault);
}

void causes_explain_compile(const struct failed_build *build, const char *ptx, struct fault *fault)
{
    struct compiler_message first;

    if (!messages_first_error(build->output, &first)) {
        bool lacked_memory =
            strstr(build->output, "out of memory") || strstr(build->output, "memory exhausted");

        fault_set(fault, FAULT_COMPILE, 0, "The compiler %s.",
                  lacked_memory ? "ran out of memory" : "failed; its output says more");
        return;
    }

    if (first.from_ptxas)
        first.line = line_from_ptx(&first, ptx);
    messages_make_plain(&first);
    explain_error(build, &first, fault);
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
        AUTO_FREE char *line = xstrndup(output, strcspn(output, "\n"));
        const char *place_end = strstr(line, "): ") ? strstr(line, "): ") : strstr(line, ": ");

        output += strlen(line) + (output[strlen(line)] == '\n');
        if (!place_end || string_ends_with(line, ":") || strstr(line, "warning: "))
            continue;

        AUTO_FREE char *words =
            string_replace(strchr(place_end, ' ') + 1, GENERATED_PREFIX "o", "the file");
        fault_set(fault, FAULT_COMPILE, 0, "The host code does not link: %.600s", words);
        return;
    }
}

/* Where the source first has the last word of a name such as "tools::sum(float*)". */
static uint32_t line_of_symbol(const char *source, const char *symbol)
{
    AUTO_FREE char *qualified = xstrndup(symbol, strcspn(symbol, "(<["));
    const char *name = qualified + strlen(qualified);

    while (name > qualified && !strchr(": ", name[-1]))
        name--;
    return outline_line_of_name(source, name);
}

void causes_explain_link(const struct failed_build *build, struct fault *fault)
{
    const char *output = build->output;

    if (explain_missing_calls(output, fault))
        return;

    AUTO_FREE char *name = next_name(&(const char *){output}, UNDEFINED);
    AUTO_FREE char *duplicate = next_name(&(const char *){output}, DUPLICATE);

    if (name && (string_equal(name, "solve") || string_starts_with(name, "solve(")))
        explain_signature(build, "The file declares a solve that it never defines.", 0, fault);
    else if (name)
        explain_undefined(name, line_of_symbol(build->source, name), fault);
    else if (duplicate)
        fault_set(fault, FAULT_COMPILE, line_of_symbol(build->source, duplicate),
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
