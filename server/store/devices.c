#include "server/store/devices.h"

bool device_note(struct store *store, const char *name, const char *kind, struct error *err)
{
    return store_write(store,
                       "INSERT INTO devices (name, kind, seen_at) VALUES (?1, ?2, " SQL_NOW ")"
                       " ON CONFLICT DO UPDATE SET seen_at = excluded.seen_at",
                       VALUES(TEXT(name), TEXT(kind)), NULL, err);
}

bool devices_read(struct store *store, cJSON **out, struct error *err)
{
    return store_read(store,
                      "SELECT name, kind FROM devices WHERE seen_at > date('now', '-30 days')"
                      " ORDER BY id",
                      NULL, out, err);
}
