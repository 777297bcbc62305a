/* Broken and greedy PTX gives a fault, never a crash. These matter most under the sanitizers.
 * HOSTILE_ROUNDS asks for more mutants of each file than the default. */
#include "tests/unit/emulator/check.h"

#define DEFAULT_ROUNDS 1500

static bool run_body(struct rig *rig, const char *before, const char *body)
{
    AUTO_FREE char *ptx = xformat("%s .entry run() { %s }", before, body);

    return rig_open(rig, ptx, EMULATOR_FASTEST) && rig_launch(rig, "run", shape_of(1, 64), NULL);
}

static void limits_and_nonsense_have_their_own_faults(void **state)
{
    static const struct {
        const char *before;
        const char *body;
        enum fault_kind kind;
        const char *words;
    } cases[] = {
        {".global .b8 vast[4000000000][4000000000][4];", "", FAULT_MEMORY, "__device__ variables"},
        {".global .b8 small[2] = {1, 2, 3};", "", FAULT_UNSUPPORTED, "cannot read this PTX"},
        {".address_size 32", "", FAULT_UNSUPPORTED, "cannot read this PTX"},
        {"", "{ ret;", FAULT_UNSUPPORTED, "ends too early"},
        {"", ".reg .b32 %r<4000000000>;", FAULT_MEMORY, "registers"},
        {"", ".local .b8 vast[1000000];", FAULT_MEMORY, "local memory"},
        {"", ".shared .b8 vast[1000000];", FAULT_MEMORY, "shared memory"},
        {"", "bra nowhere;", FAULT_UNSUPPORTED, "`bra nowhere`"},
        {"", ".reg .b32 %r<2>; mov.b32 %r2, 1;", FAULT_UNSUPPORTED, "%r2"},
        {"", ".reg .b32 %r; add.s64 %r, %r, 1;", FAULT_UNSUPPORTED, "add.s64"},
        {"", ".reg .b32 %r; add.s32 1, %r, %r;", FAULT_UNSUPPORTED, "add.s32"},
        {"", ".reg .b32 %r; add.fancy.s32 %r, %r, 1;", FAULT_UNSUPPORTED, "add.fancy.s32"},
        {"", ".reg .b32 %r; xor.sat.b32 %r, %r, 1;", FAULT_UNSUPPORTED, "xor.sat.b32"},
        {"", ".reg .b64 %r; call %r;", FAULT_OUT_OF_BOUNDS, "calls through a pointer"},
        {"", "call run;", FAULT_OUT_OF_BOUNDS, "calls through a pointer"},
        {"", "t: .branchtargets a; brx.idx 1, t; a: ret;", FAULT_TRAP, "trap"},
        {".func f() { .local .b8 a[100000]; call f; }", "call f;", FAULT_TRAP, "its stack"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rig rig;

        assert_fault(&rig, run_body(&rig, cases[i].before, cases[i].body), cases[i].kind,
                     cases[i].words);
        rig_close(&rig);
    }
}

static void deep_nesting_is_refused(void **state)
{
    enum {
        DEPTH = 100000
    };
    AUTO_FREE char *body = xcalloc(2 * DEPTH + 1, 1);
    struct rig rig;

    (void)state;
    memset(body, '{', DEPTH);
    memset(body + DEPTH, '}', DEPTH);
    assert_fault(&rig, run_body(&rig, "", body), FAULT_MEMORY, "nested scopes");
    rig_close(&rig);
}

/* Each use of a branch table becomes two instructions for each of its targets. */
static void code_that_multiplies_is_refused(void **state)
{
    AUTO_TEXT struct text body = {0};
    struct rig rig;

    (void)state;
    text_add(&body, "a: t: .branchtargets a");
    for (int i = 0; i < 2000; i++)
        text_add(&body, ", a");
    for (int i = 0; i < 2000; i++)
        text_add(&body, "; brx.idx 0, t");
    text_add(&body, ";");

    assert_fault(&rig, run_body(&rig, "", text_string(&body)), FAULT_MEMORY, "size of code");
    rig_close(&rig);
}

/* Replaces a word with another of the same file, which mostly keeps the text readable enough to
 * run, or now and then with a stray byte or with the end of the file. */
static char *mutate(const char *ptx, uint64_t *random)
{
    const char *separators = " \t\n.,;[]{}()+";
    size_t length = strlen(ptx);
    const char *hole = ptx + next_random(random) % length;
    const char *word = ptx + next_random(random) % length;

    while (hole > ptx && !strchr(separators, hole[-1]))
        hole--;
    while (word > ptx && !strchr(separators, word[-1]))
        word--;

    int kept = (int)(hole - ptx);
    const char *rest = hole + strcspn(hole, separators);
    if (next_random(random) % 200 == 0)
        return xformat("%.*s ", kept, ptx);
    if (next_random(random) % 20 == 0)
        return xformat("%.*s%c%s", kept, ptx, (int)(next_random(random) % 255 + 1), rest);
    return xformat("%.*s%.*s%s ", kept, ptx, (int)strcspn(word, separators), word, rest);
}

/* Launches each kernel of the text. Gives how many ran to their end. */
static unsigned run_all(const char *ptx)
{
    struct rig rig;
    uint64_t arguments[KERNEL_PARAMETER_LIMIT];
    unsigned finished = 0;
    bool is_open = rig_open(&rig, ptx, EMULATOR_FASTEST);

    arguments[0] = arguments[1] = rig_buffer(&rig, "memory", REGION_OUTPUT, 4096, 4).address;
    for (size_t i = 2; i < COUNT_OF(arguments); i++)
        arguments[i] = 1;

    for (const char *at = ptx; is_open && (at = strstr(at, ".entry ")); at++) {
        const char *start = at + strlen(".entry ");
        AUTO_FREE char *name = xstrndup(start, strcspn(start, "("));

        rig.meter.steps_left = 600000;
        if (rig_launch(&rig, name, shape_of(2, 64), arguments))
            finished++;
        else
            assert_true(rig.fault.kind != FAULT_NONE && rig.fault.kind != FAULT_JUDGE);
    }

    rig_close(&rig);
    return finished;
}

static void the_seed_of_the_mutants_runs(void **state)
{
    AUTO_FREE char *ptx = rig_read(getenv("VARIETY_PTX"));

    (void)state;
    assert_int_equal(run_all(ptx), 3);
}

static void mutants_never_crash(void **state)
{
    const char *asked = getenv("HOSTILE_ROUNDS");
    const char *variable = *state;
    AUTO_FREE char *original = rig_read(getenv(variable));
    int64_t rounds = DEFAULT_ROUNDS;
    uint64_t random = 3;
    int64_t finished = 0;

    assert_true(!asked || string_to_integer(asked, 1, INT32_MAX, &rounds));
    for (int64_t round = 0; round < rounds; round++) {
        AUTO_FREE char *ptx = xstrdup(original);

        for (int change = 0; change <= round % 4; change++) {
            char *mutant = mutate(ptx, &random);

            free(ptx);
            ptx = mutant;
        }
        finished += run_all(ptx);
    }

    /* Otherwise the mutants would be testing little but the first lines of the parser. */
    assert_true(finished > rounds / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_and_nonsense_have_their_own_faults),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(code_that_multiplies_is_refused),
        cmocka_unit_test(the_seed_of_the_mutants_runs),
        cmocka_unit_test_prestate(mutants_never_crash, "CONTROL_PTX"),
        cmocka_unit_test_prestate(mutants_never_crash, "VARIETY_PTX"),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
