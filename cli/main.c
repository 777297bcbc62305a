/* The one binary: finds the command, reads its options, runs it, and turns its error into an exit
 * status. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/config.h"
#include "cli/terminal.h"
#include "runner/internal.h"

struct command {
    const char *name;    /* one word or two */
    const char *operand; /* NULL if it takes none; ends in "..." if it takes several */
    unsigned options;
    bool (*run)(struct invocation *invocation, struct error *err);
    const char *summary;
    const char *example;
};

static const struct command commands[] = {
    {"test", "FILE",
     WITH(PROBLEM) | WITH(DEVICE) | WITH(PROBLEMS) | WITH(PROFILE) | WITH(PTX) | WITH(JSON),
     command_test, "Grade a solution on this machine, with no server", "test relu.cu --device cpu"},
    {"submit", "FILE", WITH(PROBLEM) | WITH(SERVER) | WITH(NO_WAIT) | WITH(JSON), command_submit,
     "Send a solution to the server, for a verdict and a rank", "submit kernel.cu -p relu"},
    {"problems", NULL, WITH(SERVER) | WITH(PROBLEMS) | WITH(JSON), command_problems,
     "List the server's problems, or the local ones", "problems --json"},
    {"leaderboard", "PROBLEM", WITH(BOARD) | WITH(SERVER) | WITH(JSON), command_leaderboard,
     "Show each user's best for a problem", "leaderboard relu --device emulator"},
    {"login", NULL, WITH(SERVER), command_login,
     "Save a server, and an API token from standard input", "login --server http://127.0.0.1:8080"},
    {"grade", "DIR",
     WITH(PROBLEM) | WITH(DEVICE) | WITH(PROBLEMS) | WITH(CSV) | WITH(JOBS) | WITH(JSON),
     command_grade, "Grade every .cu file below a folder, with no server",
     "grade homework -p matmul --csv marks.csv"},
    {"bench", "FILE...",
     WITH(PROBLEM) | WITH(DEVICE) | WITH(PROBLEMS) | WITH(SWEEP) | WITH(BASELINE) | WITH(PREFIX) |
         WITH(JSON),
     command_bench, "Check and time solutions across sizes, and plot them",
     "bench relu.cu relu-v2.cu --sweep N=1024:16777216:x2"},
    {"export", "FILE",
     WITH(TORCH) | WITH(PROBLEM) | WITH(PROBLEMS) | WITH(MODULE) | WITH(NVCC_FLAG) |
         WITH(BUILD_DIR) | WITH(JSON),
     command_export, "Write a solution as a Python module for PyTorch",
     "export --torch softmax.cu"},
    {"problem check", "FILE.yaml", WITH(DEVICE) | WITH(JSON), command_problem_check,
     "Check a problem's file and grade its reference", "problem check problems/relu.yaml"},
    {"serve", NULL, CONFIG_OPTIONS | WITH(CONFIG), command_serve,
     "Run the web site, the API and the queue", "serve --listen 0.0.0.0:8080 --data /srv/judge"},
    {"user add", "NAME", WITH(ROLE) | WITH(DATA) | WITH(CONFIG), command_user_add,
     "Create an account and print its API token", "user add student1"},
    {"user token", "NAME", WITH(DATA) | WITH(CONFIG), command_user_token,
     "Print a further API token for an account", "user token admin"},
    {"user link", "NAME", WITH(DATA) | WITH(CONFIG), command_user_link,
     "Print a link that signs a browser in, once", "user link admin"},
    {"doctor", NULL, WITH(DEVICE) | WITH(JSON), command_doctor,
     "Check the toolkit, the device and the sandbox", "doctor --device gpu"},
};

static void print_overview(FILE *stream)
{
    fputs("An online judge for CUDA kernels.\n\n"
          "Usage: judge COMMAND [OPTIONS]\n\n"
          "Commands:\n",
          stream);

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *operand = commands[i].operand;
        AUTO_FREE char *usage = xformat("%s %s", commands[i].name, operand ? operand : "");

        fprintf(stream, "  %-25s%s\n", usage, commands[i].summary);
    }

    fputs(
        "\n`judge COMMAND --help` lists a command's options; `judge --version` gives the release.\n"
        "Exit status: 0 accepted or done; 1 another verdict, or a failed check;\n"
        "2 bad usage or input; 3 the judge or the network failed.\n",
        stream);
}

