#include "server/courses/grades.h"

#include "base/memory.h"
#include "server/store/models.h"

/* An attempt, and the problem that it was for. */
struct attempt_row {
    const char *problem;
    bool is_judge_error;
    struct marked_attempt attempt;
};

static const struct row_field attempt_fields[] = {
    FIELD(struct attempt_row, problem),
    FIELD(struct attempt_row, is_judge_error),
    FIELD(struct attempt_row, attempt.id),
    FIELD(struct attempt_row, attempt.created_at),
    FIELD(struct attempt_row, attempt.verdict),
    FIELD(struct attempt_row, attempt.accepted),
    FIELD(struct attempt_row, attempt.device),
    FIELD(struct attempt_row, attempt.model),
    FIELD(struct attempt_row, attempt.work.received),
    FIELD(struct attempt_row, attempt.work.score),
    FIELD(struct attempt_row, attempt.work.baseline),
    {0},
};

static void add_tally(struct grade_tally *sum, const struct grade_tally *part)
{
    sum->points = points_round(sum->points + part->points);
    sum->attempts += part->attempts;
    sum->pending += part->pending;
    sum->needs_regrading += part->needs_regrading;
    sum->outdated_scores += part->outdated_scores;
    sum->late |= part->late;
}

/* Of two that earn the same, one on time is better, then the faster, then the earlier. */
static bool replaces_counted(const struct mark *mark, const struct marked_attempt *attempt,
                             const struct award *award)
{
    const struct marked_attempt *counted = &mark->counted;

    if (!counted->accepted || !attempt->accepted)
        return !counted->accepted;
    if (award->points != mark->award.points)
        return award->points > mark->award.points;
    if (award->days_late != mark->award.days_late)
        return award->days_late < mark->award.days_late;

    return string_equal(attempt->device, counted->device) &&
           string_equal(attempt->model, counted->model) &&
           attempt->work.score < counted->work.score;
}

static void count_attempt(struct mark *mark, const struct attempt_row *row,
                          const struct deadline *deadline)
{
    const struct marked_attempt *attempt = &row->attempt;
    const struct rubric *rubric = attempt->accepted ? &mark->problem->rubric : &(struct rubric){0};
    struct award award = points_award(rubric, deadline, &attempt->work);

    mark->tally.attempts++;
    mark->tally.pending += !attempt->verdict[0];
    mark->tally.needs_regrading += row->is_judge_error;
    mark->tally.outdated_scores += attempt->accepted && model_is_outdated(attempt->model);
    if (replaces_counted(mark, attempt, &award)) {
        mark->counted = *attempt;
        mark->award = award;
    }
}

static struct mark make_mark(const struct assigned_problem *problem,
                             const struct deadline *deadline, const struct attempt_row *rows,
                             size_t count)
{
    struct mark mark = {.problem = problem};
    const struct scored_work *work = &mark.counted.work;

    for (size_t i = 0; i < count; i++) {
        if (string_equal(rows[i].problem, problem->id))
            count_attempt(&mark, &rows[i], deadline);
    }
    if (!mark.counted.accepted)
        return mark;

    mark.tally.points = mark.award.points;
    mark.tally.late = mark.award.days_late > 0;
    if (mark.award.points >= points_possible(&problem->rubric))
        mark.tally.needs_regrading = 0;

    mark.correctness = problem->rubric.correct;
    if (work->baseline > 0)
        mark.ratio = work->score / work->baseline;
    else
        mark.awaits_baseline = problem->rubric.tier_count > 0;
    return mark;
}

