#include "runner/compile/compile.h"

#include "base/file.h"
#include "base/memory.h"
#include "runner/compile/causes.h"
#include "runner/compile/messages.h"
#include "runner/compile/passes.h"

#include <string.h>

#define OUTPUT_SHOWN (32 * KIB)
#define OUTPUT_ALLOWED (16 * MIB)
#define PRODUCT_LIMIT (64 * MIB)

/* Static, so that the guest never needs to open a file. With main wrapped, the submission's own is
 * unused, and goes with all that only it calls. No symbol is kept, but the line tables are. */
#define LINK_FLAGS                                                  \
    "-static", "-Wl,--gc-sections,--retain-symbols-file=/dev/null", \
        "-Wl,--wrap=main,--wrap=abort,--wrap=malloc,--wrap=calloc,--wrap=realloc"

/* build.sh's exit status when only the link failed. */
#define LINK_FAILED 2

#define COMPILE_FAILED "The judge could not compile"

struct build {
    const struct compiler *compiler;
    const char *source;
    const struct signature *signature;
    char *call;  /* the file that includes the source and calls solve */
    char *entry; /* in the cache */
    struct scratch scratch;
    struct capture output;
    struct sandbox *sandbox; /* while the compiler runs */
    struct fault failure;    /* to start it */
};

static bool write_text(const struct build *build, const char *name, const char *text,
                       struct error *err)
{
    return scratch_write(&build->scratch, name, text, strlen(text), err);
}

static bool lay_out(struct build *build, struct error *err)
{
    AUTO_FREE char *header = signature_includes(build->signature);

    return scratch_create(build->compiler->cache, &build->scratch, err) &&
           write_text(build, SUBMISSION_FILE, build->source, err) &&
           write_text(build, "entry.cu", build->call, err) &&
           write_text(build, "include/solve.h", header, err) &&
           capture_open(&build->output, OUTPUT_ALLOWED, OUTPUT_ALLOWED, err);
}

static void explain_compile(const struct build *build, struct fault *fault)
{
    AUTO_FREE char *path = xformat("%s/entry.ptx", build->scratch.path);
    AUTO_TEXT struct text ptx = {0};
    struct error ignored;

    /* There is PTX only if the failure was its assembler's. */
    file_read_untrusted(path, PRODUCT_LIMIT, &ptx, &ignored);
    causes_explain_compile(
        &(struct failed_build){build->source, build->signature, text_string(&build->output.text)},
        text_string(&ptx), fault);
    if (fault->kind == FAULT_UNSUPPORTED && !string_ends_with(fault->message, OWN_KERNELS))
        fault_set(fault, fault->kind, fault->line,
                  "%s. That needs another kind of GPU than %s (%s).", fault->message,
                  build->compiler->device.kind == DEVICE_CPU ? "the one that the emulator models"
                                                             : "this one",
                  build->compiler->device.architecture);
}

static void explain_link(const struct build *build, struct fault *fault)
{
    AUTO_FREE char *path = xformat("%s/link.log", build->scratch.path);
    AUTO_TEXT struct text output = {0};
    struct error ignored;

    file_read_untrusted(path, OUTPUT_ALLOWED, &output, &ignored);
    causes_explain_link(
        &(struct failed_build){build->source, build->signature, text_string(&output)}, fault);
}

/* The time limit starts here: until now the compiler may have stalled on output that no one read,
 * and its limit on processor time has bounded it. */
static bool await_compiler(struct build *build, struct fault *fault)
{
    struct sandbox *sandbox = build->sandbox;
    struct sandbox_outcome outcome;
    struct error err;

    build->sandbox = NULL;
    if (!sandbox_await(sandbox, COMPILE_SECONDS, &build->output, &outcome, &err))
        return fail_judge(fault, COMPILE_FAILED, &err);

    if (outcome.timed_out)
        return fail_fault(fault, FAULT_COMPILE,
                          "Compiling took more than %d s. Look for runaway templates, macros or "
                          "unrolling.",
                          COMPILE_SECONDS);
    if (outcome.exit.out_of_memory)
        return fail_fault(fault, FAULT_COMPILE,
                          "The compiler ran out of memory. Look for runaway templates, macros or "
                          "unrolling.");
    if (outcome.exit.status == 0 && !outcome.flooded)
        return true;
    if (scratch_is_full(&build->scratch))
        return fail_fault(fault, FAULT_JUDGE, "The judge's disk is full.");

    if (outcome.exit.status == LINK_FAILED)
        explain_link(build, fault);
    else
        explain_compile(build, fault);
    return false;
}

static bool store(const struct build *build, struct fault *fault)
{
    const char *names[] = {"guest",  "guest",  "entry.cubin", "cubin",   "entry.ptx", "ptx",
                           "output", "output", "streams",     "streams", NULL};
    AUTO_FREE char *output = messages_shorten(text_string(&build->output.text), OUTPUT_SHOWN);
    struct error err;

    if (write_text(build, "output", output, &err) &&
        cache_store(build->compiler->cache, build->entry, &build->scratch, names, &err))
        return true;

    if (strstr(err.message, "larger than the limit"))
        return fail_fault(fault, FAULT_MEMORY,
                          "The compiled program is larger than %s. Look for a very large array "
                          "that has an initialiser.",
                          bytes_label(PRODUCT_LIMIT).text);
    return fail_judge(fault, COMPILE_FAILED, &err);
}

