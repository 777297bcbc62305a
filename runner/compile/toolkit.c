#include "runner/compile/toolkit.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"

#include <stdio.h>
#include <string.h>

static const struct sandbox_limits limits = {
    .address_space_bytes = 4 * GIB,
    .total_memory_bytes = 4 * GIB,
    .file_bytes = 256 * MIB,
    .cpu_seconds = COMPILE_SECONDS + 5,
    .processes = 128,
};

/* No share/ and no /usr/local: an installed judge keeps its references there. Of the devices only
 * /dev/null, as the others never end. */
static const char *const system_paths[] = {
    "/bin",
    "/usr/bin",
    "/usr/include",
    "/usr/lib/gcc",
    "/usr/libexec/gcc",
    "/etc/alternatives",
    "/etc/nvcc.profile",
    "/usr/lib/cuda",
    "/usr/lib/nvidia-cuda-toolkit",
};

/* Of a prefix that a tool was installed under, which may hold much else. */
static const char *const prefix_folders[] = {
    "bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu",
};

static const char *chosen_host_compiler(void)
{
    const char *chosen = getenv("JUDGE_CXX");

    return chosen && *chosen ? chosen : NULL;
}

static void add_prefix_of(struct file_view *view, const char *program)
{
    AUTO_FREE char *bin = path_parent(program);
    AUTO_FREE char *prefix = path_parent(bin);

    if (string_equal(prefix, "/usr") || string_equal(prefix, "/"))
        return;

    for (size_t i = 0; i < COUNT_OF(prefix_folders); i++) {
        AUTO_FREE char *folder = xformat("%s/%s", prefix, prefix_folders[i]);

        file_view_add(view, folder, VIEW_READ);
    }
}

bool toolkit_start(const struct toolkit *toolkit, const struct tool_run *run,
                   const struct capture *output, struct sandbox **out, struct error *err)
{
    AUTO_VIEW struct file_view view = {0};
    file_view_add_system_libraries(&view);
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        file_view_add(&view, system_paths[i], VIEW_READ);
    add_prefix_of(&view, toolkit->nvcc);
    add_prefix_of(&view, toolkit->host_compiler);
    file_view_add(&view, "/dev/null", VIEW_DEVICE);
    if (run->readable)
        file_view_add(&view, run->readable, VIEW_READ);
    if (run->folder)
        file_view_add(&view, run->folder, VIEW_WRITE);

    /* nvcc passes paths through a shell, so it is given only relative ones. */
    AUTO_FREE char *host_bin = path_parent(toolkit->host_compiler);
    AUTO_FREE char *path = xformat("PATH=%s:/usr/bin:/bin", host_bin);

    /* Left alone, a distribution's nvcc picks a version of g++ that it supports. */
    AUTO_FREE char *chosen = chosen_host_compiler()
                                 ? xformat("NVCC_PREPEND_FLAGS=-ccbin=%s", toolkit->host_compiler)
                                 : NULL;
    struct sandbox_spec spec = {
        .arguments = run->arguments,
        .environment = (const char *const[]){path, "TMPDIR=.", "LC_ALL=C", chosen, NULL},
        .directory = run->folder,
        .view = &view,
        .filter = FILTER_TOOLS,
        .limits = limits,
        .output = output->writer,
    };
    return sandbox_start(toolkit->sandbox, &spec, out, err);
}

bool toolkit_run_trusted(const struct toolkit *toolkit, const char *const *arguments,
                         const char *folder, struct text *printed, struct error *err)
{
    AUTO_CAPTURE struct capture output = {0};
    struct sandbox_outcome outcome;
    struct sandbox *sandbox;

    if (!capture_open(&output, 64 * KIB, MIB, err) ||
        !toolkit_start(toolkit, &(struct tool_run){arguments, folder}, &output, &sandbox, err) ||
        !sandbox_await(sandbox, COMPILE_SECONDS, &output, &outcome, err))
        return false;
    if (outcome.exit.status != 0)
        return fail_system(err, "%s failed with status %d: %s", arguments[0], outcome.exit.status,
                           text_string(&output.text));

    if (printed)
        text_add(printed, text_string(&output.text));
    return true;
}

