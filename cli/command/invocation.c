#include "cli/command/invocation.h"

#include "base/list.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const struct option_spec options[OPTION_COUNT] = {
    [OPTION_PROBLEM] = {"problem", 'p', "PROBLEM",
                        "the problem (default: from the file's name or folder)"},
    [OPTION_FILTER] = {"problem", 'p', "PROBLEM", "only the submissions to this problem"},
    [OPTION_DEVICE] = {"device", 0, "auto|gpu|cpu",
                       "where to grade; cpu is the emulator (default: auto)"},
    [OPTION_OFFERED_DEVICE] = {"device", 0, "NAME",
                               "one of the server's, or gpu or cpu (default: its usual one)"},
    [OPTION_BOARD] = {"device", 0, "NAME", "which device's board (default: the server's own)"},
    [OPTION_VERSION] = {"problem-version", 0, "VERSION", "the board of an earlier version"},
    [OPTION_MODEL] = {"model", 0, "NAME", "the scores of an earlier timing model of the emulator"},
    [OPTION_OF_PROBLEM] = {"problem", 'p', "PROBLEM", "the submissions to this problem"},
    [OPTION_OF_USER] = {"user", 'u', "NAME", "this user's submissions"},
    [OPTION_OF_ASSIGNMENT] = {"assignment", 0, "N", "a course's submissions to this assignment"},
    [OPTION_PROBLEMS] = {"problems", 0, "DIR", "add the problems in DIR; may repeat"},
    [OPTION_SERVER] = {"server", 0, "URL", "the server (default: JUDGE_SERVER, or the saved one)"},
    [OPTION_NO_WAIT] = {"no-wait", 0, NULL, "return once the server has stored it"},
    [OPTION_WAIT] = {"wait", 0, NULL, "follow its progress until there is a result"},
    [OPTION_WATCH] = {"watch", 'w', NULL, "grade again whenever the file is saved"},
    [OPTION_USER] = {"user", 'u', "NAME", "sign in as NAME, by password"},
    [OPTION_WITH_TOKEN] = {"with-token", 0, NULL, "ask for an API token, not a name and password"},
    [OPTION_LIMIT] = {"limit", 0, "N", "how many to list (default: 20)"},
    [OPTION_BEFORE] = {"before", 0, "ID", "only those older than this submission"},
    [OPTION_STARTER] = {"output", 'o', "FILE", "the file to write (default: PROBLEM.cu)"},
    [OPTION_DATA] = {"data", 0, "DIR", "the data folder (default: ~/.local/share/judge)"},
    [OPTION_LISTEN] = {"listen", 0, "ADDR:PORT", "where to listen (default: 127.0.0.1:8080)"},
    [OPTION_WORKERS] = {"workers", 0, "N", "gradings at once, on each GPU (default: 1 to 4)"},
    [OPTION_WORKER_TIMEOUT] = {"worker-timeout", 0, "SECONDS",
                               "when a silent worker loses its job (default: 30)"},
    [OPTION_NATS] = {"nats", 0, "URL", "the NATS server between the judge and its workers"},
    [OPTION_NATS_CREDENTIALS] = {"nats-auth", 0, "FILE",
                                 "holds USER:PASSWORD, a token, or NATS creds"},
    [OPTION_NATS_CA] = {"nats-ca", 0, "FILE", "use TLS to NATS, and trust this PEM authority"},
    [OPTION_NATS_CERT] = {"nats-cert", 0, "FILE", "a PEM client certificate for NATS"},
    [OPTION_NATS_KEY] = {"nats-key", 0, "FILE", "that certificate's PEM private key"},
    [OPTION_USER_QUEUE] = {"user-queue", 0, "N",
                           "ungraded submissions that a user may have (default: 100)"},
    [OPTION_USER_HOURLY] = {"user-hourly", 0, "N",
                            "submissions that a user may send in an hour (default: 600)"},
    [OPTION_TLS_CERT] = {"tls-cert", 0, "FILE", "serve HTTPS, with this PEM certificate chain"},
    [OPTION_TLS_KEY] = {"tls-key", 0, "FILE", "the certificate's PEM private key"},
    [OPTION_LOG_FORMAT] = {"log-format", 0, "text|json",
                           "the form of the log's lines (default: text)"},
    [OPTION_SIGN_UP] = {"sign-up", 0, "open|code|closed", "who may make an account on the web"},
    [OPTION_JOIN_CODE] = {"join-code", 0, "CODE",
                          "what signing up asks for; implies --sign-up code"},
    [OPTION_USER_HEADER] = {"user-header", 0, "NAME",
                            "sign users in by this header from a trusted proxy"},
    [OPTION_TRUSTED_PROXY] = {"trusted-proxy", 0, "ADDR", "a reverse proxy's address; may repeat"},
    [OPTION_CONFIG] = {"config", 0, "FILE", "read these settings from a YAML file"},
    [OPTION_ROLE] = {"role", 0, "ROLE", "student, instructor or admin (default: student)"},
    [OPTION_SIGNATURE] = {"signature", 0, "TEXT", "solve's declaration (default: as relu's)"},
    [OPTION_FOLDER] = {"output", 'o', "DIR", "the folder to write in (default: this one)"},
    [OPTION_GRADESCOPE] = {"gradescope", 0, "FILE", "also write Gradescope's results.json"},
    [OPTION_POINTS] = {"points", 0, "N", "what the problem is worth there (default: 100)"},
    [OPTION_CSV] = {"csv", 0, "FILE", "also write the table to FILE"},
    [OPTION_JOBS] = {"jobs", 'j', "N", "how many files to grade at once (default: by the cores)"},
    [OPTION_PROFILE] = {"profile", 0, NULL, "show the emulator's counts for each source line"},
    [OPTION_PTX] = {"ptx", 0, NULL, "show the PTX beside the source"},
    [OPTION_SASS] = {"sass", 0, NULL, "show the machine code beside the source; needs nvdisasm"},
    [OPTION_SWEEP] = {"sweep", 0, "NAME=SIZES",
                      "N=1024:1e6:x2, N=100:900:+100 or M,N=64,96; may repeat"},
    [OPTION_BASELINE] = {"baseline", 0, "FILE",
                         "or `reference` (default: the first file, if there are several)"},
    [OPTION_PREFIX] = {"output", 'o', "PREFIX",
                       "write PREFIX.csv, .json and .svg (default: PROBLEM-bench)"},
    [OPTION_TORCH] = {"torch", 0, NULL, "as a function on PyTorch's CUDA tensors"},
    [OPTION_MODULE] = {"output", 'o', "FILE.py", "the module to write (default: NAME_torch.py)"},
    [OPTION_NVCC_FLAG] = {"nvcc-flag", 0, "FLAG", "as in --nvcc-flag=--use_fast_math; may repeat"},
    [OPTION_BUILD_DIR] = {"build-dir", 0, "DIR",
                          "where builds are kept (default: ~/.cache/judge-torch)"},
    [OPTION_JSON] = {"json", 0, NULL, "print one JSON value and nothing else"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help"},
};

