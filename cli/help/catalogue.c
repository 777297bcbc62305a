#include "cli/help/catalogue.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/hosting/config.h"

static const struct command commands[] = {
    {"problems", NULL, WITH(SERVER) | WITH(PROBLEMS) | WITH(JSON), command_problems,
     "List the server's problems, or the local ones", .examples = {"problems", "problems --json"},
     .heading = "Solve"},
    {"show", "PROBLEM", WITH(SERVER) | WITH(PROBLEMS) | WITH(JSON), command_show,
     "Show a problem's statement, signature and examples", .examples = {"show softmax"}},
    {"start", "PROBLEM", WITH(STARTER) | WITH(SERVER) | WITH(PROBLEMS) | WITH(JSON), command_start,
     "Write a problem's starter file",
     .examples = {"start relu", "start matmul -o matmul-tiled.cu"},
     .details = "A file that exists is never replaced."},
    {"test", "FILE",
     WITH(PROBLEM) | WITH(DEVICE) | WITH(PROBLEMS) | WITH(WATCH) | WITH(PROFILE) | WITH(PTX) |
         WITH(SASS) | WITH(GRADESCOPE) | WITH(POINTS) | WITH(JSON),
     command_test, "Grade a solution on this machine, with no server",
     .examples = {"test relu.cu --device cpu", "test relu.cu --watch",
                  "test kernel.cu -p matmul --profile"}},
    {"submit", "FILE",
     WITH(PROBLEM) | WITH(OFFERED_DEVICE) | WITH(SERVER) | WITH(NO_WAIT) | WITH(JSON),
     command_submit, "Send a solution to the server, for a verdict and a rank",
     .examples = {"submit kernel.cu -p relu", "submit relu.cu --no-wait"},
     .details = "It waits for as long as grading takes, and through a restart of the server.\n"
                "Ctrl-C ends the wait, not the grading."},
    {"status", "ID", WITH(WAIT) | WITH(SERVER) | WITH(JSON), command_status,
     "Show a submission's progress or result", .examples = {"status 12", "status 12 --wait"},
     .details = "The exit status is the verdict's, or 0 while there is none."},
    {"history", NULL, WITH(FILTER) | WITH(LIMIT) | WITH(BEFORE) | WITH(SERVER) | WITH(JSON),
     command_history, "List your submissions, newest first",
     .examples = {"history", "history -p relu --limit 5"}},
    {"leaderboard", "PROBLEM",
     WITH(BOARD) | WITH(VERSION) | WITH(MODEL) | WITH(SERVER) | WITH(JSON), command_leaderboard,
     "Show each user's best for a problem", .examples = {"leaderboard relu --device emulator"}},

    {"login", NULL, WITH(SERVER) | WITH(USER) | WITH(WITH_TOKEN), command_login,
     "Sign in to a server, by password or by API token",
     .examples = {"login --server http://127.0.0.1:8080", "login --user student1",
                  "login --server https://judge.example.org < token.txt"},
     .details = "On a terminal it asks for a name and a password. Otherwise it reads an API\n"
                "token from standard input, or with --user a password.",
     .heading = "Sign in"},
    {"logout", NULL, 0, command_logout, "Forget the saved token", .examples = {"logout"},
     .details = "A token that a password login made is also revoked."},
    {"whoami", NULL, WITH(SERVER) | WITH(JSON), command_whoami,
     "Show who is signed in, and to which server", .examples = {"whoami"}},

    {"bench", "FILE...",
     WITH(PROBLEM) | WITH(DEVICE) | WITH(PROBLEMS) | WITH(SWEEP) | WITH(BASELINE) | WITH(PREFIX) |
         WITH(JSON),
     command_bench, "Check and time solutions across sizes, and plot them",
     .examples = {"bench relu.cu relu-v2.cu --sweep N=1024:16777216:x2"}, .heading = "Go further"},
    {"export", "FILE",
     WITH(TORCH) | WITH(PROBLEM) | WITH(PROBLEMS) | WITH(MODULE) | WITH(NVCC_FLAG) |
         WITH(BUILD_DIR) | WITH(JSON),
     command_export, "Write a solution as a Python module for PyTorch",
     .examples = {"export --torch softmax.cu"}},

    {"grade", "DIR",
     WITH(PROBLEM) | WITH(DEVICE) | WITH(PROBLEMS) | WITH(CSV) | WITH(JOBS) | WITH(JSON),
     command_grade, "Grade every .cu file below a folder, with no server",
     .examples = {"grade homework -p matmul --csv marks.csv"}, .heading = "Run a judge"},
    {"problem new", "ID", WITH(SIGNATURE) | WITH(FOLDER) | WITH(JSON), command_problem_new,
     "Write a working problem and reference, to edit",
     .examples = {"problem new scale --signature 'void solve(const float* x, float* y, int N)'"}},
    {"problem check", "FILE.yaml", WITH(DEVICE) | WITH(JSON), command_problem_check,
     "Run a problem's reference and samples, and test its tests",
     .examples = {"problem check problems/relu.yaml"}},
    {"problem push", "FILE.yaml", WITH(SERVER) | WITH(JSON), command_problem_push,
     "Have the server check a problem, and offer it", .examples = {"problem push scale.yaml"},
     .details = "It sends the reference, the par and the samples too. A problem that fails its\n"
                "check replaces nothing, and the exit status is 1."},
    {"problem withdraw", "ID", WITH(SERVER), command_problem_withdraw, "Take a pushed problem back",
     .examples = {"problem withdraw scale"},
     .details = "A file or a built-in problem of the same id is then on offer again."},
    {"rejudge", NULL,
     WITH(OF_PROBLEM) | WITH(OF_USER) | WITH(OF_ASSIGNMENT) | WITH(MODEL) | WITH(NO_WAIT) |
         WITH(SERVER) | WITH(JSON),
     command_rejudge, "Grade submissions again, and show what would change",
     .examples = {"rejudge -p relu", "rejudge --user student1", "rejudge --assignment 3"},
     .details = "New submissions go first. Nothing changes until `judge rejudge apply`."},
    {"rejudge list", NULL, WITH(SERVER) | WITH(JSON), command_rejudge_list,
     "List the latest rejudges", .examples = {"rejudge list"}},
    {"rejudge show", "ID", WITH(WAIT) | WITH(SERVER) | WITH(JSON), command_rejudge_show,
     "Show a rejudge's progress and changes", .examples = {"rejudge show 1 --wait"}},
    {"rejudge apply", "ID", WITH(SERVER) | WITH(JSON), command_rejudge_apply,
     "Make a rejudge's results count", .examples = {"rejudge apply 1"}},
    {"rejudge discard", "ID", WITH(SERVER) | WITH(JSON), command_rejudge_discard,
     "Stop a rejudge, and drop its results", .examples = {"rejudge discard 1"}},
    {"serve", NULL, CONFIG_OPTIONS | WITH(CONFIG), command_serve,
     "Run the web site, the API and the queue",
     .examples = {"serve --listen 0.0.0.0:8080 --data /srv/judge",
                  "serve --nats nats://127.0.0.1:4222 --workers 0"},
     .details = "It uses every visible GPU. With --nats and --workers 0 it grades nothing itself,\n"
                "and --device may name the type that submissions get unless they choose."},
    {"worker", NULL, WORKER_OPTIONS | WITH(CONFIG), command_worker,
     "Grade a server's jobs on this machine, through NATS",
     .examples = {"worker --nats tls://nats.example.org:4222 --nats-auth worker.auth"},
     .details = "It uses every visible GPU. On SIGTERM or Ctrl-C it finishes the jobs in hand;\n"
                "on a second signal it hands them back and stops at once."},
    {"backup", "FILE", WITH(DATA) | WITH(CONFIG) | WITH(JSON), command_backup,
     "Copy the database, even while the server runs",
     .examples = {"backup judge-backup.db --data /srv/judge"}},
    {"restore", "FILE", WITH(DATA) | WITH(CONFIG) | WITH(JSON), command_restore,
     "Put a backup in a data folder", .examples = {"restore judge-backup.db --data /srv/judge"}},
    {"user add", "NAME", WITH(ROLE) | WITH(DATA) | WITH(CONFIG), command_user_add,
     "Create an account and print its API token", .examples = {"user add student1"}},
    {"user token", "NAME", WITH(DATA) | WITH(CONFIG), command_user_token,
     "Print a further API token for an account", .examples = {"user token admin"}},
    {"user link", "NAME", WITH(DATA) | WITH(CONFIG), command_user_link,
     "Print a link that signs a browser in, once", .examples = {"user link admin"}},
    {"user reset", "NAME", WITH(DATA) | WITH(CONFIG), command_user_reset,
     "Print a link that sets a new password, once", .examples = {"user reset student1"}},

    {"doctor", NULL, WITH(DEVICE) | WITH(JSON), command_doctor,
     "Check the toolkit, the device and the sandbox", .examples = {"doctor --device gpu"},
     .heading = "Set up"},
    {"completion", "bash|zsh", 0, command_completion, "Print a shell's completion script",
     .examples = {"completion bash > ~/.local/share/bash-completion/completions/judge",
                  "completion zsh > \"${fpath[1]}/_judge\""}},
    {"manual", NULL, 0, command_manual, "Print the man page", .examples = {"manual | man -l -"}},
};

