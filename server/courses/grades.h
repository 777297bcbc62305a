/* Grades, worked out from the submissions whenever they are asked for, so that a rejudge or a
 * change to the assignment shows at once. A mark is for one problem, and a grade for one
 * assignment. The course's managers get every student, in order of name. A student gets only
 * their own. */
#pragma once

#include "runner/core/device.h"
#include "server/courses/assignment.h"
#include "server/courses/people.h"

/* What adds up, from marks to a grade and from grades to a total. */
struct grade_tally {
    double points;
    int attempts;
    int pending;
    int needs_regrading; /* judge errors that may have cost points */
    int outdated_scores;
    bool late; /* an accepted submission that counts was */
};

/* A ranked submission, as far as marking goes. */
struct marked_attempt {
    int64_t id;
    char created_at[32];
    char verdict[32]; /* empty while it is pending */
    bool accepted;
    char device[sizeof((struct device *)0)->name];
    char model[32];
    struct scored_work work;
};

struct mark {
    const struct assigned_problem *problem;
    struct grade_tally tally;

    /* The accepted attempt with the most points, else the latest. All zero if there is none. */
    struct marked_attempt counted;
    struct award award;
    double correctness;
    double ratio;         /* of the score to the baseline; 0 unless there are both */
    bool awaits_baseline; /* so its points for speed are not known yet */
};

struct grade {
    const struct student *student;
    int64_t extension; /* the student's own deadline; 0 if they have none */
    struct grade_tally tally;
    struct mark *marks; /* one for each of the assignment's problems; NULL in a gradebook */
};

/* One assignment's, which it borrows. Starts as {0}. */
struct grades {
    const struct assignment *assignment;
    struct student *students;
    struct grade *items; /* one for each student */
    size_t count;
    struct grade_tally total; /* of them all */
};

bool grades_read(struct request *request, const struct assignment *assignment, struct grades *out,
                 struct error *err);
void grades_free(struct grades *grades);

#define AUTO_GRADES __attribute__((cleanup(grades_free)))

struct gradebook_row {
    const struct student *student;
    struct grade *grades; /* one for each assignment */
    struct grade_tally total;
};

/* A whole course's. Starts as {0}. */
struct gradebook {
    struct assignments assignments;
    struct student *students;
    struct gradebook_row *rows; /* one for each student */
    size_t count;
    struct grade_tally total; /* of them all */
};

bool gradebook_read(struct request *request, const struct course *course, struct gradebook *out,
                    struct error *err);
void gradebook_free(struct gradebook *book);

#define AUTO_GRADEBOOK __attribute__((cleanup(gradebook_free)))

/* As web/openapi.json describes them. */
cJSON *mark_to_json(const struct mark *mark);
cJSON *grades_to_json(const struct grades *grades);
cJSON *gradebook_to_json(const struct gradebook *book);
