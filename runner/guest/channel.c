/* The guest's end of the channel, and its main loop. */
#include "runner/guest/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char queue[64 * 1024];
static size_t queued;
static bool owes_payload; /* otherwise the executor has been sent only whole commands */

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
    memcpy(queue + queued, bytes, length);
    queued += length;
}

void judge_send(const struct command *command, const void *payload)
{
    size_t length = command->payload_bytes;
    bool can_be_queued = length <= sizeof queue - sizeof *command;
    struct command located = *command;

    if (!payload && length > 0)
        judge_stop(GUEST_COPIED_BAD_MEMORY);
    if (!can_be_queued || sizeof located + length > sizeof queue - queued)
        flush();

    judge_locate(&located.site);
    enqueue(&located, sizeof located);
    if (!can_be_queued) {
        owes_payload = true;
        flush();
        write_all(payload, length);
        owes_payload = false;
    } else if (payload) {
        enqueue(payload, length);
    }
}

/* An executor that is waiting for a payload has its command's site already. */
void judge_send_last(const struct host_site *site)
{
    struct command command = {.kind = COMMAND_STOP, .site = *site};

    if (!owes_payload)
        (void)!write(GUEST_CHANNEL, &command, sizeof command);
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
