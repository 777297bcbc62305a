#include "server/courses/exports.h"

#include "base/csv.h"
#include "base/memory.h"
#include "base/zip.h"
#include "base/zone_time.h"
#include "server/courses/grades.h"
#include "server/http/links.h"
#include "server/store/submissions.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define SLUG_LIMIT 60

/* Without it, Excel reads names in its own code page. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const char *const student_keys[] = {"user",       "full_name", "email",
                                           "student_id", "section",   NULL};
static const char *const mark_keys[] = {"points",    "correctness",     "speed",
                                        "days_late", "verdict",         "submission",
                                        "pending",   "needs_regrading", NULL};
static const char *const index_keys[] = {"problem", "submission", "received_at",     "verdict",
                                         "points",  "days_late",  "needs_regrading", NULL};

/* A row of CSV in the making. Starts as {0}. */
struct cells {
    char **items;
    size_t count;
};

static void add_cell(struct cells *cells, char *owned)
{
    cells->items = xgrow(cells->items, cells->count, sizeof *cells->items);
    cells->items[cells->count++] = owned;
}

static void add_value(struct cells *cells, const cJSON *object, const char *key)
{
    add_cell(cells, cJSON_IsNumber(json_member(object, key))
                        ? xformat("%.15g", json_number(object, key, 0))
                        : xstrdup(json_string(object, key, "")));
}

static void add_values(struct cells *cells, const cJSON *object, const char *const *keys)
{
    for (; *keys; keys++)
        add_value(cells, object, *keys);
}

static void add_headings(struct cells *cells, const char *prefix, const char *const *keys)
{
    for (; *keys; keys++)
        add_cell(cells, xformat("%s%s%s", prefix, prefix[0] ? " " : "", *keys));
}

static void end_row(struct text *csv, struct cells *cells)
{
    csv_add_row(csv, (const char *const *)cells->items, cells->count);
    for (size_t i = 0; i < cells->count; i++)
        free(cells->items[i]);
    free(cells->items);
    *cells = (struct cells){0};
}

/* "Homework 1: tiles" becomes "homework-1-tiles-" and then `name`. */
static char *file_name(const cJSON *subject, const char *name)
{
    const char *title = json_string(subject, "title", "");
    struct text slug = {0};

    for (const char *next = title; *next && slug.length < SLUG_LIMIT; next++) {
        if (!isalnum((unsigned char)*next))
            continue;
        text_add_char(&slug, (char)tolower((unsigned char)*next));
        if (!isalnum((unsigned char)next[1]))
            text_add_char(&slug, '-');
    }
    text_add(&slug, name);
    return text_take(&slug);
}

static void name_download(struct request *request, const cJSON *subject, const char *name)
{
    AUTO_FREE char *whole = file_name(subject, name);

    request->response.disposition = xformat("attachment; filename=\"%s\"", whole);
}

char *export_link(const struct request *request, const char *path, const char *ending)
{
    const char *host = request_header(request, "Host");

    return xformat("%s://%s%s%s", request_is_secure(request) ? "https" : "http",
                   host ? host : DEFAULT_LISTEN, path, ending);
}

bool export_csv(struct request *request, const cJSON *subject, const char *name,
                const struct text *csv)
{
    AUTO_FREE char *marked = xformat(BYTE_ORDER_MARK "%s", text_string(csv));

    name_download(request, subject, name);
    return respond(request, "text/csv; charset=utf-8", marked, strlen(marked));
}

bool export_gradebook(struct request *request, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_JSON cJSON *book = NULL;
    AUTO_TEXT struct text csv = {0};
    struct cells cells = {0};
    const cJSON *student;
    const cJSON *item;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err) ||
        !grades_read_book(request, &course, &book, err))
        return false;

    add_headings(&cells, "", student_keys);
    cJSON_ArrayForEach (item, json_member(book, "assignments"))
        add_value(&cells, item, "title");
    add_headings(&cells, "", (const char *const[]){"total", "pending", "needs_regrading", NULL});
    end_row(&csv, &cells);

    cJSON_ArrayForEach (student, json_member(book, "students")) {
        double pending = 0;
        double needs_regrading = 0;

        add_values(&cells, student, student_keys);
        cJSON_ArrayForEach (item, json_member(student, "grades")) {
            add_value(&cells, item, "points");
            pending += json_number(item, "pending", 0);
            needs_regrading += json_number(item, "needs_regrading", 0);
        }
        add_value(&cells, student, "points");
        add_cell(&cells, xformat("%.0f", pending));
        add_cell(&cells, xformat("%.0f", needs_regrading));
        end_row(&csv, &cells);
    }
    return export_csv(request, course.json, "gradebook.csv", &csv);
}

