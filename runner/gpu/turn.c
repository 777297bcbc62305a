#include "runner/gpu/turn.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Two cards that chance to share a slot take turns with each other, which is slow but safe. */
#define SLOTS 4096

static bool lock(const struct turn *turn, int command, unsigned slot)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = slot, .l_len = 1};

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
    return lock(turn, F_OFD_SETLKW, turn->slot) || fail_errno(err, "cannot lock the GPU");
}

bool turn_try(const struct turn *turn)
{
    return lock(turn, F_OFD_SETLK, turn->slot);
}

/* One by one, as busy cards might never all be free at once. */
bool turn_take_all(const struct turn *turn, struct error *err)
{
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        if (!turn_take(&(struct turn){turn->file, slot}, err))
            return false;
    }
    return true;
}

void turn_release(const struct turn *turn)
{
    if (turn->file >= 0)
        fcntl(turn->file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
}
