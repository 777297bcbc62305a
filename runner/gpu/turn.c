#include "runner/gpu/turn.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Two cards that chance to share a slot take turns with each other, which is slow but safe. */
#define SLOTS 4096

static bool lock(const struct turn *turn, int command)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = turn->slot, .l_len = 1};

    return turn->file < 0 || TEMP_FAILURE_RETRY(fcntl(turn->file, command, &range)) == 0;
}

bool turn_open(const char *path, const unsigned char uuid[16], struct turn *out, struct error *err)
{
    int file = open(path, O_RDWR | O_CLOEXEC);

    if (file < 0)
        return fail_errno(err, "cannot open %s", path);

    *out = (struct turn){file, (unsigned)(uuid[0] << 8 | uuid[1]) % SLOTS};
    return true;
}

void turn_close(struct turn *turn)
{
    turn_release(turn);
    descriptor_close(&turn->file);
}

bool turn_take(const struct turn *turn, struct error *err)
{
    return lock(turn, F_OFD_SETLKW) || fail_errno(err, "cannot lock the GPU");
}

bool turn_try(const struct turn *turn)
{
    return lock(turn, F_OFD_SETLK);
}

static void interrupt_the_wait(int number)
{
    (void)number;
}

/* As one range, so that none is held while another is waited for. */
bool turn_take_all(const struct turn *turn, unsigned seconds)
{
    struct flock range = {.l_type = F_WRLCK, .l_len = SLOTS};
    struct sigaction usual;

    if (turn->file < 0)
        return true;

    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_the_wait}, &usual);
    alarm(seconds);
    bool taken = fcntl(turn->file, F_OFD_SETLKW, &range) == 0;
    alarm(0);
    sigaction(SIGALRM, &usual, NULL);
    return taken;
}

void turn_release(const struct turn *turn)
{
    if (turn->file >= 0)
        fcntl(turn->file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
}