static void print_help(const struct command *command)
{
    printf("%s.\n\n", command->summary);
    printf("Usage: judge %s%s%s [OPTIONS]\n\n", command->name, command->operand ? " " : "",
           command->operand ? command->operand : "");

    printf("Options:\n");
    options_print_help(command->options | WITH(HELP));
    printf("\nExample:\n  judge %s\n", command->example);
}

static bool is_help(const char *word)
{
    return string_equal(word, "--help") || string_equal(word, "-h") || string_equal(word, "help");
}

/* Finds the command that the first word or two name, and steps past them. */
static bool find_command(char ***cursor, const struct command **out, struct error *err)
{
    char **words = *cursor;
    AUTO_FREE char *group = xformat("%s ", words[0]);
    AUTO_FREE char *pair = xformat("%s%s", group, words[1] ? words[1] : "");
    const char *names[COUNT_OF(commands)];
    const char *nearest = NULL;

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        names[i] = commands[i].name;

        if (string_equal(names[i], words[0]) || string_equal(names[i], pair)) {
            *cursor += string_equal(names[i], pair) ? 2 : 1;
            *out = &commands[i];
            return true;
        }
        if (!nearest && string_starts_with(names[i], group))
            nearest = names[i];
    }

    const char *typed = nearest && words[1] ? pair : words[0];
    if (!nearest)
        nearest = string_closest(words[0], names, COUNT_OF(names));

    if (nearest)
        return fail_input(err, "unknown command \"%s\"; did you mean \"%s\"?", typed, nearest);
    return fail_input(err, "unknown command \"%s\"; `judge --help` lists them", typed);
}

static bool check_operands(const struct command *command, const struct option_values *operands,
                           struct error *err)
{
    size_t most = !command->operand ? 0 : string_ends_with(command->operand, "...") ? SIZE_MAX : 1;

    if (command->operand && operands->count == 0)
        return fail_input(err, "%s is missing, as in `judge %s`", command->operand,
                          command->example);
    if (operands->count > most)
        return fail_input(err, "unexpected argument \"%s\" (see `judge %s --help`)",
                          operands->items[most], command->name);
    return true;
}

static bool run_command(char **words, struct invocation *invocation, struct error *err)
{
    bool wants_help = is_help(words[0]);
    const struct command *command;

    words += wants_help;
    if (!words[0] || !find_command(&words, &command, err)) {
        bool wants_overview = !words[0] || (words[1] && is_help(words[1]));

        if (wants_overview)
            print_overview(stdout);
        return wants_overview;
    }

    bool parsed = invocation_parse(invocation, command->options | WITH(HELP), words, err);
    if (wants_help || option_given(invocation, OPTION_HELP)) {
        print_help(command);
        return true;
    }

    if (!parsed)
        return fail_input(err, "%s (see `judge %s --help`)", err->message, command->name);
    return check_operands(command, &invocation->operands, err) && command->run(invocation, err);
}

static enum exit_status report_error(const struct invocation *invocation, const struct error *err)
{
    status_clear();
    print_warning("%s", err->message);

    if (option_given(invocation, OPTION_JSON)) {
        AUTO_JSON cJSON *json = cJSON_CreateObject();

        json_add_string(json, "error", err->message);
        print_json(json);
    }
    return err->kind == ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_JUDGE_FAILED;
}

int main(int argc, char **argv)
{
    /* Before any set-up: this runs inside sandboxes. */
    if (argc > 1 && string_equal(argv[1], "internal"))
        return internal_main(argc - 2, argv + 2);

    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (string_equal(argv[1], "--version")) {
        puts("judge " JUDGE_VERSION);
        return EXIT_DONE;
    }

    struct invocation invocation = {0};
    struct error err;

    if (!run_command(argv + 1, &invocation, &err))
        invocation.status = report_error(&invocation, &err);
    invocation_free(&invocation);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_warning("cannot write to standard output");
        return EXIT_JUDGE_FAILED;
    }
    return invocation.status;
}
