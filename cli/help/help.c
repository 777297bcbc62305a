#include "cli/help/help.h"

#include "base/memory.h"
#include "cli/terminal/terminal.h"

static void print_heading(FILE *stream, const char *heading)
{
    fputc('\n', stream);
    if (stream == stdout)
        print(STYLE_BOLD, "%s:", heading);
    else
        fprintf(stream, "%s:", heading);
    fputc('\n', stream);
}

void help_print_overview(FILE *stream)
{
    fputs("An online judge for CUDA kernels.\n\nUsage: judge COMMAND [OPTIONS]\n", stream);

    for (size_t i = 0; i < catalogue_count(); i++) {
        const struct command *command = catalogue_at(i);
        AUTO_FREE char *usage =
            xformat("%s %s", command->name, command->operand ? command->operand : "");

        if (command->heading)
            print_heading(stream, command->heading);
        fprintf(stream, "  %-25s%s\n", usage, command->summary);
    }

    print_heading(stream, "Example");
    fputs("  judge start relu\n"
          "  judge test relu.cu --watch\n"
          "  judge submit relu.cu\n\n"
          "`judge COMMAND --help` lists a command's options; `judge --version` gives the release.\n"
          "Exit status: 0 accepted or done; 1 another verdict, or a failed check;\n"
          "2 bad usage or input; 3 the judge or the network failed.\n",
          stream);
}

static void print_option(const struct option_spec *spec)
{
    AUTO_FREE char *spelling = xformat("--%s %s", spec->name, spec->value ? spec->value : "");

    if (spec->letter)
        printf("  -%c, %-22s %s\n", spec->letter, spelling, spec->help);
    else
        printf("      %-22s %s\n", spelling, spec->help);
}

void help_print_command(const struct command *command)
{
    printf("%s.\n\n", command->summary);
    if (command->details)
        printf("%s\n\n", command->details);
    printf("Usage: judge %s%s%s [OPTIONS]\n", command->name, command->operand ? " " : "",
           command->operand ? command->operand : "");

    print_heading(stdout, "Options");
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (option_is_in(command->options | WITH(HELP), option))
            print_option(option_spec(option));
    }

    print_heading(stdout, "Example");
    for (const char *const *example = command->examples; *example; example++)
        printf("  judge %s\n", *example);
}
