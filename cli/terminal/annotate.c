#include "cli/terminal/annotate.h"

#include "base/memory.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#define BESIDE_PROFILE_BYTES 100
#define BESIDE_CODE_BYTES 48

void annotate_profile(const struct result_profile *profile, const char *source)
{
    struct table table = {0};

    if (!profile || profile->line_count == 0) {
        print(STYLE_FAINT, "\nThere is no profile, as no kernel ran on the emulator.\n");
        return;
    }

    TABLE_ADD(&table, "line", "instructions", "sectors", "needed", "conflicts", "source");
    for (size_t i = 0; i < profile->line_count; i++) {
        const struct line_profile *line = &profile->lines[i];
        AUTO_FREE char *code = display_source_line(source, line->line, BESIDE_PROFILE_BYTES);

        TABLE_ADD(&table, number_label(line->line).text, nonzero_label(line->instructions).text,
                  nonzero_label(line->sectors_requested).text,
                  nonzero_label(line->sectors_needed).text,
                  nonzero_label(line->bank_conflicts).text, code);
    }

    AUTO_FREE char *sizes = display_sizes(&profile->sizes);
    print(STYLE_BOLD, "\nProfile on the emulator");
    print(STYLE_PLAIN, " (%s):\n", sizes);
    table_print(&table, "  ");
    print(STYLE_FAINT, "  Instructions count once for each warp. Sectors are the 32-byte pieces of "
                       "global memory that\n"
                       "  a line touched, and would have needed if coalesced. Conflicts are in "
                       "shared memory's banks.\n");
}

static void print_function(const struct code_function *function, const char *language,
                           const char *source)
{
    struct table table = {0};

    TABLE_ADD(&table, "line", "source", language);
    for (size_t i = 0; i < function->run_count; i++) {
        const struct code_run *run = &function->runs[i];
        AUTO_FREE char *code = display_source_line(source, run->line, BESIDE_CODE_BYTES);

        for (size_t j = 0; j < run->statement_count; j++)
            TABLE_ADD(&table, number_label(j ? 0 : run->line).text, j ? "" : code,
                      run->statements[j]);
    }

    print(STYLE_BOLD, "\n%s of %s:\n", language, function->name);
    table_print(&table, "  ");
}

void annotate_ptx(const struct code *ptx, const char *source)
{
    if (!ptx || ptx->function_count == 0)
        print(STYLE_FAINT, "\nThere is no PTX, as no kernel of the file's own was compiled.\n");
    for (size_t i = 0; ptx && i < ptx->function_count; i++)
        print_function(&ptx->functions[i], "PTX", source);
}

void annotate_sass(const struct result_sass *sass, const char *source)
{
    if (!sass)
        return;

    AUTO_FREE char *language = xformat("SASS (%s)", sass->architecture);
    for (size_t i = 0; i < sass->code.function_count; i++)
        print_function(&sass->code.functions[i], language, source);
    if (sass->message)
        print(STYLE_FAINT, "\n%s\n", sass->message);
}
