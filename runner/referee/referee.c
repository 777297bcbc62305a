#include "runner/referee/referee.h"

#include "base/child.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/referee/process.h"

#define PATIENCE_SECONDS 120

struct referee {
    struct child child;
    struct answer answer; /* the last */
};

static bool fail_judge(const struct error *err, struct fault *fault)
{
    return fail_fault(fault, FAULT_JUDGE, "The referee did not start: %s.", err->message);
}

bool referee_start(enum device_kind kind, const struct support *support, struct referee **out,
                   struct fault *fault)
{
    struct child child;
    struct error err;

    if (!child_start(referee_serve, &(struct referee_settings){kind, support}, &child, &err))
        return fail_judge(&err, fault);

    *out = xcalloc(1, sizeof **out);
    (*out)->child = child;
    return true;
}

void referee_stop(struct referee *referee)
{
    if (referee)
        child_stop(&referee->child);
    free(referee);
}

bool referee_is_alive(const struct referee *referee)
{
    return !descriptor_is_ready(referee->child.socket, 0);
}

static bool exchange(struct referee *referee, const struct question *question, int sent,
                     int *received, struct fault *fault)
{
    struct answer *answer = &referee->answer;

    *answer = (struct answer){0};
    if (!message_send_record(referee->child.socket, question, sizeof *question, sent) ||
        !child_receive(&referee->child, PATIENCE_SECONDS, answer, sizeof *answer, received))
        return fail_fault(fault, FAULT_JUDGE, "The referee stopped answering.");

    if (answer->fault.kind != FAULT_NONE)
        *fault = answer->fault;
    return answer->fault.kind == FAULT_NONE;
}

static bool ask(struct referee *referee, enum question_kind kind, struct fault *fault)
{
    return exchange(referee, &(struct question){kind}, -1, NULL, fault);
}

bool referee_open(struct referee *referee, struct card *card, struct fault *fault)
{
    if (!ask(referee, QUESTION_OPEN, fault))
        return false;

    *card = referee->answer.card;
    return true;
}

bool referee_lay(struct referee *referee, const struct problem *problem, uint64_t bytes,
                 uint64_t room, struct fault *fault)
{
    AUTO_JSON cJSON *packed = problem_pack(problem);
    AUTO_FREE char *printed = json_print(packed);
    AUTO_TEXT struct text text = {0};
    AUTO_CLOSE int file = -1;
    struct error err;

    text_add(&text, printed);
    if (!descriptor_holding(&text, &file, &err))
        return fail_judge(&err, fault);

    struct question question = {QUESTION_LAY, .packed_bytes = text.length, .buffer_bytes = bytes,
                                .room = room};
    return exchange(referee, &question, file, NULL, fault);
}

bool referee_clear(struct referee *referee, struct fault *fault)
{
    return ask(referee, QUESTION_CLEAR, fault);
}

bool referee_share(struct referee *referee, enum side side, int *descriptor, struct fault *fault)
{
    return exchange(referee, &(struct question){QUESTION_SHARE, side}, -1, descriptor, fault);
}

bool referee_deal(struct referee *referee, const struct problem_case *round, struct fault *fault)
{
    struct question question = {QUESTION_DEAL, .round = *round};

    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        if (round->arguments[i].fill.node)
            question.fills[i] = round->arguments[i].fill.node->number;
    }
    return exchange(referee, &question, -1, NULL, fault);
}

bool referee_mirror(struct referee *referee, struct fault *fault)
{
    return ask(referee, QUESTION_MIRROR, fault);
}

bool referee_check_reference(struct referee *referee, struct fault *fault)
{
    return ask(referee, QUESTION_CHECK_REFERENCE, fault);
}

bool referee_check(struct referee *referee, struct mismatch *mismatch, bool *throttled,
                   struct fault *fault)
{
    bool right = ask(referee, QUESTION_CHECK, fault);

    *mismatch = referee->answer.mismatch;
    *throttled = referee->answer.throttled;
    return right;
}

bool referee_hear_checker(struct referee *referee, struct fault *fault)
{
    return ask(referee, QUESTION_COMPLAINT, fault);
}

bool referee_remember(struct referee *referee, struct fault *fault)
{
    return ask(referee, QUESTION_REMEMBER, fault);
}

bool referee_forge(struct referee *referee, const struct forgery *forgery, bool *differs,
                   struct fault *fault)
{
    bool forged =
        exchange(referee, &(struct question){QUESTION_FORGE, .forgery = *forgery}, -1, NULL, fault);

    *differs = referee->answer.differs;
    return forged;
}
