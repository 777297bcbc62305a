/* What the judge keeps in JetStream; docs/workers.md has the messages.
 *
 *     judge.jobs.LINE.TICKET   the stream of jobs, with one consumer for each line
 *     judge.results            the stream of results, which also gets JetStream's notices of jobs
 *                              that have had all their deliveries
 *     judge.workers            workers' statuses, which are not kept
 *
 * A line is one type of device in one release (see worker_release), so no worker is handed another
 * release's job. */
#pragma once

#include "base/text.h"
#include "server/nats/broker.h"

#define RESULTS_SUBJECT "judge.results"
#define STATUS_SUBJECT "judge.workers"

/* 24 hexadecimal digits that stand for the release, the device and the text. */
struct label jetstream_digest(const char *device, const char *text);

/* The caller's to free. */
char *jetstream_job_subject(const char *device, const char *ticket);

/* The ticket in a job's subject, as a pointer into it; NULL unless it is in that device's line. */
const char *jetstream_ticket(const char *subject, const char *device);

/* For the server. Each makes what is missing. */
bool jetstream_ensure_streams(struct broker *broker, int timeout, struct error *err);
bool jetstream_ensure_line(struct broker *broker, const char *device, int timeout,
                           struct error *err);

/* These fail until the server has made what they pull from. */
bool jetstream_open_line(struct broker *broker, const char *device, natsSubscription **out,
                         struct error *err);
bool jetstream_open_results(struct broker *broker, natsSubscription **out, struct error *err);

/* The next message, the caller's to destroy; NULL if none came in that time. */
bool jetstream_pull(natsSubscription *subscription, int milliseconds, natsMsg **out,
                    struct error *err);

/* True once the broker has stored it. `sequence` may be NULL. */
bool jetstream_publish(struct broker *broker, const char *subject, const char *text,
                       uint64_t *sequence, struct error *err);

/* The subjects of the jobs that no worker has acknowledged, for AUTO_NAMES. */
bool jetstream_list_jobs(struct broker *broker, char ***out, struct error *err);
bool jetstream_find_job(struct broker *broker, const char *subject, uint64_t *sequence,
                        struct error *err);

/* Does nothing if the job is gone already, or the broker is. */
void jetstream_remove_job(struct broker *broker, const char *subject);

/* Of the results that the server has not acknowledged. */
bool jetstream_count_results(struct broker *broker, uint64_t *out, struct error *err);
