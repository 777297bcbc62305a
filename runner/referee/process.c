#include "runner/referee/process.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/referee/forge.h"

#include <sodium.h>

struct state {
    const struct support *support;
    struct buffers buffers;
    struct forge forge;
    struct problem *problem;
    struct problem_case test_case; /* the last that was filled */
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

static bool allocate(struct state *state, const struct request *request, int file,
                     struct error *err)
{
    struct buffers *buffers = &state->buffers;
    uint64_t available = buffers->engine->memory_free();

    if (!read_problem(file, request->packed_bytes, &state->problem, err))
        return false;
    if (request->room > available)
        return fail_system(err, "%s needs %s of the GPU's memory, and only %s is free",
                           state->problem->id, bytes_label(request->room).text,
                           bytes_label(available).text);

    buffers->problem = state->problem;
    state->buffer_bytes = request->buffer_bytes;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!buffers->engine->create_shared(state->buffer_bytes, &buffers->bases[side],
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
        if (!state->buffers.engine->unmap_shared(state->buffers.bases[side], state->buffer_bytes,
                                                 err))
            return false;
    }
    return true;
}

static bool fill_buffers(struct state *state, const struct request *request, struct error *err)
{
    if (!state->problem)
        return fail_system(err, "there is no problem to fill the buffers for");

    state->test_case = request->test_case;
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        struct fill *fill = &state->test_case.arguments[i].fill;

        if (fill->node)
            fill->node = tree_find(state->problem->document, request->fills[i]);
    }
    return buffers_fill(&state->buffers, &state->test_case, err);
}

/* False is a failure of the referee's own. */
static bool serve_request(struct state *state, const struct request *request, int file,
                          struct reply *reply, struct error *err)
{
    const struct buffers *buffers = &state->buffers;

    switch (request->kind) {
    case REQUEST_OPEN:
        if (sodium_init() < 0)
            return fail_system(err, "cannot start libsodium");
        return buffers->engine->open(state->support, &reply->card, err);
    case REQUEST_ALLOCATE:
        return allocate(state, request, file, err);
    case REQUEST_CLEAR:
        return clear(state, err);
    case REQUEST_FILL:
        return fill_buffers(state, request, err);
    case REQUEST_CHECK_REFERENCE:
        return buffers_check_reference(buffers, &state->test_case, &reply->fault, err);
    case REQUEST_CHECK:
        reply->throttled = state->test_case.ranked && buffers->engine->is_throttled();
        return buffers_check(buffers, &state->test_case, &reply->mismatch, &reply->fault, err);
    case REQUEST_COPY_INPUTS:
        return buffers_copy_inputs(buffers, &state->test_case, err);
    case REQUEST_COMPLAINT:
        return buffers_read_complaint(buffers, &state->test_case, &reply->fault, err);
    case REQUEST_REMEMBER:
        return forge_remember(&state->forge, buffers, &state->test_case, err);
    case REQUEST_FORGE:
        return forge_place(&state->forge, buffers, &state->test_case, &request->forgery,
                           &reply->differs, err);
    default:
        return true;
    }
}

void referee_serve(int socket, const void *settings)
{
    const struct referee_settings *given = settings;
    struct state state = {
        .support = given->support,
        .buffers.engine = given->kind == DEVICE_GPU ? &gpu_engine : &cpu_engine,
    };

    for (;;) {
        AUTO_CLOSE int file = -1;
        struct request request;
        struct reply reply = {0};
        struct error err;

        if (!message_receive_record(socket, &request, sizeof request, &file))
            return;
        if (!serve_request(&state, &request, file, &reply, &err))
            fail_judge(&reply.fault, "The referee failed", &err);

        message_send_record(socket, &reply, sizeof reply,
                            request.kind == REQUEST_SHARE ? state.descriptors[request.side] : -1);
    }
}