bool export_grades(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *grades = NULL;
    AUTO_TEXT struct text csv = {0};
    struct cells cells = {0};
    const cJSON *student;
    const cJSON *item;

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err) ||
        !grades_read(request, &assignment.course, assignment.json, &grades, err))
        return false;

    add_headings(&cells, "", student_keys);
    add_headings(&cells, "", (const char *const[]){"total", "extension", NULL});
    cJSON_ArrayForEach (item, json_member(assignment.json, "problems"))
        add_headings(&cells, json_string(item, "problem", ""), mark_keys);
    end_row(&csv, &cells);

    cJSON_ArrayForEach (student, grades) {
        add_values(&cells, student, student_keys);
        add_values(&cells, student, (const char *const[]){"points", "extension", NULL});
        cJSON_ArrayForEach (item, json_member(student, "problems"))
            add_values(&cells, item, mark_keys);
        end_row(&csv, &cells);
    }
    return export_csv(request, assignment.json, "grades.csv", &csv);
}

/* Windows takes these for devices, whatever follows a dot. */
static bool is_reserved(const char *name)
{
    AUTO_FREE char *stem = xformat(" %.*s ", (int)strcspn(name, "."), name);

    if (strlen(stem) == strlen(" com1 ") && isdigit((unsigned char)stem[4]))
        stem[4] = '#';
    return strcasestr(" con prn aux nul com# lpt# ", stem);
}

/* One part of a path. No user's name starts with _, so those stay distinct. */
static char *safe_name(const char *name)
{
    bool needs_prefix = !isalnum((unsigned char)name[0]) || is_reserved(name);
    char *safe = xformat("%s%s", needs_prefix ? "_" : "", name);

    for (char *next = safe; *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("._-@", *next))
            *next = '_';
    }
    return safe;
}

struct bundle {
    struct store *store;
    const char *folder;
    struct archive *zip;
    struct text *index;
};

static bool add_source(const struct bundle *bundle, const cJSON *student, const cJSON *mark,
                       struct error *err)
{
    AUTO_FREE char *problem = safe_name(json_string(mark, "problem", ""));
    AUTO_FREE char *user = safe_name(json_string(student, "user", ""));
    AUTO_FREE char *path = xformat("%s/%s/%s.cu", bundle->folder, problem, user);
    AUTO_FREE char *source = NULL;
    struct cells cells = {0};

    add_cell(&cells, xformat("%s/%s.cu", problem, user));
    add_values(&cells, student, student_keys);
    add_values(&cells, mark, index_keys);
    end_row(bundle->index, &cells);

    return submission_read_source(bundle->store, row_integer(mark, "submission"), &source, err) &&
           archive_add(bundle->zip, path, source,
                       time_from_stamp(json_string(mark, "received_at", "")), err);
}

static bool add_sources(const struct bundle *bundle, const cJSON *grades, struct error *err)
{
    AUTO_FREE char *index_path = xformat("%s/index.csv", bundle->folder);
    struct cells cells = {0};
    const cJSON *student;
    const cJSON *mark;

    text_add(bundle->index, BYTE_ORDER_MARK);
    add_cell(&cells, xstrdup("file"));
    add_headings(&cells, "", student_keys);
    add_headings(&cells, "", index_keys);
    end_row(bundle->index, &cells);

    cJSON_ArrayForEach (student, grades) {
        cJSON_ArrayForEach (mark, json_member(student, "problems")) {
            if (row_integer(mark, "submission") && !add_source(bundle, student, mark, err))
                return false;
        }
    }
    return archive_add(bundle->zip, index_path, text_string(bundle->index), time(NULL), err);
}

bool export_sources(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *grades = NULL;
    AUTO_TEXT struct text index = {0};
    AUTO_TEXT struct text bytes = {0};
    AUTO_ARCHIVE struct archive zip = {0};

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err) ||
        !grades_read(request, &assignment.course, assignment.json, &grades, err))
        return false;

    AUTO_FREE char *folder = file_name(assignment.json, "sources");
    if (!add_sources(&(struct bundle){request->site->store, folder, &zip, &index}, grades, err) ||
        !archive_finish(&zip, &bytes, err))
        return false;

    name_download(request, assignment.json, "sources.zip");
    return respond(request, "application/zip", bytes.data, bytes.length);
}
