#include "server/rejudging/rights.h"

#include "server/courses/course.h"

bool rights_read_assignments(struct request *request, int64_t id, struct managed_assignment **out,
                             size_t *count, struct error *err)
{
    static const struct row_field fields[] = {FIELD(struct managed_assignment, id),
                                              FIELD(struct managed_assignment, title),
                                              FIELD(struct managed_assignment, course_id),
                                              FIELD(struct managed_assignment, course),
                                              {0}};

    return store_query(request->site->store,
                       "SELECT a.id, a.title, course_id, courses.title AS course"
                       " FROM assignments AS a JOIN courses ON courses.id = course_id"
                       " WHERE ?3 IN (0, a.id) AND " SQL_MANAGES " ORDER BY a.id DESC",
                       VALUES(STAFF_VALUES(request->user), INTEGER(id)),
                       into_rows(fields, out, count), err);
}

bool rights_share(struct request *request, int64_t rejudge_id, int64_t course_id, struct error *err)
{
    return store_write(request->site->store,
                       "INSERT INTO course_rejudges (rejudge_id, course_id) VALUES (?1, ?2)",
                       VALUES(INTEGER(rejudge_id), INTEGER(course_id)), err);
}

bool rights_read_rejudges(struct request *request, int64_t id, int64_t limit,
                          struct rejudge_id **out, size_t *count, struct error *err)
{
    static const struct row_field fields[] = {FIELD(struct rejudge_id, id), {0}};

    return store_query(request->site->store,
                       "SELECT id FROM rejudges LEFT JOIN course_rejudges ON rejudge_id = id"
                       " WHERE ?3 IN (0, id) AND (user_id = ?1 OR " SQL_MANAGES ")"
                       " ORDER BY id DESC LIMIT ?4",
                       VALUES(STAFF_VALUES(request->user), INTEGER(id), INTEGER(limit)),
                       into_rows(fields, out, count), err);
}

/* An assignment's rejudge is held to this too, since anyone can enrol another course's students. A
 * new version or model is a change even at the same score, as the speed tiers go by both. */
bool rights_check_apply(struct request *request, int64_t rejudge_id, struct error *err)
{
    AUTO_FREE char *changed = NULL;

    return store_query(request->site->store,
                       "SELECT problem FROM regradings AS r"
                       " JOIN submissions AS s ON s.id = submission_id"
                       " JOIN assignment_problems USING (problem)"
                       " JOIN assignments AS a ON a.id = assignment_id"
                       " JOIN enrolments USING (course_id, user_id)"
                       " WHERE rejudge_id = ?3 AND r.verdict != 'judge_error'"
                       " AND ((r.verdict, r.device, r.score, r.problem_version)"
                       "  IS NOT (s.verdict, s.device, s.score, s.problem_version)"
                       "  OR (r.score IS NOT NULL AND r.model != s.model))"
                       " AND created_at >= opens_at AND NOT " SQL_MANAGES " LIMIT 1",
                       VALUES(STAFF_VALUES(request->user), INTEGER(rejudge_id)),
                       into_text(&changed), err) &&
           (!changed || fail_request(request, MHD_HTTP_FORBIDDEN, err,
                                     "this would change results for %s that count in a course "
                                     "which you do not teach, so an admin must apply it",
                                     changed));
}
