/* The guest's end of the channel, and its main loop. */
#include "runner/guest/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char queue[64 * 1024];
static size_t queued;
static bool owes_payload; /* otherwise the executor has been sent only whole commands */

/* Payloads that are not in the queue, but belong at an offset in it. */
static struct late_payload {
    size_t offset;
    const char *bytes;
    size_t length;
} late_payloads[LATE_COPY_LIMIT];
static size_t late_count;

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
    size_t sent = 0;

    for (size_t i = 0; i < late_count; i++) {
        const struct late_payload *late = &late_payloads[i];

        write_all(queue + sent, late->offset - sent);
        sent = late->offset;
        judge_pause_guards();
        write_all(late->bytes, late->length);
        judge_resume_guards();
    }
    write_all(queue + sent, queued - sent);
    queued = late_count = 0;
}

static void enqueue(const void *bytes, size_t length)
{
    memcpy(queue + queued, bytes, length);
    queued += length;
}

static void enqueue_command(const struct command *command)
{
    struct command located = *command;

    judge_order_command(command);
    judge_locate(&located.site);
    enqueue(&located, sizeof located);
}

void judge_send(const struct command *command, const void *payload)
{
    size_t length = command->payload_bytes;
    bool can_be_queued = length <= sizeof queue - sizeof *command;

    if (!payload && length > 0)
        judge_stop(GUEST_COPIED_BAD_MEMORY);
    if (!can_be_queued || sizeof *command + length > sizeof queue - queued)
        flush();

    enqueue_command(command);
    if (!can_be_queued) {
        owes_payload = true;
        flush();
        write_all(payload, length);
        owes_payload = false;
    } else if (payload) {
        enqueue(payload, length);
    }
}

void judge_send_late(const struct command *command, const void *payload)
{
    if (sizeof *command > sizeof queue - queued)
        flush();

    enqueue_command(command);
    late_payloads[late_count++] = (struct late_payload){queued, payload, command->payload_bytes};
}

void judge_read_late_payloads(void)
{
    if (late_count > 0)
        flush();
}

void judge_send_race(const struct host_site *site, const struct host_race *race)
{
    struct command command = {
        .kind = COMMAND_REPORT_RACE,
        .payload_bytes = sizeof *race,
        .site = *site,
    };

    write_all((const char *)&command, sizeof command);
    write_all((const char *)race, sizeof *race);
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
    bool may_be_guarded = judge_is_pinned(answer, 1);

    judge_send(command, payload);
    flush();
    if (may_be_guarded)
        judge_pause_guards();
    read_all(answer, bytes);
    if (may_be_guarded)
        judge_resume_guards();
}

/* Generated beside the submission, where it sees solve's declaration. */
void judge_call_solve(const uint64_t *arguments, int routine);

/* The link wraps main, so a submission's own is never called, and is dropped. */
int judge_main(void) __asm__("__wrap_main");

int judge_main(void)
{
    for (;;) {
        struct call call;

        judge_end_copies();
        judge_restart_streams();
        fflush(stdout);
        judge_ask(&(struct command){.kind = COMMAND_READY}, NULL, &call, sizeof call);
        judge_call_solve(call.arguments, (int)call.routine);
    }
}
