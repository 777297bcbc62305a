#include "server/store/devices.h"

bool device_note(struct store *store, const char *name, const char *kind, struct error *err)
{
    return store_write(store,
                       "INSERT INTO devices (name, kind, seen_at) VALUES (?1, ?2, " SQL_NOW ")"
                       " ON CONFLICT DO UPDATE SET seen_at = excluded.seen_at",
                       VALUES(TEXT(name), TEXT(kind)), err);
}

bool devices_read(struct store *store, struct known_device **out, size_t *count, struct error *err)
{
    static const struct row_field fields[] = {FIELD(struct known_device, name), {0}};

    return store_query(
        store, "SELECT name FROM devices WHERE seen_at > date('now', '-30 days') ORDER BY id", NULL,
        into_rows(fields, out, count), err);
}
