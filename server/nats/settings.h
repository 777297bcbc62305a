/* Which workers a machine has, and how it reaches the others. The strings must outlive their user.
 */
#pragma once

#include "server/queue/queue.h"

struct broker_settings {
    const char *url;         /* or several, with commas between; NULL for no broker */
    const char *credentials; /* paths, each of which may be NULL */
    const char *authority;
    const char *certificate;
    const char *key;
};

struct fleet_settings {
    struct local_workers workers;
    struct broker_settings broker;
};
