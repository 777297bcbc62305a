#include "server/nats/jetstream.h"

#include "base/memory.h"
#include "runner/worker/status.h"
#include "server/queue/task.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#define JOBS_STREAM "JUDGE_JOBS"
#define JOBS_PREFIX "judge.jobs."
#define RESULTS_STREAM "JUDGE_RESULTS"
#define RESULTS_CONSUMER "server"
#define EXHAUSTED_SUBJECTS "$JS.EVENT.ADVISORY.CONSUMER.MAX_DELIVERIES." JOBS_STREAM ".*"

#define DIGEST_DIGITS 24
#define NANOSECONDS INT64_C(1000000000)
#define WAITING_WORKER_LIMIT 8192

struct label jetstream_digest(const char *device, const char *text)
{
    AUTO_FREE char *whole = xformat("%s\n%s\n%s", worker_release(device), device, text);
    AUTO_FREE char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    struct label digest;

    snprintf(digest.text, sizeof digest.text, "%.*s", DIGEST_DIGITS, hash);
    return digest;
}

static struct label line_name(const char *device)
{
    return jetstream_digest(device, "");
}

char *jetstream_job_subject(const char *device, const char *ticket)
{
    return xformat(JOBS_PREFIX "%s.%s", line_name(device).text, ticket);
}

const char *jetstream_ticket(const char *subject, const char *device)
{
    AUTO_FREE char *prefix = jetstream_job_subject(device, "");

    return string_starts_with(subject, prefix) ? subject + strlen(prefix) : NULL;
}

static bool ensure_stream(struct broker *broker, jsStreamConfig *config, struct error *err)
{
    jsStreamInfo *info = NULL;
    natsStatus status = js_GetStreamInfo(&info, broker->streams, config->Name, NULL, NULL);

    jsStreamInfo_Destroy(info);
    config->Retention = js_WorkQueuePolicy;
    if (status == NATS_NOT_FOUND)
        status = js_AddStream(NULL, broker->streams, config, NULL, NULL);
    return broker_check(status, "make a stream, for which nats-server needs JetStream enabled",
                        err);
}

static bool ensure_consumer(struct broker *broker, const char *stream, jsConsumerConfig *config,
                            int timeout, struct error *err)
{
    jsConsumerInfo *info = NULL;
    natsStatus status =
        js_GetConsumerInfo(&info, broker->streams, stream, config->Durable, NULL, NULL);

    config->AckPolicy = js_AckExplicit;
    config->AckWait = timeout * NANOSECONDS;
    config->MaxWaiting = WAITING_WORKER_LIMIT;
    if (status == NATS_NOT_FOUND)
        status = js_AddConsumer(NULL, broker->streams, stream, config, NULL, NULL);
    else if (status == NATS_OK && info->Config->AckWait != config->AckWait)
        status = js_UpdateConsumer(NULL, broker->streams, stream, config, NULL, NULL);

    jsConsumerInfo_Destroy(info);
    return broker_check(status, "make a consumer", err);
}

bool jetstream_ensure_streams(struct broker *broker, int timeout, struct error *err)
{
    jsStreamConfig jobs;
    jsStreamConfig results;
    jsConsumerConfig reader;

    jsStreamConfig_Init(&jobs);
    jobs.Name = JOBS_STREAM;
    jobs.Subjects = (const char *[]){JOBS_PREFIX ">"};
    jobs.SubjectsLen = 1;
    jobs.MaxMsgsPerSubject = 1;

    jsStreamConfig_Init(&results);
    results.Name = RESULTS_STREAM;
    results.Subjects = (const char *[]){RESULTS_SUBJECT, EXHAUSTED_SUBJECTS};
    results.SubjectsLen = 2;

    jsConsumerConfig_Init(&reader);
    reader.Durable = RESULTS_CONSUMER;

    return ensure_stream(broker, &jobs, err) && ensure_stream(broker, &results, err) &&
           ensure_consumer(broker, RESULTS_STREAM, &reader, timeout, err);
}

bool jetstream_ensure_line(struct broker *broker, const char *device, int timeout,
                           struct error *err)
{
    AUTO_FREE char *subjects = jetstream_job_subject(device, ">");
    struct label name = line_name(device);
    jsConsumerConfig config;

