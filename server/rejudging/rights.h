/* Which rejudges are whose. The request's user is an instructor or an admin. */
#pragma once

#include "server/http/request.h"

struct managed_assignment {
    int64_t id;
    const char *title;
    int64_t course_id;
    const char *course;
};

/* The assignments that the user manages, the newest first, as one block (see into_rows); or, unless
 * `id` is 0, that one if it is among them. */
bool rights_read_assignments(struct request *request, int64_t id, struct managed_assignment **out,
                             size_t *count, struct error *err);

/* Opens a rejudge to the instructors of a course. Until then it is its starter's and the admins'.
 */
bool rights_share(struct request *request, int64_t rejudge_id, int64_t course_id,
                  struct error *err);

struct rejudge_id {
    int64_t id;
};

/* Likewise, the newest rejudges that the user may read and end. */
bool rights_read_rejudges(struct request *request, int64_t id, int64_t limit,
                          struct rejudge_id **out, size_t *count, struct error *err);

/* Refuses with 403 if the results so far would change a submission that counts in a course which
 * the user does not manage. */
bool rights_check_apply(struct request *request, int64_t rejudge_id, struct error *err);
