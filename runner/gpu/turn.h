/* Whose turn it is on a card. A worker holds it for all that its processes do there, from opening a
 * context to closing one, so nothing of any judge's runs beside a timed round.
 *
 * It is a lock on one byte of the driver's control device, which every user of a card can open.
 * Judges with other owners, caches or data folders therefore take turns too. */
#pragma once

#include "base/error.h"

#define TURN_FILE "/dev/nvidiactl"

/* Without a file, as for the emulator, it is always this process's turn. */
struct turn {
    int file;
    unsigned slot;
};

#define NO_TURN ((struct turn){.file = -1})

bool turn_open(const char *path, const unsigned char uuid[16], struct turn *out, struct error *err);

/* Also gives the turn up. */
void turn_close(struct turn *turn);

/* Waits for it. The holder may take it again. */
bool turn_take(const struct turn *turn, struct error *err);

/* Takes it only if no one holds it. */
bool turn_try(const struct turn *turn);

/* Waits that long for the turn on every card, for work that does not yet know its own. The process
 * must have one thread. */
bool turn_take_all(const struct turn *turn, unsigned seconds);

void turn_release(const struct turn *turn);
