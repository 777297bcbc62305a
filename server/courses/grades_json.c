#include "server/courses/grades.h"

#include "base/zone_time.h"

static const char *or_null(const char *string)
{
    return string[0] ? string : NULL;
}

static void add_counts(cJSON *json, const struct grade_tally *tally)
{
    json_add_number(json, "attempts", tally->attempts);
    json_add_number(json, "pending", tally->pending);
    json_add_number(json, "needs_regrading", tally->needs_regrading);
    json_add_number(json, "outdated_scores", tally->outdated_scores);
}

static void add_extension(cJSON *json, const struct grade *grade)
{
    struct label stamp = time_stamp(grade->extension);

    json_add_string(json, "extension", grade->extension ? stamp.text : NULL);
}

cJSON *mark_to_json(const struct mark *mark)
{
    const struct marked_attempt *counted = &mark->counted;
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "problem", mark->problem->id);
    json_add_number(json, "points", mark->tally.points);
    json_add_number(json, "correctness", mark->correctness);
    json_add_number_if(json, "speed", !mark->awaits_baseline, mark->award.speed);
    json_add_number(json, "days_late", mark->award.days_late);
    json_add_number(json, "penalty", mark->award.penalty);
    add_counts(json, &mark->tally);

    json_add_nonzero(json, "submission", counted->id);
    json_add_string(json, "received_at", or_null(counted->created_at));
    json_add_string(json, "verdict", or_null(counted->verdict));
    json_add_string(json, "device", counted->verdict[0] ? counted->device : NULL);
    json_add_string(json, "model", or_null(counted->model));
    json_add_number_if(json, "score", counted->accepted, counted->work.score);
    json_add_number_if(json, "ratio", counted->accepted && counted->work.baseline > 0, mark->ratio);
    return json;
}

cJSON *grades_to_json(const struct grades *grades)
{
    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < grades->count; i++) {
        const struct grade *grade = &grades->items[i];
        cJSON *json = student_to_json(grade->student);

        add_extension(json, grade);
        cJSON *marks = cJSON_AddArrayToObject(json, "problems");
        for (size_t j = 0; j < grades->assignment->problem_count; j++)
            cJSON_AddItemToArray(marks, mark_to_json(&grade->marks[j]));

        json_add_number(json, "points", grade->tally.points);
        cJSON_AddItemToArray(list, json);
    }
    return list;
}

static cJSON *row_to_json(const struct gradebook_row *row, const struct assignments *assignments)
{
    cJSON *json = student_to_json(row->student);

    json_add_number(json, "points", row->total.points);

    cJSON *grades = cJSON_AddArrayToObject(json, "grades");
    for (size_t i = 0; i < assignments->count; i++) {
        const struct grade *grade = &row->grades[i];
        cJSON *summary = json_append_object(grades);

        json_add_number(summary, "assignment", (double)assignments->items[i].id);
        json_add_number(summary, "points", grade->tally.points);
        add_counts(summary, &grade->tally);
        cJSON_AddBoolToObject(summary, "late", grade->tally.late);
        add_extension(summary, grade);
    }
    return json;
}

cJSON *gradebook_to_json(const struct gradebook *book)
{
    cJSON *json = cJSON_CreateObject();
    double possible = 0;

    for (size_t i = 0; i < book->assignments.count; i++)
        possible += assignment_possible(&book->assignments.items[i]);
    json_add_number(json, "possible", points_round(possible));
    json_add(json, "assignments", assignments_to_json(&book->assignments));

    cJSON *students = cJSON_AddArrayToObject(json, "students");
    for (size_t i = 0; i < book->count; i++)
        cJSON_AddItemToArray(students, row_to_json(&book->rows[i], &book->assignments));
    return json;
}
