#include "runner/executor/channel.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

void channel_begin_call(struct channel *channel, double time_limit)
{
    channel->time_limit = time_limit;
    channel->seconds_left = time_limit;
}

/* Follows a transfer that moved nothing: waits until another may, or fails. */
static bool wait_to_retry(struct channel *channel, ssize_t count, short event, struct fault *fault)
{
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        channel->closed = true;
        return fail_fault(fault, FAULT_CRASH, "The host code closed its channel to the judge.");
    }

    double deadline = clock_seconds() + channel->seconds_left;
    poll(&(struct pollfd){channel->socket, event, 0}, 1, clock_milliseconds_until(deadline));
    channel->seconds_left = deadline - clock_seconds();

    if (channel->seconds_left <= 0)
        return fail_fault(fault, FAULT_TIME,
                          "The host code ran for more than %g s without returning. Look for an "
                          "endless loop outside the kernels.",
                          channel->time_limit);
    return true;
}

bool channel_read(struct channel *channel, void *bytes, size_t length, struct fault *fault)
{
    unsigned char *next = bytes;

    while (length > 0) {
        size_t ready = channel->end - channel->start;

        if (ready > 0) {
            size_t taken = ready < length ? ready : length;

            memcpy(next, channel->buffer + channel->start, taken);
            channel->start += taken;
            next += taken;
            length -= taken;
            continue;
        }

        ssize_t count =
            recv(channel->socket, channel->buffer, sizeof channel->buffer, MSG_DONTWAIT);
        channel->start = 0;
        channel->end = count > 0 ? (size_t)count : 0;
        if (count <= 0 && !wait_to_retry(channel, count, POLLIN, fault))
            return false;
    }
    return true;
}

bool channel_write(struct channel *channel, const void *bytes, size_t length, struct fault *fault)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = send(channel->socket, (const char *)bytes + done, length - done,
                             MSG_DONTWAIT | MSG_NOSIGNAL);

        if (count > 0)
            done += (size_t)count;
        else if (!wait_to_retry(channel, count, POLLOUT, fault))
            return false;
    }
    return true;
}
