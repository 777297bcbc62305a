#include "cli/terminal/prompt.h"

#include "base/memory.h"
#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#define LINE_LIMIT 4096

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP};

/* For the handler, which must not leave the terminal without echo. */
static struct termios usual_mode;

static void restore_and_die(int number)
{
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual_mode);
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_fatal_signals(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        signal(fatal_signals[i], handler);
}

static bool hide_typing(struct error *err)
{
    if (tcgetattr(STDIN_FILENO, &usual_mode) != 0)
        return fail_errno(err, "cannot read the terminal's settings");

    struct termios hidden = usual_mode;
    hidden.c_lflag = (hidden.c_lflag & ~(tcflag_t)ECHO) | ECHONL;

    /* Ctrl-Z would come back to a terminal whose shell has turned the echo on. */
    hidden.c_cc[VSUSP] = _POSIX_VDISABLE;

    handle_fatal_signals(restore_and_die);
    return tcsetattr(STDIN_FILENO, TCSANOW, &hidden) == 0 ||
           fail_errno(err, "cannot turn off the terminal's echo");
}

static void show_typing(void)
{
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
    handle_fatal_signals(SIG_DFL);
}

bool prompt_line(const char *question, enum prompt_echo echo, char **out, struct error *err)
{
    bool is_asked = isatty(STDIN_FILENO);
    bool is_hidden = is_asked && echo == PROMPT_HIDDEN;
    char line[LINE_LIMIT];

    if (is_hidden && !hide_typing(err))
        return false;
    if (is_asked)
        fputs(question, stderr);

    if (!fgets(line, sizeof line, stdin))
        line[0] = '\0';
    if (is_hidden)
        show_typing();

    if (strlen(line) == sizeof line - 1)
        return fail_input(err, "the line on standard input is too long");

    const char *start = string_starts_with(line, "\xef\xbb\xbf") ? line + 3 : line;
    *out = xstrndup(start, strcspn(start, "\r\n"));
    explicit_bzero(line, sizeof line);
    return true;
}
