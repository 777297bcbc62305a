/* `judge login`: checks a token with its server, and remembers both. */
#include "base/memory.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/profile.h"
#include "cli/terminal.h"

#include <string.h>
#include <unistd.h>

#define TOKEN_LIMIT 256

static bool read_token(char **out, struct error *err)
{
    const char *blanks = " \t\r\n";
    char typed[TOKEN_LIMIT];

    /* getpass does not echo. */
    const char *line =
        isatty(STDIN_FILENO) ? getpass("API token: ") : fgets(typed, sizeof typed, stdin);
    if (line)
        line += strspn(line, blanks);
    if (!line || !line[0])
        return fail_input(err, "no API token was given on standard input");

    *out = xstrndup(line, strcspn(line, blanks));
    return true;
}

bool command_login(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_FREE char *token = NULL;
    AUTO_JSON cJSON *user = NULL;

    if (!read_token(&token, err) || !client_open(&client, invocation, token, err) ||
        !client_call(&client, "/api/me", NULL, &user, err) ||
        !profile_save(client.server, token, err))
        return false;

    print(STYLE_PLAIN, "Signed in to %s as %s.\n", client.server, json_string(user, "name", ""));
    return true;
}