static bool add_version(const struct toolkit *toolkit, const char *program, struct text *identity,
                        struct error *err)
{
    text_format(identity, "%s\n", program);
    return toolkit_run_trusted(toolkit, (const char *const[]){program, "--version", NULL}, NULL,
                               identity, err);
}

static bool try_nvcc(struct toolkit *toolkit, const char *candidate, struct error *err)
{
    AUTO_TEXT struct text identity = {0};

    free(toolkit->nvcc);
    toolkit->nvcc = realpath(candidate, NULL);
    if (!toolkit->nvcc)
        return fail_errno(err, "cannot use %s", candidate);
    if (!add_version(toolkit, toolkit->nvcc, &identity, err))
        return false;

    /* "Cuda compilation tools, release 13.0, V13.0.88" */
    const char *version = strstr(identity.data, ", V");
    if (!version)
        return fail_system(err, "%s does not give its version as nvcc does", candidate);

    version += strlen(", V");
    snprintf(toolkit->version, sizeof toolkit->version, "%.*s", (int)strcspn(version, "\n"),
             version);
    toolkit->major = (int)strtol(version, NULL, 10);
    if (toolkit->major < OLDEST_TOOLKIT)
        return fail_system(err, "%s is version %s, and %d or later is needed", candidate,
                           toolkit->version, OLDEST_TOOLKIT);

    if (!add_version(toolkit, toolkit->host_compiler, &identity, err))
        return false;
    toolkit->identity = text_take(&identity);
    return true;
}

static bool find_nvcc(struct toolkit *toolkit, struct error *err)
{
    const char *chosen = getenv("JUDGE_NVCC");
    if (chosen && *chosen)
        return try_nvcc(toolkit, chosen, err) || fail_within(err, "JUDGE_NVCC");

    const char *home = getenv("CUDA_HOME");
    AUTO_FREE char *data = path_user_folder(FOLDER_DATA);
    AUTO_FREE char *on_path = path_find_program("nvcc");
    AUTO_FREE char *in_home = home ? xformat("%s/bin/nvcc", home) : NULL;
    AUTO_FREE char *installed_by_dev = xformat("%s/toolkit/bin/nvcc", data);
    const char *candidates[] = {
        on_path, in_home, "/usr/local/cuda/bin/nvcc", "/opt/cuda/bin/nvcc", installed_by_dev,
    };

    error_set(err, ERROR_SYSTEM, "nvcc was not found");
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] && file_exists(candidates[i]) && try_nvcc(toolkit, candidates[i], err))
            return true;
    }
    return false;
}

static char *find_host_compiler(void)
{
    const char *chosen = chosen_host_compiler();

    /* The system's comes before PATH's, which may be a cache that cannot work in a sandbox. */
    if (!chosen)
        chosen = file_exists("/usr/bin/g++") ? "/usr/bin/g++" : "g++";
    return chosen[0] == '/' ? xstrdup(chosen) : path_find_program(chosen);
}

bool toolkit_find(const struct sandbox_host *sandbox, struct toolkit *out, struct error *err)
{
    struct toolkit toolkit = {.sandbox = sandbox, .host_compiler = find_host_compiler()};

    if (!toolkit.host_compiler)
        return fail_system(err, "g++, which nvcc needs, was not found");
    if (!find_nvcc(&toolkit, err)) {
        toolkit_free(&toolkit);
        return false;
    }

    *out = toolkit;
    return true;
}

bool toolkit_has_clang(const struct toolkit *toolkit)
{
    return strstr(toolkit->identity, "clang") != NULL;
}

void toolkit_free(struct toolkit *toolkit)
{
    free(toolkit->nvcc);
    free(toolkit->host_compiler);
    free(toolkit->identity);
    *toolkit = (struct toolkit){0};
}
