#include "runner/job/job.h"

#include "runner/problem/problem.h"

#include <limits.h>
#include <stdio.h>

cJSON *job_pack(const struct job *job)
{
    cJSON *packed = cJSON_CreateObject();

    cJSON_AddItemToObject(packed, "problem",
                          job->wants_check ? problem_pack_whole(job->problem)
                                           : problem_pack(job->problem));
    json_add_string(packed, "source", job->source);
    json_add_string(packed, "file_name", job->file_name);
    cJSON_AddBoolToObject(packed, "profile", job->wants_profile);
    cJSON_AddBoolToObject(packed, "ptx", job->wants_ptx);
    cJSON_AddBoolToObject(packed, "sass", job->wants_sass);
    cJSON_AddBoolToObject(packed, "check", job->wants_check);
    if (job->run)
        cJSON_AddItemToObject(packed, "run", sizes_to_json(job->run));
    if (job->sibling)
        cJSON_AddItemToObject(packed, "sibling", problem_pack(job->sibling));
    return packed;
}

bool job_unpack(const cJSON *packed, struct job *out, struct error *err)
{
    const cJSON *packed_sibling = json_member(packed, "sibling");
    struct problem *sibling = NULL;
    struct problem *problem;

    if (packed_sibling && !problem_unpack(packed_sibling, &sibling, err))
        return false;
    if (!problem_unpack(json_member(packed, "problem"), &problem, err)) {
        problem_free(sibling);
        return false;
    }

    *out = (struct job){
        .problem = problem,
        .source = json_string(packed, "source", NULL),
        .file_name = json_string(packed, "file_name", ""),
        .wants_profile = cJSON_IsTrue(json_member(packed, "profile")),
        .wants_ptx = cJSON_IsTrue(json_member(packed, "ptx")),
        .wants_sass = cJSON_IsTrue(json_member(packed, "sass")),
        .wants_check = cJSON_IsTrue(json_member(packed, "check")),
        .run = sizes_read_run(json_member(packed, "run")),
        .sibling = sibling,
    };
    return true;
}

void job_release(struct job *unpacked)
{
    problem_free((struct problem *)unpacked->problem);
    problem_free((struct problem *)unpacked->sibling);
    free((struct sizes *)unpacked->run);
}

cJSON *progress_pack(const struct progress *progress)
{
    cJSON *packed = cJSON_CreateObject();

    json_add_string(packed, "stage", progress->stage);
    json_add_string(packed, "case", progress->case_name);
    json_add_number(packed, "done", progress->done);
    json_add_number(packed, "total", progress->total);
    return packed;
}

static int read_count(const cJSON *packed, const char *key)
{
    double count = json_number(packed, key, 0);

    return count > 0 && count < INT_MAX ? (int)count : 0;
}

struct progress progress_unpack(const cJSON *packed)
{
    struct progress progress = {.done = read_count(packed, "done"),
                                .total = read_count(packed, "total")};

    snprintf(progress.stage, sizeof progress.stage, "%s", json_string(packed, "stage", ""));
    snprintf(progress.case_name, sizeof progress.case_name, "%s", json_string(packed, "case", ""));
    return progress;
}

static void pass_on(void *context, const struct progress *progress)
{
    const struct progress_relay *relay = context;
    struct progress renamed = *progress;

    snprintf(renamed.stage, sizeof renamed.stage, "%s", relay->stage);
    if (relay->to.report)
        relay->to.report(relay->to.context, &renamed);
}

struct progress_listener progress_relay(struct progress_relay *relay)
{
    return (struct progress_listener){pass_on, relay};
}