/* A query for each student keeps memory small, and lets other requests' reads in between. */
static bool read_grade(struct store *store, const struct assignment *assignment,
                       const struct student *student, struct grade *out, struct error *err)
{
    const struct value *values = VALUES(INTEGER(assignment->id), INTEGER(student->id));
    struct deadline deadline = assignment->deadline;
    AUTO_FREE struct attempt_row *rows = NULL;
    int64_t extension;
    size_t count;

    if (!store_query(store,
                     "SELECT unixepoch(due_at) FROM extensions"
                     " WHERE assignment_id = ?1 AND user_id = ?2",
                     values, into_integer(&extension), err) ||
        !store_query(store,
                     "SELECT p.problem, s.id, created_at, verdict, device, model, score,"
                     " verdict = 'accepted' AS accepted, verdict = 'judge_error' AS is_judge_error,"
                     " unixepoch(substr(created_at, 1, 19)) AS received,"
                     " " SQL_BASELINE " AS baseline FROM assignments AS a"
                     " CROSS JOIN assignment_problems AS p ON assignment_id = a.id"
                     " CROSS JOIN submissions AS s USING (problem)"
                     " WHERE a.id = ?1 AND user_id = ?2 AND run IS NULL AND created_at >= opens_at"
                     " ORDER BY p.problem, s.id",
                     values, into_rows(attempt_fields, &rows, &count), err))
        return false;

    *out = (struct grade){student, .marks = xcalloc(assignment->problem_count, sizeof *out->marks)};

    /* An extension lapses when the deadline is moved past it. */
    if (extension > deadline.due)
        deadline.due = out->extension = extension;

    for (size_t i = 0; i < assignment->problem_count; i++) {
        out->marks[i] = make_mark(&assignment->problems[i], &deadline, rows, count);
        add_tally(&out->tally, &out->marks[i].tally);
    }
    return true;
}

static bool read_students(struct request *request, const struct course *course,
                          struct student **out, size_t *count, struct error *err)
{
    return store_query(
        request->site->store,
        "SELECT " STUDENT_COLUMNS " FROM enrolments JOIN users ON id = user_id"
        " WHERE course_id = ?1 AND (?2 OR id = ?3) ORDER BY name",
        VALUES(INTEGER(course->id), INTEGER(course->manages), INTEGER(request->user.id)),
        into_rows(student_fields, out, count), err);
}

bool grades_read(struct request *request, const struct assignment *assignment, struct grades *out,
                 struct error *err)
{
    if (!read_students(request, &assignment->course, &out->students, &out->count, err))
        return false;

    out->assignment = assignment;
    out->items = xcalloc(out->count, sizeof *out->items);
    for (size_t i = 0; i < out->count; i++) {
        if (!read_grade(request->site->store, assignment, &out->students[i], &out->items[i], err))
            return false;
        add_tally(&out->total, &out->items[i].tally);
    }
    return true;
}

void grades_free(struct grades *grades)
{
    for (size_t i = 0; i < grades->count; i++)
        free(grades->items[i].marks);
    free(grades->items);
    free(grades->students);
}

static bool read_row(struct store *store, const struct assignments *assignments,
                     const struct student *student, struct gradebook_row *row, struct error *err)
{
    row->student = student;
    row->grades = xcalloc(assignments->count, sizeof *row->grades);

    for (size_t i = 0; i < assignments->count; i++) {
        struct grade *grade = &row->grades[i];

        if (!read_grade(store, &assignments->items[i], student, grade, err))
            return false;

        add_tally(&row->total, &grade->tally);
        free(grade->marks);
        grade->marks = NULL;
    }
    return true;
}

bool gradebook_read(struct request *request, const struct course *course, struct gradebook *out,
                    struct error *err)
{
    if (!assignments_read(request, course, &out->assignments, err) ||
        !read_students(request, course, &out->students, &out->count, err))
        return false;

    out->rows = xcalloc(out->count, sizeof *out->rows);
    for (size_t i = 0; i < out->count; i++) {
        if (!read_row(request->site->store, &out->assignments, &out->students[i], &out->rows[i],
                      err))
            return false;
        add_tally(&out->total, &out->rows[i].total);
    }
    return true;
}

void gradebook_free(struct gradebook *book)
{
    for (size_t i = 0; i < book->count; i++)
        free(book->rows[i].grades);
    free(book->rows);
    free(book->students);
    assignments_free(&book->assignments);
}