/* What other tools call these commands. */
static const struct {
    const char *typed;
    const char *meant;
} synonyms[] = {
    {"auth", "login"},    {"signin", "login"},     {"signout", "logout"},      {"run", "test"},
    {"list", "problems"}, {"ls", "problems"},      {"init", "start"},          {"new", "start"},
    {"view", "show"},     {"log", "history"},      {"submissions", "history"}, {"man", "manual"},
    {"result", "status"}, {"rank", "leaderboard"}, {"check", "problem check"},
};

size_t catalogue_count(void)
{
    return COUNT_OF(commands);
}

const struct command *catalogue_at(size_t index)
{
    return &commands[index];
}

static const char *nearest_command(const char *word, const char *pair)
{
    const char *names[COUNT_OF(commands)];

    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (string_equal(synonyms[i].typed, word))
            return synonyms[i].meant;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i].name;

    const char *nearest = string_closest(word, names, COUNT_OF(names));
    if (!nearest)
        nearest = string_closest(pair, names, COUNT_OF(names));

    for (size_t i = 0; !nearest && word[0] && i < COUNT_OF(names); i++) {
        if (string_starts_with(names[i], word))
            nearest = names[i];
    }
    return nearest;
}

static bool fail_unknown(char **words, const char *pair, struct error *err)
{
    AUTO_FREE char *group = xformat("%s ", words[0]);
    const char *members[COUNT_OF(commands)];
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (string_starts_with(commands[i].name, group))
            members[count++] = commands[i].name;
    }

    const char *typed = count && words[1] ? pair : words[0];
    const char *nearest =
        count ? string_closest(typed, members, count) : nearest_command(typed, pair);
    AUTO_FREE char *choices = string_join(members, count, "\" or \"");

    if (nearest || count)
        return fail_input(err, "unknown command \"%s\"; did you mean \"%s\"?", typed,
                          nearest ? nearest : choices);
    if (string_ends_with(typed, ".cu"))
        return fail_input(err, "a command comes first, as in `judge test %s`", typed);
    return fail_input(err, "unknown command \"%s\"; `judge --help` lists them", typed);
}

bool catalogue_find(char ***cursor, const struct command **out, struct error *err)
{
    char **words = *cursor;
    AUTO_FREE char *pair = xformat("%s %s", words[0], words[1] ? words[1] : "");

    /* Two words first, as a command may have others below it. */
    for (int length = 2; length > 0; length--) {
        for (size_t i = 0; i < COUNT_OF(commands); i++) {
            if (string_equal(commands[i].name, length == 2 ? pair : words[0])) {
                *cursor += length;
                *out = &commands[i];
                return true;
            }
        }
    }
    return fail_unknown(words, pair, err);
}