static bool load(const char *entry, struct executable *out, struct fault *fault)
{
    AUTO_TEXT struct text mentions = {0};
    struct error err;

    out->may_create_streams = !cache_read(entry, "streams", KIB, &mentions, &err) ||
                              !string_equal(text_string(&mentions), "0\n");
    out->guest = xformat("%s/guest", entry);
    if (cache_read(entry, "cubin", PRODUCT_LIMIT, &out->cubin, &err) &&
        cache_read(entry, "ptx", PRODUCT_LIMIT, &out->ptx, &err) &&
        cache_read(entry, "output", 2 * OUTPUT_SHOWN, &out->output, &err))
        return true;

    /* So that the next try builds it afresh. */
    directory_remove(entry);
    return fail_judge(fault, COMPILE_FAILED, &err);
}

bool compiler_prepare(struct compiler *compiler, struct error *err)
{
    return support_ensure(&compiler->support, compiler->toolkit, compiler->cache, &compiler->device,
                          err);
}

/* Starts the compiler, in a fresh folder. */
static void start(struct build *build, const char *passes_script)
{
    const struct compiler *compiler = build->compiler;
    const char *support = compiler->support.folder;
    AUTO_FREE char *script = xformat("%s/" BUILD_SCRIPT, support);
    AUTO_FREE char *passes = xformat("%s/%s", support, passes_script);
    AUTO_FREE char *runtime = xformat("%s/" RUNTIME_OBJECT, support);
    const char *command[] = {
        "/bin/sh", script,    passes, compiler->toolkit->host_compiler, LINK_FLAGS, "-o", "guest",
        runtime,   "entry.o", NULL,
    };
    struct error err;

    capture_close(&build->output);
    scratch_remove(&build->scratch);
    if (!lay_out(build, &err) ||
        !toolkit_start(compiler->toolkit, &(struct tool_run){command, build->scratch.path, support},
                       &build->output, &build->sandbox, &err))
        fail_judge(&build->failure, COMPILE_FAILED, &err);
}

static const char *usual_passes(const char *source)
{
    return strstr(source, LAMBDA_MACRO) ? LAMBDA_PASSES_SCRIPT : PASSES_SCRIPT;
}

struct build *compile_start(const struct compiler *compiler, const char *source,
                            const struct signature *signature, const struct routines *routines)
{
    struct build *build = xcalloc(1, sizeof *build);

    *build = (struct build){compiler, source, signature, entry_generate(signature, routines)};

    /* The support folder's name stands for the tools and the compiler's flags. */
    build->entry =
        cache_entry(compiler->cache, (const char *const[]){compiler->support.folder, LINK_FLAGS,
                                                           build->call, source, NULL});
    if (!cache_has(build->entry))
        start(build, usual_passes(source));
    return build;
}

static bool await_success(struct build *build, struct fault *fault)
{
    *fault = build->failure;
    return fault->kind == FAULT_NONE && await_compiler(build, fault);
}

/* The disk may have been full for only a moment. A source can print those words too, so they earn
 * a second try and no more. */
static bool may_have_lacked_room(const struct build *build, const struct fault *fault)
{
    static const char words[] = "No space left on device";

    return fault->kind == FAULT_JUDGE || strstr(text_string(&build->output.text), words) ||
           strstr(fault->message, words);
}

static bool complete(struct build *build, struct executable *out, struct fault *fault)
{
    if (!build->sandbox && build->failure.kind == FAULT_NONE)
        return load(build->entry, out, fault);

    bool built = await_success(build, fault);
    if (!built && may_have_lacked_room(build, fault)) {
        start(build, usual_passes(build->source));
        built = await_success(build, fault);
    }
    if (!built && strstr(text_string(&build->output.text), LAMBDA_FLAG)) {
        start(build, LAMBDA_PASSES_SCRIPT);
        built = await_success(build, fault);
    }
    if (built && store(build, fault))
        return load(build->entry, out, fault);

    AUTO_FREE char *output = messages_shorten(text_string(&build->output.text), OUTPUT_SHOWN);
    text_add(&out->output, output);
    return false;
}

bool compile_finish(struct build **build, struct executable *out, struct fault *fault)
{
    bool built = complete(*build, out, fault);

    compile_abandon(build);
    return built;
}

void compile_abandon(struct build **build)
{
    if (!*build)
        return;

    sandbox_finish((*build)->sandbox);
    capture_close(&(*build)->output);
    scratch_remove(&(*build)->scratch);
    free((*build)->call);
    free((*build)->entry);
    free(*build);
    *build = NULL;
}

void executable_free(struct executable *program)
{
    free(program->guest);
    text_free(&program->cubin);
    text_free(&program->ptx);
    text_free(&program->output);
    program->guest = NULL;
}
