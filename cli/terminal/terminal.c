#include "cli/terminal/terminal.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define ERASE_LINE "\r\033[K"

static const char *const style_codes[] = {
    [STYLE_BOLD] = "1",   [STYLE_FAINT] = "2",   [STYLE_GOOD] = "1;32",
    [STYLE_BAD] = "1;31", [STYLE_NOTICE] = "33", [STYLE_CODE] = "36",
};

static char shown_status[256];
static struct text *diversion;

static bool is_terminal(FILE *stream)
{
    const char *type = getenv("TERM");

    return isatty(fileno(stream)) && !(type && string_equal(type, "dumb"));
}

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");

    return is_terminal(stdout) && !(refusal && refusal[0]);
}

__attribute__((format(printf, 1, 0))) static char *format_printable(const char *format,
                                                                    va_list arguments)
{
    AUTO_TEXT struct text text = {0};

    text_vformat(&text, format, arguments);
    return utf8_printable(text_string(&text));
}

void terminal_divert(struct text *into)
{
    diversion = into;
}

void print(enum style style, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    AUTO_FREE char *printable = format_printable(format, arguments);
    va_end(arguments);

    if (diversion)
        text_add(diversion, printable);
    else if (style != STYLE_PLAIN && wants_colour())
        printf("\033[%sm%s\033[0m", style_codes[style], printable);
    else
        fputs(printable, stdout);
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list arguments)
{
    AUTO_FREE char *printable = format_printable(format, arguments);

    /* Where both streams go to one file, they stay in order. */
    fflush(stdout);
    fprintf(stderr, "%s%s\n", prefix, printable);
}

void print_note(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

void print_warning(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line("judge: ", format, arguments);
    va_end(arguments);
}

void print_indented(const char *lines)
{
    AUTO_FREE char *printable = utf8_printable(lines);
    char *rest = printable;

    while (rest && rest[0])
        print(STYLE_PLAIN, "  %s\n", strsep(&rest, "\n"));
}

char *terminal_json(const cJSON *value)
{
    AUTO_FREE char *json = json_print(value);
    struct text escaped = {0};
    size_t length = strlen(json);

    /* cJSON escapes only the ASCII controls; terminals obey some later ones too. */
    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0xfffd;
        size_t used = utf8_decode(json + at, length - at, &code_point);

        if (code_point >= 0x7f && code_point <= 0xffff)
            text_format(&escaped, "\\u%04x", code_point);
        else
            utf8_encode(&escaped, code_point);
        at += used ? used : 1;
    }
    return text_take(&escaped);
}

void print_json(const cJSON *value)
{
    AUTO_FREE char *json = terminal_json(value);

    puts(json);
}

char *terminal_one_line(const char *string)
{
    char *line = utf8_printable(string);

    for (char *next = line; (next = strpbrk(next, "\n\t"));)
        *next = ' ';
    return line;
}

void status_show(const char *line)
{
    AUTO_FREE char *printable = terminal_one_line(line);
    struct winsize window = {0};

    if (strncmp(printable, shown_status, sizeof shown_status - 1) == 0)
        return;
    snprintf(shown_status, sizeof shown_status, "%s", printable);

    if (!is_terminal(stderr)) {
        fprintf(stderr, "%s\n", printable);
        return;
    }

    /* A line that wrapped could not be erased. */
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, ERASE_LINE "%.*s", window.ws_col > 0 ? window.ws_col - 1 : 79, printable);
}

void status_show_progress(int done, int total, const char *line)
{
    AUTO_TEXT struct text status = {0};

    if (is_terminal(stderr)) {
        text_add_char(&status, '[');
        for (int cell = 1; cell <= BAR_WIDTH; cell++)
            text_add_char(&status, cell * total <= done * BAR_WIDTH ? '#' : '-');
        text_add(&status, "] ");
    }
    text_format(&status, "%d/%d %s", done, total, line);
    status_show(text_string(&status));
}

void status_clear(void)
{
    if (shown_status[0] && is_terminal(stderr))
        fputs(ERASE_LINE, stderr);
    shown_status[0] = '\0';
}
