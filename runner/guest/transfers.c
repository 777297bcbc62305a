/* Copies between the host and the device.
 *
 * An asynchronous copy with pinned memory happens as late as CUDA allows, so that host code which
 * does not wait for it goes wrong as it would on a card. What comes from the device is held back
 * until a call waits for it. What goes to the device is read when the queue is next sent. Until
 * then the copy is pending, and its host memory is guarded, to tell who touches it too early.
 *
 * That has a cost, so a call of solve gets only so many such copies and faults. After that, copies
 * happen at once. This also releases host code that polls the memory instead of waiting. */
#include "runner/guest/runtime.h"

#include <stdlib.h>
#include <string.h>

#define FAULT_LIMIT 32

/* An instruction that has come back to the same address this often is taken to be polling it. */
#define POLLING_REPEATS 4

#define BIT(copy) ((copy_set)1 << (copy))

static struct copy {
    char *host;
    size_t bytes;
    char *held; /* what came from the device; NULL for a copy to it */
    struct host_site site;
} copies[LATE_COPY_LIMIT];

/* Of this call of solve. */
static struct {
    unsigned copy_count;
    copy_set pending;
    unsigned faults;
    bool gave_up;

    /* Only the first race is reported. */
    struct host_race race;
    struct host_site race_site;
    uintptr_t race_instruction;
    const void *race_address;
    unsigned repeats;
} call;

/* The pending copies, one way, that use any of these bytes. */
static copy_set pending_at(const char *host, size_t bytes, bool to_host)
{
    copy_set found = 0;

    for (unsigned i = 0; i < call.copy_count; i++) {
        if ((copies[i].held != NULL) == to_host && host < copies[i].host + copies[i].bytes &&
            copies[i].host < host + bytes)
            found |= BIT(i);
    }
    return found & call.pending;
}

/* While the guards are paused. */
static void renew_guards(void)
{
    judge_clear_guards();
    for (unsigned i = 0; i < call.copy_count; i++) {
        const struct copy *copy = &copies[i];

        if (call.pending & BIT(i) && (copy->held || !call.race.kind))
            judge_add_guard(copy->host, copy->bytes, copy->held ? GUARD_ALL_ACCESS : GUARD_WRITES);
    }
}

void judge_finish_copies(copy_set finished)
{
    finished &= call.pending;
    if (!finished)
        return;

    judge_pause_guards();
    judge_read_late_payloads();
    for (unsigned i = 0; i < call.copy_count; i++) {
        if (finished & BIT(i) && copies[i].held)
            memcpy(copies[i].host, copies[i].held, copies[i].bytes);
    }

    call.pending &= ~finished;
    renew_guards();
    judge_resume_guards();
}

/* Freeing is left to here, as a signal handler may finish copies. */
static void free_finished(void)
{
    for (unsigned i = 0; i < call.copy_count; i++) {
        if (!(call.pending & BIT(i))) {
            free(copies[i].held);
            copies[i].held = NULL;
        }
    }
}

void judge_end_copies(void)
{
    judge_finish_copies(ALL_COPIES);
    free_finished();
    if (call.copy_count > 0)
        judge_forget_order();
    memset(&call, 0, sizeof call);
}

static void give_up(void)
{
    call.gave_up = true;
    judge_finish_copies(ALL_COPIES);
}

static bool can_be_late(const void *host, size_t bytes)
{
    if (call.gave_up || !judge_is_pinned(host, bytes))
        return false;
    if (call.copy_count == LATE_COPY_LIMIT)
        give_up();
    return !call.gave_up;
}

/* While the guards are paused. */
static void add_pending(const struct command *command, struct copy copy)
{
    unsigned index = call.copy_count++;

    judge_locate(&copy.site);
    copies[index] = copy;
    call.pending |= BIT(index);
    judge_order_copy(command->stream, BIT(index));
    renew_guards();
}

/* call.race_site is the other party. */
static void report(enum host_race_kind kind, copy_set raced)
{
    call.race = (struct host_race){kind, copies[__builtin_ctzll(raced)].site};
    judge_send_race(&call.race_site, &call.race);
}

