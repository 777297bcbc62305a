#include "runner/referee/process.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/referee/forge.h"

#include <sodium.h>

struct state {
    const struct support *support;
    struct table table;
    struct forge forge;
    struct problem *problem;
    struct problem_case round; /* the last that was dealt */
    uint64_t buffer_bytes;
    int descriptors[SIDE_COUNT];
};

static bool read_problem(int file, uint64_t bytes, struct problem **out, struct error *err)
{
    AUTO_FREE char *text = xcalloc(bytes + 1, 1);
    AUTO_JSON cJSON *packed = NULL;

    if (!descriptor_read(file, text, bytes))
        return fail_errno(err, "cannot read the problem");
    return json_parse(text, bytes, &packed, err) && problem_unpack(packed, out, err);
}

static bool lay(struct state *state, const struct question *question, int file, struct error *err)
{
    struct table *table = &state->table;
    uint64_t available = table->engine->memory_free();

    if (!read_problem(file, question->packed_bytes, &state->problem, err))
        return false;
    if (question->room > available)
        return fail_system(err, "%s needs %s of the GPU's memory, and only %s is free",
                           state->problem->id, bytes_label(question->room).text,
                           bytes_label(available).text);

    table->problem = state->problem;
    state->buffer_bytes = question->buffer_bytes;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!table->engine->create_shared(state->buffer_bytes, &table->bases[side],
                                          &state->descriptors[side], err))
            return false;
    }
    return true;
}

static bool clear(struct state *state, struct error *err)
{
    forge_free(&state->forge);
    problem_free(state->problem);
    state->problem = NULL;

    for (int side = 0; side < SIDE_COUNT; side++) {
        descriptor_close(&state->descriptors[side]);
        if (!state->table.engine->unmap_shared(state->table.bases[side], state->buffer_bytes, err))
            return false;
    }
    return true;
}

static bool deal(struct state *state, const struct question *question, struct error *err)
{
    if (!state->problem)
        return fail_system(err, "there is no problem to deal");

    state->round = question->round;
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        struct fill *fill = &state->round.arguments[i].fill;

        if (fill->node)
            fill->node = tree_find(state->problem->document, question->fills[i]);
    }
    return table_deal(&state->table, &state->round, err);
}

/* False is a failure of the referee's own. */
static bool consider(struct state *state, const struct question *question, int file,
                     struct answer *answer, struct error *err)
{
    const struct table *table = &state->table;

    switch (question->kind) {
    case QUESTION_OPEN:
        if (sodium_init() < 0)
            return fail_system(err, "cannot start libsodium");
        return table->engine->open(state->support, &answer->card, err);
    case QUESTION_LAY:
        return lay(state, question, file, err);
    case QUESTION_CLEAR:
        return clear(state, err);
    case QUESTION_DEAL:
        return deal(state, question, err);
    case QUESTION_CHECK_REFERENCE:
        return table_check_reference(table, &state->round, &answer->fault, err);
    case QUESTION_CHECK:
        answer->throttled = state->round.ranked && table->engine->is_throttled();
        return table_check(table, &state->round, &answer->mismatch, &answer->fault, err);
    case QUESTION_MIRROR:
        return table_mirror(table, &state->round, err);
    case QUESTION_COMPLAINT:
        return table_read_complaint(table, &state->round, &answer->fault, err);
    case QUESTION_REMEMBER:
        return forge_remember(&state->forge, table, &state->round, err);
    case QUESTION_FORGE:
        return forge_place(&state->forge, table, &state->round, &question->forgery,
                           &answer->differs, err);
    default:
        return true;
    }
}

void referee_serve(int socket, const void *settings)
{
    const struct referee_settings *given = settings;
    struct state state = {
        .support = given->support,
        .table.engine = given->kind == DEVICE_GPU ? &gpu_engine : &cpu_engine,
    };

    for (;;) {
        AUTO_CLOSE int file = -1;
        struct question question;
        struct answer answer = {0};
        struct error err;

        if (!message_receive_record(socket, &question, sizeof question, &file))
            return;
        if (!consider(&state, &question, file, &answer, &err))
            fault_set(&answer.fault, FAULT_JUDGE, 0, "The referee failed: %s.", err.message);

        message_send_record(socket, &answer, sizeof answer,
                            question.kind == QUESTION_SHARE ? state.descriptors[question.side]
                                                            : -1);
    }
}
