/* The referee's process, and the calls that reach it. */
#include "runner/referee/referee.h"

#include "base/child.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/referee/table.h"

#include <sodium.h>

#define PATIENCE_SECONDS 120

enum question_kind {
    QUESTION_SHARE,
    QUESTION_DEAL,
    QUESTION_CHECK_REFERENCE,
    QUESTION_CHECK,
};

struct question {
    enum question_kind kind;
    size_t subject; /* a side or a case */
};

struct answer {
    struct fault fault;
    struct mismatch mismatch;
};

struct referee {
    const struct problem *problem;
    enum device_kind kind;
    const void *kernels;
    struct child child;
};

static bool lay_table(const struct referee *referee, struct table *table,
                      int descriptors[SIDE_COUNT], struct error *err)
{
    uint64_t bytes = layout_largest(referee->problem, referee->kind);

    table->problem = referee->problem;
    table->engine = referee->kind == DEVICE_GPU ? &gpu_engine : &cpu_engine;
    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");
    if (!table->engine->open(referee->kernels, err))
        return false;

    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!table->engine->create_shared(bytes, &table->bases[side], &descriptors[side], err))
            return false;
    }
    return true;
}

static bool consider(const struct table *table, const struct question *question,
                     struct answer *answer, struct error *err)
{
    const struct problem_case *cases = table->problem->cases;

    switch (question->kind) {
    case QUESTION_DEAL:
        return table_deal(table, &cases[question->subject], err);
    case QUESTION_CHECK_REFERENCE:
        return table_check_reference(table, &cases[question->subject], &answer->fault, err);
    case QUESTION_CHECK:
        return table_check(table, &cases[question->subject], &answer->mismatch, &answer->fault,
                           err);
    default:
        return true;
    }
}

static void serve(int socket, const void *context)
{
    struct table table = {0};
    int descriptors[SIDE_COUNT];
    struct question question;
    struct error err;
    bool working = lay_table(context, &table, descriptors, &err);

    while (message_receive_record(socket, &question, sizeof question, NULL)) {
        struct answer answer = {0};

        working = working && consider(&table, &question, &answer, &err);
        if (!working)
            fault_set(&answer.fault, FAULT_JUDGE, 0, "The referee failed: %s.", err.message);

        bool shares = working && question.kind == QUESTION_SHARE;
        message_send_record(socket, &answer, sizeof answer,
                            shares ? descriptors[question.subject] : -1);
    }
}

bool referee_start(const struct problem *problem, enum device_kind kind, const void *kernels,
                   struct referee **out, struct fault *fault)
{
    struct referee *referee = xcalloc(1, sizeof *referee);
    struct error err;

    *referee = (struct referee){problem, kind, kernels};
    if (!child_start(serve, referee, &referee->child, &err)) {
        free(referee);
        return fail_fault(fault, FAULT_JUDGE, "The referee did not start: %s.", err.message);
    }

    *out = referee;
    return true;
}

void referee_stop(struct referee *referee)
{
    if (referee)
        child_stop(&referee->child);
    free(referee);
}

static bool ask(struct referee *referee, struct question question, int *descriptor,
                struct mismatch *mismatch, struct fault *fault)
{
    struct answer answer;

    if (!message_send_record(referee->child.socket, &question, sizeof question, -1) ||
        !child_receive(&referee->child, PATIENCE_SECONDS, &answer, sizeof answer, descriptor))
        return fail_fault(fault, FAULT_JUDGE, "The referee stopped answering.");

    if (mismatch)
        *mismatch = answer.mismatch;
    if (answer.fault.kind != FAULT_NONE)
        *fault = answer.fault;
    return answer.fault.kind == FAULT_NONE;
}

bool referee_share(struct referee *referee, enum side side, int *descriptor, struct fault *fault)
{
    return ask(referee, (struct question){QUESTION_SHARE, side}, descriptor, NULL, fault);
}

bool referee_deal(struct referee *referee, size_t case_index, struct fault *fault)
{
    return ask(referee, (struct question){QUESTION_DEAL, case_index}, NULL, NULL, fault);
}

bool referee_check_reference(struct referee *referee, size_t case_index, struct fault *fault)
{
    return ask(referee, (struct question){QUESTION_CHECK_REFERENCE, case_index}, NULL, NULL, fault);
}

bool referee_check(struct referee *referee, size_t case_index, struct mismatch *mismatch,
                   struct fault *fault)
{
    return ask(referee, (struct question){QUESTION_CHECK, case_index}, NULL, mismatch, fault);
}
