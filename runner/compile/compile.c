#include "runner/compile/compile.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "runner/compile/messages.h"

#include <string.h>

#define OUTPUT_SHOWN (32 * KIB)
#define OUTPUT_ALLOWED (16 * MIB)
#define PRODUCT_LIMIT (64 * MIB)

/* One try at compiling. */
struct build {
    const struct compiler *compiler;
    const struct signature *signature;
    struct scratch scratch;
    struct capture output;
    double deadline;
};

struct commands {
    const char *const *compile;
    const char *const *link;
};

static bool fail_judge(const struct error *err, struct fault *fault)
{
    return fail_fault(fault, FAULT_JUDGE, "The judge could not compile: %s.", err->message);
}

/* The call sees the user's own declaration, so a missing extern "C" or const, or another integer
 * type, just works. Pointers are passed without const, which suits either. */
static char *generate_entry(const struct signature *signature)
{
    struct text text = {0};
    AUTO_FREE char *includes = signature_includes(signature);

    text_format(&text,
                "#include \"" SUBMISSION_FILE "\"\n"
                "%s"
                "#line 1 \"" CALL_FILE "\"\n"
                "extern \"C\" void judge_call_solve(void **judge_arguments) {\n"
                "    solve(",
                includes);

    for (size_t i = 0; i < signature->count; i++) {
        const struct parameter *parameter = &signature->parameters[i];

        if (parameter->is_pointer)
            text_format(&text, "%s(%s *)judge_arguments[%zu]", i ? ", " : "", parameter->type_name,
                        i);
        else
            text_format(&text, "%s*(%s *)&judge_arguments[%zu]", i ? ", " : "",
                        parameter->type_name, i);
    }
    text_add(&text, ");\n}\n");
    return text_take(&text);
}

static bool write_text(const struct build *build, const char *name, const char *text,
                       struct error *err)
{
    return scratch_write(&build->scratch, name, text, strlen(text), err);
}

static bool lay_out(struct build *build, const char *source, const char *entry, struct error *err)
{
    AUTO_FREE char *header = signature_includes(build->signature);

    return scratch_create(build->compiler->cache, &build->scratch, err) &&
           write_text(build, SUBMISSION_FILE, source, err) &&
           write_text(build, "entry.cu", entry, err) &&
           write_text(build, "include/solve.h", header, err) &&
           capture_open(&build->output, OUTPUT_ALLOWED, OUTPUT_ALLOWED, err);
}

/* False with no fault set means that the tool refused the source, and its output says why. */
static bool run_tool(struct build *build, const char *const *arguments, struct capture *output,
                     struct fault *fault)
{
    const struct compiler *compiler = build->compiler;
    struct tool_run run = {arguments, build->scratch.path, compiler->support.folder,
                           build->deadline};
    struct sandbox_outcome outcome;
    struct error err;

    if (!toolkit_run(compiler->toolkit, &run, output, &outcome, &err))
        return fail_judge(&err, fault);

    if (outcome.timed_out)
        return fail_fault(fault, FAULT_COMPILE,
                          "Compiling took more than %d s. Look for runaway templates, macros or "
                          "unrolling.",
                          COMPILE_SECONDS);
    if (outcome.exit.out_of_memory)
        return fail_fault(fault, FAULT_COMPILE,
                          "The compiler ran out of memory. Look for runaway templates, macros or "
                          "unrolling.");
    if (outcome.exit.status != 0 && scratch_is_full(&build->scratch))
        return fail_fault(fault, FAULT_JUDGE, "The judge's disk is full.");
    return outcome.exit.status == 0 && !outcome.flooded;
}

static void explain_compile(const struct build *build, struct fault *fault)
{
    AUTO_FREE char *path = xformat("%s/entry.ptx", build->scratch.path);
    AUTO_TEXT struct text ptx = {0};
    struct error ignored;

    /* There is PTX only if the failure was its assembler's. */
    file_read_untrusted(path, PRODUCT_LIMIT, &ptx, &ignored);
    messages_explain_compile(text_string(&build->output.text), text_string(&ptx), build->signature,
                             fault);
    if (fault->kind == FAULT_UNSUPPORTED)
        fault_set(fault, fault->kind, fault->line,
                  "%s. That needs another kind of GPU than %s (%s).", fault->message,
                  build->compiler->device.kind == DEVICE_CPU ? "the one that the emulator models"
                                                             : "this one",
                  build->compiler->device.architecture);
}

static bool compile_and_link(struct build *build, const struct commands *commands,
                             struct fault *fault)
{
    AUTO_CAPTURE struct capture link_output = {0};
    struct error err;

    if (!run_tool(build, commands->compile, &build->output, fault)) {
        if (fault->kind == FAULT_NONE)
            explain_compile(build, fault);
        return false;
    }

    if (!capture_open(&link_output, OUTPUT_ALLOWED, OUTPUT_ALLOWED, &err))
        return fail_judge(&err, fault);
    if (!run_tool(build, commands->link, &link_output, fault)) {
        if (fault->kind == FAULT_NONE)
            messages_explain_link(text_string(&link_output.text), build->signature, fault);
        return false;
    }
    return true;
}

