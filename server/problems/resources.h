/* What the API and the pages both do to manage problems. docs/managing.md has the JSON. */
#pragma once

#include "server/http/request.h"
#include "server/problems/texts.h"

/* A problem that is on offer, or has a revision, or both. */
struct library_entry {
    const char *id;
    const struct problem *offered; /* NULL if none is */
    struct provenance provenance;
    const struct revision *latest; /* from each origin */
    size_t latest_count;
};

/* It borrows from the request. */
struct library_listing {
    struct revision *revisions;
    struct library_entry *entries;
    size_t count;
    char *trouble; /* as watcher_trouble */
};

bool resource_library(struct request *request, struct library_listing *out, struct error *err);
void library_listing_free(struct library_listing *listing);

#define AUTO_LISTING __attribute__((cleanup(library_listing_free)))

/* The route's revision, the caller's to free. */
bool resource_revision(struct request *request, struct revision **out, bool *is_offered,
                       struct error *err);

/* Without its "result" and "offered". */
cJSON *revision_to_json(const struct revision *revision);

/* `write` gives the JSON of each of its revisions. */
cJSON *library_entry_to_json(const struct library_entry *entry,
                             cJSON *(*write)(const struct revision *revision));

/* Stores the problem that was sent, and queues its check. No path in it is ever
 * opened. A problem that cannot be parsed is an ERROR_INPUT, and is not stored. One that is
 * assigned in a course which the user does not manage is a 403, unless they pushed what is on
 * offer. */
bool resource_push(struct request *request, struct problem_texts *sent, int64_t *revision,
                   struct error *err);

/* Takes back all that was pushed under the route's id; a 403 if it is so assigned, whoever pushed
 * it. */
bool resource_withdraw(struct request *request, struct error *err);
