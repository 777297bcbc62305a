/* Which workers a machine has, and how it reaches the others. The strings must outlive their user.
 */
#pragma once

#include "runner/core/device.h"

#define NO_WORKERS (-1)

struct broker_settings {
    const char *url;         /* or several, with commas between; NULL for no broker */
    const char *credentials; /* paths, each of which may be NULL */
    const char *authority;
    const char *certificate;
    const char *key;
};

struct fleet_settings {
    enum device_choice device;
    int worker_count;  /* for each device; 0 for as many as suit the machine; or NO_WORKERS */
    const char *usual; /* with NO_WORKERS, the wish for registry_wish_usual */
    int timeout;       /* the seconds after which a silent worker loses its job */
    struct broker_settings broker;
};