    jsConsumerConfig_Init(&config);
    config.Durable = name.text;
    config.FilterSubject = subjects;
    config.MaxDeliver = JOB_TRIES;
    return ensure_consumer(broker, JOBS_STREAM, &config, timeout, err);
}

static bool bind_consumer(struct broker *broker, const char *stream, const char *consumer,
                          const char *subjects, natsSubscription **out, struct error *err)
{
    jsSubOptions options;

    jsSubOptions_Init(&options);
    options.Stream = stream;
    options.Consumer = consumer;
    return broker_check(
        js_PullSubscribe(out, broker->streams, subjects, consumer, NULL, &options, NULL),
        "find the consumer", err);
}

bool jetstream_open_line(struct broker *broker, const char *device, natsSubscription **out,
                         struct error *err)
{
    AUTO_FREE char *subjects = jetstream_job_subject(device, ">");

    return bind_consumer(broker, JOBS_STREAM, line_name(device).text, subjects, out, err);
}

bool jetstream_open_results(struct broker *broker, natsSubscription **out, struct error *err)
{
    return bind_consumer(broker, RESULTS_STREAM, RESULTS_CONSUMER, RESULTS_SUBJECT, out, err);
}

bool jetstream_pull(natsSubscription *subscription, int milliseconds, natsMsg **out,
                    struct error *err)
{
    natsMsgList list = {0};
    natsStatus status = natsSubscription_Fetch(&list, subscription, 1, milliseconds, NULL);

    *out = NULL;
    if (status == NATS_OK && list.Count > 0) {
        *out = list.Msgs[0];
        list.Msgs[0] = NULL;
    }
    natsMsgList_Destroy(&list);
    return status == NATS_TIMEOUT || broker_check(status, "pull a message", err);
}

bool jetstream_publish(struct broker *broker, const char *subject, const char *text,
                       uint64_t *sequence, struct error *err)
{
    jsPubAck *receipt = NULL;

    if (!broker_is_up(broker))
        return fail_system(err, "cannot publish: there is no connection");
    if (!broker_check(
            js_Publish(&receipt, broker->streams, subject, text, (int)strlen(text), NULL, NULL),
            "publish", err))
        return false;

    if (sequence)
        *sequence = receipt->Sequence;
    jsPubAck_Destroy(receipt);
    return true;
}

bool jetstream_list_jobs(struct broker *broker, char ***out, struct error *err)
{
    jsStreamInfo *info = NULL;
    jsOptions options;

    jsOptions_Init(&options);
    options.Stream.Info.SubjectsFilter = JOBS_PREFIX ">";
    if (!broker_check(js_GetStreamInfo(&info, broker->streams, JOBS_STREAM, &options, NULL),
                      "list the jobs", err))
        return false;

    const jsStreamStateSubjects *subjects = info->State.Subjects;
    int count = subjects ? subjects->Count : 0;

    *out = xcalloc(count + 1, sizeof **out);
    for (int i = 0; i < count; i++)
        (*out)[i] = xstrdup(subjects->List[i].Subject);
    jsStreamInfo_Destroy(info);
    return true;
}

bool jetstream_find_job(struct broker *broker, const char *subject, uint64_t *sequence,
                        struct error *err)
{
    natsMsg *message = NULL;
    natsStatus status = js_GetLastMsg(&message, broker->streams, JOBS_STREAM, subject, NULL, NULL);

    *sequence = status == NATS_OK ? natsMsg_GetSequence(message) : 0;
    natsMsg_Destroy(message);
    return status == NATS_NOT_FOUND || broker_check(status, "read a job", err);
}

void jetstream_remove_job(struct broker *broker, const char *subject)
{
    struct error left_for_the_next_audit;
    uint64_t sequence;

    if (broker_is_up(broker) &&
        jetstream_find_job(broker, subject, &sequence, &left_for_the_next_audit) && sequence)
        js_DeleteMsg(broker->streams, JOBS_STREAM, sequence, NULL, NULL);
}

bool jetstream_count_results(struct broker *broker, uint64_t *out, struct error *err)
{
    jsStreamInfo *info = NULL;

    if (!broker_check(js_GetStreamInfo(&info, broker->streams, RESULTS_STREAM, NULL, NULL),
                      "count the results", err))
        return false;

    *out = info->State.Msgs;
    jsStreamInfo_Destroy(info);
    return true;
}
