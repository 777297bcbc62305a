/* What the API and the pages both do with rejudges. */
#pragma once

#include "server/http/request.h"
#include "server/store/rejudges.h"

#define LISTED_REJUDGES 50
#define LISTED_CHANGES 200

/* What is to be rejudged. Exactly one of these should be given. */
struct rejudge_wish {
    const char *problem;
    const char *user;
    const char *model;
    bool has_assignment;
    double assignment;
};

bool resource_rejudge_start(struct request *request, const struct rejudge_wish *wish, int64_t *id,
                            struct error *err);

/* An array of the latest that are the user's to see, each as `write` gives it. */
bool resource_rejudges(struct request *request, cJSON *(*write)(const struct rejudge *rejudge),
                       cJSON **out, struct error *err);

/* The id in the route, of a rejudge that the user may read and end. Any other is a 404. */
bool resource_rejudge_id(struct request *request, int64_t *out, struct error *err);

/* A rejudge, and a page of its changes. */
struct rejudge_report {
    struct rejudge *rejudge;
    struct rejudge_change *changes;
    size_t change_count;
    int64_t next; /* the offset of the next page; 0 if there is none */
};

/* From the query's `offset`. The report starts as {0}, and must be freed even after a failure. */
bool resource_rejudge(struct request *request, int64_t id, struct rejudge_report *report,
                      struct error *err);
void rejudge_report_free(struct rejudge_report *report);

#define AUTO_REJUDGE_REPORT __attribute__((cleanup(rejudge_report_free)))

enum rejudge_ending {
    REJUDGE_APPLY,
    REJUDGE_DISCARD,
};

/* Ends the route's rejudge, and gives its id. */
bool resource_rejudge_end(struct request *request, enum rejudge_ending ending, int64_t *id,
                          struct error *err);
