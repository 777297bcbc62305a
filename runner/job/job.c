#include "runner/job/job.h"

#include "runner/problem/problem.h"

#include <limits.h>
#include <stdio.h>

cJSON *job_to_json(const struct job *job)
{
    cJSON *json = cJSON_CreateObject();

    cJSON_AddItemToObject(json, "problem",
                          job->wants_check ? problem_pack_whole(job->problem)
                                           : problem_pack(job->problem));
    json_add_string(json, "source", job->source);
    json_add_string(json, "file_name", job->file_name);
    cJSON_AddBoolToObject(json, "profile", job->wants_profile);
    cJSON_AddBoolToObject(json, "ptx", job->wants_ptx);
    cJSON_AddBoolToObject(json, "sass", job->wants_sass);
    cJSON_AddBoolToObject(json, "check", job->wants_check);
    if (job->run)
        cJSON_AddItemToObject(json, "run", sizes_to_json(job->run));
    if (job->sibling)
        cJSON_AddItemToObject(json, "sibling", problem_pack(job->sibling));
    return json;
}

bool job_from_json(const cJSON *json, struct job *out, struct error *err)
{
    const cJSON *sibling_json = json_member(json, "sibling");
    struct problem *sibling = NULL;
    struct problem *problem;

    if (sibling_json && !problem_unpack(sibling_json, &sibling, err))
        return false;
    if (!problem_unpack(json_member(json, "problem"), &problem, err)) {
        problem_free(sibling);
        return false;
    }

    *out = (struct job){
        .problem = problem,
        .source = json_string(json, "source", NULL),
        .file_name = json_string(json, "file_name", ""),
        .wants_profile = json_is_true(json, "profile"),
        .wants_ptx = json_is_true(json, "ptx"),
        .wants_sass = json_is_true(json, "sass"),
        .wants_check = json_is_true(json, "check"),
        .run = sizes_read_run(json_member(json, "run")),
        .sibling = sibling,
    };
    return true;
}

void job_release(struct job *job)
{
    problem_free((struct problem *)job->problem);
    problem_free((struct problem *)job->sibling);
    free((struct sizes *)job->run);
}

cJSON *progress_to_json(const struct progress *progress)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "stage", progress->stage);
    json_add_string(json, "case", progress->case_name);
    json_add_number(json, "done", progress->done);
    json_add_number(json, "total", progress->total);
    return json;
}

static int read_count(const cJSON *json, const char *key)
{
    double count = json_number(json, key, 0);

    return count > 0 && count < INT_MAX ? (int)count : 0;
}

struct progress progress_from_json(const cJSON *json)
{
    struct progress progress = {.done = read_count(json, "done"),
                                .total = read_count(json, "total")};

    snprintf(progress.stage, sizeof progress.stage, "%s", json_string(json, "stage", ""));
    snprintf(progress.case_name, sizeof progress.case_name, "%s", json_string(json, "case", ""));
    return progress;
}

void progress_report(struct progress_listener listener, const char *stage, const char *case_name,
                     int done, int total)
{
    struct progress progress = {.done = done, .total = total};

    snprintf(progress.stage, sizeof progress.stage, "%s", stage);
    snprintf(progress.case_name, sizeof progress.case_name, "%s", case_name);
    if (listener.report)
        listener.report(listener.context, &progress);
}

static void pass_on(void *context, const struct progress *progress)
{
    const struct progress_relay *relay = context;

    progress_report(relay->to, relay->stage, progress->case_name, progress->done, progress->total);
}

struct progress_listener progress_relay(struct progress_relay *relay)
{
    return (struct progress_listener){pass_on, relay};
}
