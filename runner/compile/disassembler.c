#include "runner/compile/disassembler.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "runner/compile/sass.h"

#include <string.h>

#define CUBIN_FILE "kernels.cubin"
#define CUBIN_LIMIT (4 * MIB)
#define OUTPUT_LIMIT (16 * MIB)
#define DISASSEMBLY_SECONDS 30
#define QUOTED_BYTES 200

char *disassembler_find(const struct toolkit *toolkit)
{
    const char *chosen = getenv("JUDGE_NVDISASM");
    if (chosen && *chosen)
        return realpath(chosen, NULL);

    AUTO_FREE char *bin = path_parent(toolkit->nvcc);
    AUTO_FREE char *data = path_user_folder(FOLDER_DATA);
    AUTO_FREE char *beside_nvcc = xformat("%s/nvdisasm", bin);
    AUTO_FREE char *on_path = path_find_program("nvdisasm");
    AUTO_FREE char *installed_by_dev = xformat("%s/nvdisasm/bin/nvdisasm", data);
    const char *candidates[] = {beside_nvcc, on_path, installed_by_dev};

    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] && file_exists(candidates[i]))
            return realpath(candidates[i], NULL);
    }
    return NULL;
}

/* Output beyond the limit is no failure: its start is still worth showing. */
static bool check_outcome(const struct sandbox_outcome *outcome, const char *output,
                          struct error *err)
{
    if (outcome->timed_out)
        return fail_system(err, "nvdisasm took more than %d s", DISASSEMBLY_SECONDS);
    if (outcome->flooded || outcome->exit.status == 0)
        return true;

    size_t length = strcspn(output, "\n");
    return fail_system(err, "nvdisasm failed with status %d (%.*s)", outcome->exit.status,
                       length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, output);
}

static bool run(const struct compiler *compiler, const struct text *cubin, struct capture *output,
                struct error *err)
{
    AUTO_FREE char *program = disassembler_find(compiler->toolkit);
    const char *command[] = {program, "-c", "-gi", CUBIN_FILE, NULL};
    AUTO_SCRATCH struct scratch scratch = {0};
    struct sandbox_outcome outcome;
    struct sandbox *sandbox;

    if (!program)
        return fail_system(err,
                           "nvdisasm was not found. It comes with NVIDIA's CUDA Toolkit and as "
                           "conda-forge's cuda-nvdisasm, and JUDGE_NVDISASM can name it");
    if (cubin->length > CUBIN_LIMIT)
        return fail_input(err, "the compiled kernels are larger than %s",
                          bytes_label(CUBIN_LIMIT).text);

    return scratch_create(compiler->cache, &scratch, err) &&
           scratch_write(&scratch, CUBIN_FILE, text_string(cubin), cubin->length, err) &&
           capture_open(output, OUTPUT_LIMIT, OUTPUT_LIMIT, err) &&
           toolkit_start(compiler->toolkit, &(struct tool_run){command, scratch.path, program},
                         output, &sandbox, err) &&
           sandbox_await(sandbox, DISASSEMBLY_SECONDS, output, &outcome, err) &&
           check_outcome(&outcome, text_string(&output->text), err);
}

struct result_sass *disassemble(const struct compiler *compiler, const struct text *cubin)
{
    AUTO_CAPTURE struct capture output = {0};
    struct result_sass *sass = xcalloc(1, sizeof *sass);
    struct error err;
    bool cut;

    sass->architecture = xstrdup(compiler->device.architecture);
    if (!run(compiler, cubin, &output, &err)) {
        sass->message = xformat("There is no SASS: %s.", err.message);
        return sass;
    }

    sass->code = sass_read(text_string(&output.text), &cut);
    if (cut || output.cut)
        sass->message = xstrdup("The SASS is too long to show whole.");
    else if (sass->code.function_count == 0)
        sass->message = xstrdup("There is no SASS, as no kernel of the file's own was compiled.");
    return sass;
}
