#include "sandbox/capture.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

bool capture_open(struct capture *capture, size_t keep, size_t allowed, struct error *err)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");

    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *capture = (struct capture){
        .reader = ends[0],
        .writer = ends[1],
        .keep = keep,
        .allowed = allowed,
    };
    return true;
}

void capture_clear(struct capture *capture)
{
    text_free(&capture->text);
    capture->counted = 0;
    capture->cut = false;
}

void capture_close(struct capture *capture)
{
    if (capture->allowed == 0)
        return;

    descriptor_close(&capture->reader);
    descriptor_close(&capture->writer);
    text_free(&capture->text);
    capture->allowed = 0;
}

/* Takes what is in the pipe now. False on a flood. */
static bool drain(struct capture *capture)
{
    char chunk[16 * KIB];
    ssize_t count;

    while (capture->counted <= capture->allowed &&
           (count = read(capture->reader, chunk, sizeof chunk)) > 0) {
        size_t room = capture->keep - capture->text.length;

        text_add_bytes(&capture->text, chunk, (size_t)count < room ? (size_t)count : room);
        capture->cut |= (size_t)count > room;
        capture->counted += (size_t)count;
    }
    return capture->counted <= capture->allowed;
}

enum wait_result capture_wait(struct capture *capture, int descriptor, double deadline)
{
    for (;;) {
        struct pollfd watched[] = {{descriptor, POLLIN, 0}, {capture->reader, POLLIN, 0}};
        int milliseconds = clock_milliseconds_until(deadline);

        poll(watched, COUNT_OF(watched), milliseconds);
        if (!drain(capture))
            return WAIT_FLOODED;
        if (watched[0].revents)
            return WAIT_READY;
        if (milliseconds == 0)
            return WAIT_TIMED_OUT;
    }
}
