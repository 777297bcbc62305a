/* The types of device that workers on other machines have had. */
#pragma once

#include "server/store/store.h"

/* Notes that one has a worker now. */
bool device_note(struct store *store, const char *name, const char *kind, struct error *err);

struct known_device {
    const char *name;
};

/* Those noted in the last 30 days, in the order that they first came, as one block. */
bool devices_read(struct store *store, struct known_device **out, size_t *count, struct error *err);
