#include "runner/referee/referee.h"

#include "base/child.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/referee/process.h"

#define PATIENCE_SECONDS 120

#define START_FAILED "The referee did not start"

struct referee {
    struct child child;
    struct reply reply; /* the last */
};

bool referee_start(enum device_kind kind, const struct support *support, struct referee **out,
                   struct fault *fault)
{
    struct child child;
    struct error err;

    if (!child_start(referee_serve, &(struct referee_settings){kind, support}, &child, &err))
        return fail_judge(fault, START_FAILED, &err);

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

static bool exchange(struct referee *referee, const struct request *request, int sent,
                     int *received, struct fault *fault)
{
    struct reply *reply = &referee->reply;

    *reply = (struct reply){0};
    if (!message_send_record(referee->child.socket, request, sizeof *request, sent) ||
        !child_receive(&referee->child, PATIENCE_SECONDS, reply, sizeof *reply, received))
        return fail_fault(fault, FAULT_JUDGE, "The referee stopped answering.");

    if (reply->fault.kind != FAULT_NONE)
        *fault = reply->fault;
    return reply->fault.kind == FAULT_NONE;
}

static bool ask(struct referee *referee, enum request_kind kind, struct fault *fault)
{
    return exchange(referee, &(struct request){kind}, -1, NULL, fault);
}

bool referee_open(struct referee *referee, struct card *card, struct fault *fault)
{
    if (!ask(referee, REQUEST_OPEN, fault))
        return false;

    *card = referee->reply.card;
    return true;
}

bool referee_allocate(struct referee *referee, const struct problem *problem, uint64_t bytes,
                      uint64_t room, struct fault *fault)
{
    AUTO_JSON cJSON *packed = problem_pack(problem);
    AUTO_FREE char *printed = json_print(packed);
    AUTO_TEXT struct text text = {0};
    AUTO_CLOSE int file = -1;
    struct error err;

    text_add(&text, printed);
    if (!descriptor_holding(&text, &file, &err))
        return fail_judge(fault, START_FAILED, &err);

    struct request request = {REQUEST_ALLOCATE, .packed_bytes = text.length, .buffer_bytes = bytes,
                              .room = room};
    return exchange(referee, &request, file, NULL, fault);
}

bool referee_clear(struct referee *referee, struct fault *fault)
{
    return ask(referee, REQUEST_CLEAR, fault);
}

bool referee_share(struct referee *referee, enum side side, int *descriptor, struct fault *fault)
{
    return exchange(referee, &(struct request){REQUEST_SHARE, side}, -1, descriptor, fault);
}

bool referee_fill(struct referee *referee, const struct problem_case *test_case,
                  struct fault *fault)
{
    struct request request = {REQUEST_FILL, .test_case = *test_case};

    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        if (test_case->arguments[i].fill.node)
            request.fills[i] = test_case->arguments[i].fill.node->number;
    }
    return exchange(referee, &request, -1, NULL, fault);
}

bool referee_copy_inputs(struct referee *referee, struct fault *fault)
{
    return ask(referee, REQUEST_COPY_INPUTS, fault);
}

bool referee_check_reference(struct referee *referee, struct fault *fault)
{
    return ask(referee, REQUEST_CHECK_REFERENCE, fault);
}

bool referee_check(struct referee *referee, struct mismatch *mismatch, bool *throttled,
                   struct fault *fault)
{
    bool right = ask(referee, REQUEST_CHECK, fault);

    *mismatch = referee->reply.mismatch;
    *throttled = referee->reply.throttled;
    return right;
}

bool referee_read_complaint(struct referee *referee, struct fault *fault)
{
    return ask(referee, REQUEST_COMPLAINT, fault);
}

bool referee_remember(struct referee *referee, struct fault *fault)
{
    return ask(referee, REQUEST_REMEMBER, fault);
}

bool referee_forge(struct referee *referee, const struct forgery *forgery, bool *differs,
                   struct fault *fault)
{
    bool forged =
        exchange(referee, &(struct request){REQUEST_FORGE, .forgery = *forgery}, -1, NULL, fault);

    *differs = referee->reply.differs;
    return forged;
}
