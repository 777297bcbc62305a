/* The guest's end of the channel, and its main loop. */
#include "runner/guest/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char queue[64 * 1024];
static size_t queued;

static _Noreturn void stop_after_failed_transfer(ssize_t count)
{
    judge_stop(count < 0 && errno == EFAULT ? GUEST_COPIED_BAD_MEMORY : GUEST_LOST_CHANNEL);
}

static void write_all(const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t count = write(GUEST_CHANNEL, bytes, length);

        if (count <= 0)
            stop_after_failed_transfer(count);
        bytes += count;
        length -= (size_t)count;
    }
}

static void read_all(char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t count = read(GUEST_CHANNEL, bytes, length);

        if (count <= 0)
            stop_after_failed_transfer(count);
        bytes += count;
        length -= (size_t)count;
    }
}

static void flush(void)
{
    write_all(queue, queued);
    queued = 0;
}

static void enqueue(const void *bytes, size_t length)
{
    if (length > sizeof queue - queued)
        flush();

    if (length > sizeof queue) {
        write_all(bytes, length);
    } else {
        memcpy(queue + queued, bytes, length);
        queued += length;
    }
}

void judge_send(const struct command *command, const void *payload)
{
    enqueue(command, sizeof *command);
    if (payload)
        enqueue(payload, command->payload_bytes);
    else if (command->payload_bytes > 0)
        judge_stop(GUEST_COPIED_BAD_MEMORY);
}

void judge_ask(const struct command *command, const void *payload, void *answer, size_t bytes)
{
    judge_send(command, payload);
    flush();
    read_all(answer, bytes);
}

/* Generated beside the submission, where it sees solve's declaration. */
void judge_call_solve(const uint64_t *arguments, int routine);

/* The link wraps main, so a submission's own is never called, and is dropped. */
int judge_main(void) __asm__("__wrap_main");

int judge_main(void)
{
    for (;;) {
        struct call call;

        fflush(stdout);
        judge_ask(&(struct command){.kind = COMMAND_READY}, NULL, &call, sizeof call);
        judge_call_solve(call.arguments, (int)call.routine);
    }
}
