#include "runner/compile/passes.h"

#include "base/memory.h"

#include <glib.h>
#include <string.h>

#define STEP_MARK "#$ "
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* build.sh writes the file that this would make. */
#define MAKES_MODULE_ID " --gen_module_id_file"

static const char *const flags[] = {
    "-O3",
    "-std=c++17",
    "-lineinfo",
    "--expt-relaxed-constexpr",
    "-DCCCL_DISABLE_NVTX", /* Thrust and CUB would call dlopen */
    "-DNVTX_DISABLE",
    "-Iinclude",
    "-Xcompiler=-ffunction-sections,-fdata-sections,-fno-strict-aliasing",
    "-Xptxas=--warn-on-spills",
    "--keep",
    "-c",
    "entry.cu",
};

/* So that a call stack tells the host code's line. With DWARF 5, addr2line 2.40 names the wrong
 * file for some lines. The second set keeps g++ from merging like code of different lines; clang
 * lacks those options. */
#define LINE_FLAGS "-Xcompiler=-gdwarf-4,-g1,-fno-omit-frame-pointer,-fno-optimize-sibling-calls"
#define GCC_LINE_FLAGS LINE_FLAGS ",-fno-crossjumping,-fno-tree-tail-merge,-fno-ipa-icf"

/* Each is known by the file that it writes. */
static const struct {
    const char *function;
    const char *output;
} passes[] = {
    {"preprocess_host", "-o \"entry.cpp4.ii\""},
    {"split_host", "--gen_c_file_name \"entry.cudafe1.cpp\""},
    {"preprocess_device", "-o \"entry.cpp1.ii\""},
    {"compile_device", "-o \"entry.ptx\""},
    {"assemble", "-o \"entry.cubin\""},
    {"embed", "--embedded-fatbin=\"entry.fatbin.c\""}, /* never called */
    {"compile_host", "-o \"entry.o\""},
};

char **passes_command(const struct toolkit *toolkit, const char *architecture, bool lambdas)
{
    const char *target = architecture + strlen("sm_");
    AUTO_FREE char *code = xformat("-gencode=arch=compute_%s,code=sm_%s", target, target);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();

    g_strv_builder_add(command, toolkit->nvcc);
    g_strv_builder_add(command, code);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        g_strv_builder_add(command, flags[i]);
    g_strv_builder_add(command, toolkit_has_clang(toolkit) ? LINE_FLAGS : GCC_LINE_FLAGS);
    if (lambdas)
        g_strv_builder_add(command, "--" LAMBDA_FLAG);
    return g_strv_builder_end(command);
}

static void add_quoted(struct text *script, const char *word)
{
    AUTO_FREE char *escaped = string_replace(word, "'", "'\\''");

    text_format(script, "'%s'", escaped);
}

static void add_function(struct text *script, const char *name, const char *command)
{
    text_format(script, "%s() {\n    %s \"$@\"\n}\n", name, command);
    if (!string_equal(name, "compile_host"))
        return;

    AUTO_FREE char *for_header = string_replace(command, " -x c++ ", " -x c++-header ");
    text_format(script, "precompile_host() {\n    %s\n}\n", for_header);
}

/* A step sets a variable, or is a command for a shell. False if it is not one that was expected. */
static bool add_step(struct text *script, const char *step, bool found[COUNT_OF(passes)])
{
    int name_length = (int)strspn(step, NAME_CHARACTERS);

    if (name_length > 0 && step[name_length] == '=') {
        text_format(script, "export %.*s=", name_length, step);
        add_quoted(script, step + name_length + 1);
        text_add_char(script, '\n');
        return true;
    }

    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (found[i] || !strstr(step, passes[i].output))
            continue;

        AUTO_FREE char *command = string_replace(step, MAKES_MODULE_ID, "");
        add_function(script, passes[i].function, command);
        found[i] = true;
        return true;
    }
    return false;
}

static bool take_apart(const char *dry_run, struct text *script)
{
    AUTO_FREE char *lines = xstrdup(dry_run);
    bool found[COUNT_OF(passes)] = {false};
    char *rest = lines;

    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (string_starts_with(line, STEP_MARK) &&
            !add_step(script, line + strlen(STEP_MARK), found))
            return false;
    }
    return !memchr(found, false, sizeof found);
}

char *passes_script(const char *const *command, const char *dry_run)
{
    struct text script = {0};

    if (take_apart(dry_run, &script))
        return text_take(&script);

    text_free(&script);
    for (size_t i = 0; i + 1 < COUNT_OF(passes); i++)
        text_format(&script, "%s() { :; }\n", passes[i].function);

    text_add(&script, "compile_host() {");
    for (; *command; command++) {
        text_add_char(&script, ' ');
        add_quoted(&script, *command);
    }
    text_add(&script, "; }\n");
    return text_take(&script);
}