static bool store(const struct build *build, const char *entry, struct fault *fault)
{
    const char *module = build->compiler->device.kind == DEVICE_GPU ? "entry.cubin" : "entry.ptx";
    const char *names[] = {"guest", "guest",  module,   "module", "entry.ptx",
                           "ptx",   "output", "output", NULL};
    AUTO_FREE char *output = messages_shorten(text_string(&build->output.text), OUTPUT_SHOWN);
    struct error err;

    if (write_text(build, "output", output, &err) &&
        cache_store(build->compiler->cache, entry, &build->scratch, names, &err))
        return true;

    if (strstr(err.message, "larger than the limit"))
        return fail_fault(fault, FAULT_MEMORY,
                          "The compiled program is larger than %s. Look for a very large array "
                          "that has an initialiser.",
                          bytes_label(PRODUCT_LIMIT).text);
    return fail_judge(&err, fault);
}

static bool load(const char *entry, struct executable *out, struct fault *fault)
{
    AUTO_FREE char *module = xformat("%s/module", entry);
    AUTO_FREE char *ptx = xformat("%s/ptx", entry);
    AUTO_FREE char *output = xformat("%s/output", entry);
    struct error err;

    text_free(&out->output);
    out->guest = xformat("%s/guest", entry);
    if (file_read(module, PRODUCT_LIMIT, &out->module, &err) &&
        file_read(ptx, PRODUCT_LIMIT, &out->ptx, &err) &&
        file_read(output, 2 * OUTPUT_SHOWN, &out->output, &err))
        return true;

    /* So that the next try builds it afresh. */
    directory_remove(entry);
    return fail_judge(&err, fault);
}

static char *join_words(const char *const *words)
{
    size_t count = 0;

    while (words[count])
        count++;
    return string_join(words, count, "\n");
}

static bool find_or_build(const struct compiler *compiler, const char *source,
                          const struct signature *signature, const struct commands *commands,
                          struct executable *out, struct fault *fault)
{
    AUTO_FREE char *call = generate_entry(signature);
    AUTO_FREE char *compile_flags = join_words(commands->compile);
    AUTO_FREE char *link_flags = join_words(commands->link); /* names the support folder */
    AUTO_FREE char *entry = cache_entry(
        compiler->cache, (const char *const[]){compile_flags, link_flags, call, source, NULL});

    if (cache_has(entry))
        return load(entry, out, fault);

    struct build build = {compiler, signature, .deadline = clock_seconds() + COMPILE_SECONDS};
    struct error err;
    bool built = (lay_out(&build, source, call, &err) || fail_judge(&err, fault)) &&
                 compile_and_link(&build, commands, fault) && store(&build, entry, fault);

    AUTO_FREE char *output = messages_shorten(text_string(&build.output.text), OUTPUT_SHOWN);
    text_add(&out->output, output);
    capture_close(&build.output);
    scratch_remove(&build.scratch);
    return built && load(entry, out, fault);
}

bool compiler_prepare(struct compiler *compiler, struct error *err)
{
    return support_ensure(&compiler->support, compiler->toolkit, compiler->cache, &compiler->device,
                          err);
}

bool compile_program(const struct compiler *compiler, const char *source,
                     const struct signature *signature, struct executable *out, struct fault *fault)
{
    const char *target = compiler->device.architecture + strlen("sm_");
    AUTO_FREE char *gencode = xformat("-gencode=arch=compute_%s,code=sm_%s", target, target);
    AUTO_FREE char *runtime = xformat("%s/" RUNTIME_OBJECT, compiler->support.folder);

    const char *compile[] = {
        compiler->toolkit->nvcc,
        gencode,
        "-O3",
        "-std=c++17",
        "-lineinfo",
        "--expt-relaxed-constexpr",
        "--extended-lambda",
        "-DCCCL_DISABLE_NVTX", /* Thrust and CUB would call dlopen */
        "-DNVTX_DISABLE",
        "-Iinclude",
        "-Xcompiler=-ffunction-sections,-fdata-sections,-fno-strict-aliasing",
        "-Xptxas=--warn-on-spills",
        "--keep",
        "-c",
        "entry.cu",
        NULL,
    };

    /* Static, so that the guest never needs to open a file. With main wrapped, the submission's own
     * is unused, and goes with all that only it calls. */
    const char *link[] = {
        compiler->toolkit->host_compiler,
        "-static",
        "-Wl,--gc-sections,--strip-all",
        "-Wl,--wrap=main,--wrap=abort,--wrap=malloc,--wrap=calloc,--wrap=realloc",
        "-o",
        "guest",
        runtime,
        "entry.o",
        NULL,
    };

    *fault = (struct fault){0};
    return find_or_build(compiler, source, signature, &(struct commands){compile, link}, out,
                         fault);
}

void executable_free(struct executable *program)
{
    free(program->guest);
    text_free(&program->module);
    text_free(&program->ptx);
    text_free(&program->output);
    program->guest = NULL;
}