void judge_copy_to_host(const struct command *command, void *host, bool blocks)
{
    size_t bytes = command->memory.bytes;
    void *held = NULL;

    /* Unlike malloc, posix_memalign may fail without ending the run. */
    free_finished();
    if (!blocks && can_be_late(host, bytes) && posix_memalign(&held, sizeof held, bytes) != 0)
        give_up();

    judge_pause_guards();
    if (held) {
        judge_ask(command, NULL, held, bytes);
        add_pending(command, (struct copy){.host = host, .bytes = bytes, .held = held});
    } else {
        judge_finish_copies(judge_copies_before(command->stream));
        judge_ask(command, NULL, host, bytes);
    }
    judge_resume_guards();
}

/* Sends the bytes as they will be after some copies from the device. */
static void send_after(const struct command *command, const char *host, copy_set earlier)
{
    size_t bytes = command->memory.bytes;
    char *future = memcpy(malloc(bytes), host, bytes);

    for (unsigned i = 0; i < call.copy_count; i++) {
        const struct copy *copy = &copies[i];

        if (!(earlier & BIT(i)))
            continue;

        const char *start = copy->host > host ? copy->host : host;
        const char *end = copy->host + copy->bytes;
        if (end > host + bytes)
            end = host + bytes;
        memcpy(future + (start - host), copy->held + (start - copy->host), (size_t)(end - start));
    }
    judge_send(command, future);
    free(future);
}

void judge_copy_to_device(const struct command *command, const void *host, bool blocks)
{
    size_t bytes = command->memory.bytes;
    copy_set before = judge_copies_before(command->stream);

    if (blocks)
        judge_finish_copies(before);
    if (!judge_is_pinned(host, 1)) {
        judge_send(command, host);
        return;
    }

    bool is_late = !blocks && can_be_late(host, bytes);
    copy_set arriving = pending_at(host, bytes, true);
    if (arriving & ~before && !call.race.kind) {
        judge_locate(&call.race_site);
        report(HOST_RACE_COPIED_DESTINATION, arriving & ~before);
    }

    judge_pause_guards();
    if (arriving & before)
        send_after(command, host, arriving & before);
    else if (is_late)
        judge_send_late(command, host);
    else
        judge_send(command, host);

    if (is_late)
        add_pending(command, (struct copy){.host = (char *)host, .bytes = bytes});
    judge_resume_guards();
}

/* Where reads fault too, a touch of a source may be a read, which is allowed. */
static void look_for_race(const void *address, uintptr_t instruction)
{
    copy_set writing = pending_at(address, 1, true);
    copy_set reading =
        judge_is_guarded(address, GUARD_ALL_ACCESS) ? 0 : pending_at(address, 1, false);

    if (!writing && !reading)
        return;

    call.race_instruction = instruction;
    call.race_address = address;
    judge_unwind(&call.race_site);
    if (writing)
        report(HOST_RACE_USED_DESTINATION, writing);
    else
        report(HOST_RACE_CHANGED_SOURCE, reading);
}

bool judge_touch_guard(const void *address, uintptr_t instruction, bool can_step)
{
    if (!call.race.kind) {
        look_for_race(address, instruction);
    } else if (call.race.kind == HOST_RACE_USED_DESTINATION && address == call.race_address &&
               instruction == call.race_instruction && ++call.repeats == POLLING_REPEATS) {
        call.race.kind = HOST_RACE_POLLED_DESTINATION;
        judge_send_race(&call.race_site, &call.race);
    }

    /* A race is known, so sources need no more guarding, and all that is written over one counts.
     */
    if (call.race.kind && !judge_is_guarded(address, GUARD_ALL_ACCESS)) {
        judge_pause_guards();
        renew_guards();
        judge_resume_guards();
        return false;
    }

    if (can_step && ++call.faults < FAULT_LIMIT)
        return true;
    give_up();
    return false;
}