const struct option_spec *option_spec(enum option option)
{
    return &options[option];
}

bool option_is_in(uint64_t set, enum option option)
{
    return (set >> option & 1) != 0;
}

bool option_find(const char *name, uint64_t allowed, enum option *out, struct error *err)
{
    const char *names[OPTION_COUNT];
    size_t count = 0;

    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (!option_is_in(allowed, option))
            continue;
        if (string_equal(options[option].name, name)) {
            *out = option;
            return true;
        }
        names[count++] = options[option].name;
    }

    const char *nearest = string_closest(name, names, count);
    if (nearest)
        return fail_input(err, "unknown option \"%s\"; did you mean \"%s\"?", name, nearest);
    return fail_input(err, "unknown option \"%s\"", name);
}

static bool find_letter(const char *word, uint64_t allowed, enum option *out, struct error *err)
{
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (option_is_in(allowed, option) && options[option].letter == word[1] &&
            (!word[2] || (options[option].value && isdigit((unsigned char)word[2])))) {
            *out = option;
            return true;
        }
    }
    return fail_input(err, "unknown option \"%s\"", word);
}

/* Reads `--name`, `--name VALUE`, `--name=VALUE`, `-n VALUE` or `-n4`, and steps past it. */
static bool parse_option(struct invocation *invocation, uint64_t allowed, char ***cursor,
                         struct error *err)
{
    AUTO_FREE char *word = xstrdup(*(*cursor)++);
    char *value = strchr(word, '=');
    enum option option;

    if (value)
        *value++ = '\0';

    bool known = string_starts_with(word, "--") ? option_find(word + 2, allowed, &option, err)
                                                : find_letter(word, allowed, &option, err);
    if (!known)
        return false;
    if (!value && word[1] != '-' && word[2])
        value = word + 2;

    if (!options[option].value) {
        option_add(invocation, option, "");
        return !value || fail_input(err, "%s takes no value", word);
    }

    if (!value && **cursor && !string_starts_with(**cursor, "--"))
        value = *(*cursor)++;
    if (!value && **cursor && option == OPTION_NVCC_FLAG)
        return fail_input(err, "%s needs \"=\" before a value that starts with --: %s=%s", word,
                          word, **cursor);
    if (!value || !value[0])
        return fail_input(err, "%s needs a value: %s %s", word, word, options[option].value);

    option_add(invocation, option, value);
    return true;
}

static void values_add(struct option_values *values, const char *value)
{
    *APPEND(values->items, values->count) = xstrdup(value);
}

static void values_free(struct option_values *values)
{
    for (size_t i = 0; i < values->count; i++)
        free(values->items[i]);
    free(values->items);
}

bool invocation_parse(struct invocation *invocation, uint64_t allowed, char **words,
                      struct error *err)
{
    bool only_operands = false;
    bool valid = true;

    while (*words) {
        struct error later_mistake;
        struct error *mistake = valid ? err : &later_mistake;

        if (only_operands || words[0][0] != '-' || !words[0][1]) {
            values_add(&invocation->operands, *words++);
            invocation->operand = invocation->operands.items[0];
        } else if (string_equal(*words, "--")) {
            only_operands = true;
            words++;
        } else {
            valid &= parse_option(invocation, allowed, &words, mistake);
        }
    }
    return valid;
}

void invocation_free(struct invocation *invocation)
{
    for (enum option option = 0; option < OPTION_COUNT; option++)
        values_free(&invocation->options[option]);
    values_free(&invocation->operands);
}

void option_add(struct invocation *invocation, enum option option, const char *value)
{
    values_add(&invocation->options[option], value);
}

bool option_given(const struct invocation *invocation, enum option option)
{
    return invocation->options[option].count > 0;
}

const char *option_value(const struct invocation *invocation, enum option option,
                         const char *fallback)
{
    const struct option_values *values = &invocation->options[option];

    return values->count ? values->items[values->count - 1] : fallback;
}

bool option_count(const struct invocation *invocation, enum option option, int maximum, int *out,
                  struct error *err)
{
    const char *value = option_value(invocation, option, NULL);
    int64_t count = *out;

    if (value && !string_to_integer(value, 1, maximum, &count))
        return fail_input(err, "--%s needs a number from 1 to %d, not \"%s\"", options[option].name,
                          maximum, value);
    *out = (int)count;
    return true;
}
