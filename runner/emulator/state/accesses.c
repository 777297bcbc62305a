#include "runner/emulator/state/accesses.h"

#include "runner/emulator/state/state.h"

void stale_values_add(struct stale_values *stale, const struct lane_access *access, uint32_t skip,
                      uint8_t mask, const unsigned char previous[4])
{
    unsigned char *bytes = stale->bytes[access->lane];

    if (!(stale->lanes >> access->lane & 1))
        memcpy(bytes, access->view->host + access->offset, access->size);
    stale->lanes |= 1U << access->lane;

    for (uint32_t i = skip; i < access->size && i < skip + 4; i++) {
        uint32_t byte = (access->offset + i) % 4;

        if (mask >> byte & 1)
            bytes[i] = previous[byte];
    }
}
