/* `judge manual`: the man page, which is judge.1.in with the commands filled in. */
#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/help/catalogue.h"

#include <stdio.h>

extern const struct embedded_file cli_files[];

/* Adds plain text between two pieces of markup, so that roff prints it as it can be typed. */
static void add_text(struct text *page, const char *before, const char *plain, const char *after)
{
    static const char *const escapes[] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq",
        ['`'] = "\\(ga", ['~'] = "\\(ti", ['\n'] = "\n\\&",
    };

    text_add(page, before);
    for (const unsigned char *next = (const unsigned char *)plain; *next; next++) {
        if (*next < COUNT_OF(escapes) && escapes[*next])
            text_add(page, escapes[*next]);
        else
            text_add_char(page, (char)*next);
    }
    text_add(page, after);
}

static void add_option(struct text *page, const struct option_spec *spec)
{
    text_add(page, ".TP\n");
    if (spec->letter)
        text_format(page, "\\fB\\-%c\\fR, ", spec->letter);

    add_text(page, "\\fB\\-\\-", spec->name, "\\fR");
    if (spec->value)
        add_text(page, " \\fI", spec->value, "\\fR");
    add_text(page, "\n\\&", spec->help, "\n");
}

static void add_command(struct text *page, const struct command *command)
{
    add_text(page, ".SS judge ", command->name, "");
    if (command->operand)
        add_text(page, " \\fI", command->operand, "\\fR");

    add_text(page, "\n", command->summary, ".\n");
    if (command->details)
        add_text(page, "\\&", command->details, "\n");

    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (option_is_in(command->options, option))
            add_option(page, option_spec(option));
    }

    text_add(page, ".PP\n.EX\n");
    for (const char *const *example = command->examples; *example; example++)
        add_text(page, "$ judge ", *example, "\n");
    text_add(page, ".EE\n");
}

bool command_manual(struct invocation *invocation, struct error *err)
{
    const char *template = embedded_find(cli_files, "help/judge.1.in")->data;
    AUTO_FREE char *versioned = string_replace(template, "@VERSION@", JUDGE_VERSION);
    AUTO_TEXT struct text commands = {0};

    (void)invocation;
    (void)err;
    for (size_t i = 0; i < catalogue_count(); i++)
        add_command(&commands, catalogue_at(i));

    AUTO_FREE char *page = string_replace(versioned, "@COMMANDS@\n", text_string(&commands));
    fputs(page, stdout);
    return true;
}
