#include "runner/executor/host_race.h"

#include <stdio.h>

#define USED_EARLY                                                                          \
    "The host code uses pinned memory that a cudaMemcpyAsync from the device may not have " \
    "written yet: that call returns before it has copied. Wait for the copy first, with "   \
    "cudaStreamSynchronize on its stream or with an event, or use cudaMemcpy."

static const struct {
    enum note_kind kind;
    const char *message;
} wordings[HOST_RACE_KIND_COUNT] = {
    [HOST_RACE_USED_DESTINATION] = {NOTE_RACE, USED_EARLY},
    [HOST_RACE_POLLED_DESTINATION] = {NOTE_POLLED_COPY, USED_EARLY},
    [HOST_RACE_COPIED_DESTINATION] =
        {NOTE_RACE,
         "This copy reads pinned memory that a cudaMemcpyAsync on another stream may not have "
         "written yet. Put both on one stream, or order them with cudaStreamWaitEvent."},
    [HOST_RACE_CHANGED_SOURCE] =
        {NOTE_RACE,
         "The host code overwrites pinned memory that a cudaMemcpyAsync to the device may not have "
         "read yet: that call returns before it has copied. Wait for the copy first, with "
         "cudaStreamSynchronize on its stream or with an event, or give each copy memory of its "
         "own."},
};

struct note host_race_note(const struct host_race *race, const struct host_site *site)
{
    struct note note = {.kind = wordings[race->kind].kind, .site = *site, .other_site = race->copy};

    snprintf(note.message, sizeof note.message, "%s", wordings[race->kind].message);
    return note;
}
