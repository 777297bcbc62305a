#include "server/telemetry/metrics.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <pthread.h>
#include <string.h>

#define SERIES_LIMIT 2000
#define LABEL_BYTES 128
#define BUCKET_COUNT 10

static const double request_bounds[BUCKET_COUNT] = {0.001, 0.0025, 0.005, 0.01, 0.02,
                                                    0.05,  0.1,    0.25,  1,    5};
static const double queue_bounds[BUCKET_COUNT] = {0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800};

struct series {
    char *labels; /* as they stand between the braces */
    double sum;
    uint64_t count;
    uint64_t within[BUCKET_COUNT]; /* the observations up to each bound */
};

static struct family {
    const char *name;
    const char *help;
    const double *bounds; /* NULL for a counter */
    struct series *series;
    size_t count;
} families[METRIC_COUNT] = {
    [METRIC_REQUESTS] = {"judge_http_requests_total", "Requests answered."},
    [METRIC_REQUEST_SECONDS] = {"judge_http_request_duration_seconds",
                                "Time to make an answer, for requests that did not ask to wait.",
                                request_bounds},
    [METRIC_VERDICTS] = {"judge_verdicts_total", "Submissions graded."},
    [METRIC_WAITING_SECONDS] = {"judge_submission_waiting_seconds",
                                "Time from being stored to being given to a worker.", queue_bounds},
    [METRIC_GRADING_SECONDS] = {"judge_submission_grading_seconds",
                                "Time from being given to a worker to the verdict.", queue_bounds},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add_escaped(struct text *out, const char *value)
{
    AUTO_FREE char *valid = utf8_repair(value, strnlen(value, LABEL_BYTES));

    for (const char *next = valid; *next; next++) {
        if (strchr("\\\"\n", *next))
            text_add_char(out, '\\');
        text_add_bytes(out, *next == '\n' ? "n" : next, 1);
    }
}

static char *format_labels(const char *const *labels)
{
    struct text out = {0};

    for (; labels && labels[0]; labels += 2) {
        text_format(&out, "%s%s=\"", out.length ? "," : "", labels[0]);
        add_escaped(&out, labels[1]);
        text_add_char(&out, '"');
    }
    return text_take(&out);
}

/* NULL if it is new and the family is full. */
static struct series *find_series(struct family *family, const char *labels)
{
    for (size_t i = 0; i < family->count; i++) {
        if (string_equal(family->series[i].labels, labels))
            return &family->series[i];
    }
    if (family->count == SERIES_LIMIT)
        return NULL;

    family->series = xgrow(family->series, family->count, sizeof *family->series);
    family->series[family->count] = (struct series){.labels = xstrdup(labels)};
    return &family->series[family->count++];
}

void metrics_record(enum metric metric, const char *const *labels, double value)
{
    struct family *family = &families[metric];
    AUTO_FREE char *key = format_labels(labels);

    pthread_mutex_lock(&lock);
    struct series *series = find_series(family, key);
    if (series) {
        series->sum += value;
        series->count++;
        for (size_t i = 0; family->bounds && i < BUCKET_COUNT; i++)
            series->within[i] += value <= family->bounds[i];
    }
    pthread_mutex_unlock(&lock);
}

static void write_line(struct text *out, const char *name, const char *suffix, const char *labels,
                       double value)
{
    if (labels[0])
        text_format(out, "%s%s{%s} %.15g\n", name, suffix, labels, value);
    else
        text_format(out, "%s%s %.15g\n", name, suffix, value);
}

static void write_histogram(struct text *out, const struct family *family,
                            const struct series *series)
{
    const char *comma = series->labels[0] ? "," : "";

    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        AUTO_FREE char *labels = xformat("%s%sle=\"%g\"", series->labels, comma, family->bounds[i]);

        write_line(out, family->name, "_bucket", labels, (double)series->within[i]);
    }

    AUTO_FREE char *unbounded = xformat("%s%sle=\"+Inf\"", series->labels, comma);
    write_line(out, family->name, "_bucket", unbounded, (double)series->count);
    write_line(out, family->name, "_sum", series->labels, series->sum);
    write_line(out, family->name, "_count", series->labels, (double)series->count);
}

void metrics_write(struct text *out)
{
    pthread_mutex_lock(&lock);
    for (const struct family *family = families; family < families + METRIC_COUNT; family++) {
        metrics_write_heading(out, family->name, family->bounds ? "histogram" : "counter",
                              family->help);

        for (size_t i = 0; i < family->count; i++) {
            const struct series *series = &family->series[i];

            if (family->bounds)
                write_histogram(out, family, series);
            else
                write_line(out, family->name, "", series->labels, series->sum);
        }
    }
    pthread_mutex_unlock(&lock);
}

void metrics_write_heading(struct text *out, const char *name, const char *type, const char *help)
{
    text_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metrics_write_sample(struct text *out, const char *name, const char *const *labels,
                          double value)
{
    AUTO_FREE char *formatted = format_labels(labels);

    write_line(out, name, "", formatted, value);
}
