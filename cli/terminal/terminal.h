/* All that the commands print. Text is made printable on its way out, so that nothing from a file,
 * a submission or a server can steer the terminal. */
#pragma once

#include "base/json.h"
#include "base/text.h"

#include <stdio.h>

/* Colours show only on a terminal, and not with NO_COLOR. */
enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_NOTICE,
    STYLE_CODE,
};

/* To standard output. */
void print(enum style style, const char *format, ...) __attribute__((format(printf, 2, 3)));
void print_indented(const char *lines);
void print_json(const cJSON *value);

/* Has print, print_indented and table_print add to the text, without colour, until it is NULL. */
void terminal_divert(struct text *into);

/* What print_json prints, less the newline; the caller's to free. */
char *terminal_json(const cJSON *value);

/* The string made printable, with spaces for its line breaks; the caller's to free. */
char *terminal_one_line(const char *string);

/* One line to standard error, for the person and not for a script. */
void print_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* One line, after "judge: ", to standard error. */
void print_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* What is happening now, on standard error: a terminal has one line that is rewritten, and a pipe
 * gets a line for each change. Clear it before printing anything else. */
void status_show(const char *line);
void status_clear(void);

/* A status of "3/40" and the line, behind a bar on a terminal. */
void status_show_progress(int done, int total, const char *line);
