#include "server/courses/exports.h"

#include "base/csv.h"
#include "base/list.h"
#include "base/memory.h"
#include "base/zip.h"
#include "base/zone_time.h"
#include "server/courses/grades.h"
#include "server/store/submissions.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>
#include <time.h>

#define SLUG_LIMIT 60

/* Without it, Excel reads names in its own code page. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Each goes with the function that adds its cells. */
static const char *const student_headings[] = {"user",       "full_name", "email",
                                               "student_id", "section",   NULL};
static const char *const mark_headings[] = {"points",    "correctness",     "speed",
                                            "days_late", "verdict",         "submission",
                                            "pending",   "needs_regrading", NULL};
static const char *const source_headings[] = {"problem", "submission", "received_at",     "verdict",
                                              "points",  "days_late",  "needs_regrading", NULL};

/* A row of CSV in the making. Starts as {0}. */
struct cells {
    char **items;
    size_t count;
};

static void add_cell(struct cells *cells, char *owned)
{
    *APPEND(cells->items, cells->count) = owned;
}

static void add_text(struct cells *cells, const char *text)
{
    add_cell(cells, xstrdup(text));
}

/* The cell is empty unless the number is known. */
static void add_number_if(struct cells *cells, bool known, double number)
{
    add_cell(cells, known ? xformat("%.15g", number) : xstrdup(""));
}

static void add_number(struct cells *cells, double number)
{
    add_number_if(cells, true, number);
}

static void add_headings(struct cells *cells, const char *prefix, const char *const *headings)
{
    for (; *headings; headings++)
        add_cell(cells, xformat("%s%s%s", prefix, prefix[0] ? " " : "", *headings));
}

static void add_student_cells(struct cells *cells, const struct student *student)
{
    add_text(cells, student->user);
    add_text(cells, student->full_name);
    add_text(cells, student->email);
    add_text(cells, student->student_id);
    add_text(cells, student->section);
}

static void add_mark_cells(struct cells *cells, const struct mark *mark)
{
    add_number(cells, mark->tally.points);
    add_number(cells, mark->correctness);
    add_number_if(cells, !mark->awaits_baseline, mark->award.speed);
    add_number(cells, mark->award.days_late);
    add_text(cells, mark->counted.verdict);
    add_number_if(cells, mark->counted.id, (double)mark->counted.id);
    add_number(cells, mark->tally.pending);
    add_number(cells, mark->tally.needs_regrading);
}

static void add_source_cells(struct cells *cells, const struct mark *mark)
{
    add_text(cells, mark->problem->id);
    add_number(cells, (double)mark->counted.id);
    add_text(cells, mark->counted.created_at);
    add_text(cells, mark->counted.verdict);
    add_number(cells, mark->tally.points);
    add_number(cells, mark->award.days_late);
    add_number(cells, mark->tally.needs_regrading);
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
static char *file_name(const char *title, const char *name)
{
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

static void name_download(struct request *request, const char *title, const char *name)
{
    AUTO_FREE char *whole = file_name(title, name);

    request->response.disposition = xformat("attachment; filename=\"%s\"", whole);
}

bool export_csv(struct request *request, const char *title, const char *name,
                const struct text *csv)
{
    AUTO_FREE char *marked = xformat(BYTE_ORDER_MARK "%s", text_string(csv));

    name_download(request, title, name);
    return respond(request, "text/csv; charset=utf-8", marked, strlen(marked));
}

bool export_gradebook(struct request *request, struct error *err)
{
    AUTO_GRADEBOOK struct gradebook book = {0};
    AUTO_TEXT struct text csv = {0};
    struct cells cells = {0};
    struct course course;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err) ||
        !gradebook_read(request, &course, &book, err))
        return false;

    add_headings(&cells, "", student_headings);
    for (size_t i = 0; i < book.assignments.count; i++)
        add_text(&cells, book.assignments.items[i].title);
    add_headings(&cells, "", (const char *const[]){"total", "pending", "needs_regrading", NULL});
    end_row(&csv, &cells);

    for (size_t i = 0; i < book.count; i++) {
        const struct gradebook_row *row = &book.rows[i];

        add_student_cells(&cells, row->student);
        for (size_t j = 0; j < book.assignments.count; j++)
            add_number(&cells, row->grades[j].tally.points);
        add_number(&cells, row->total.points);
        add_number(&cells, row->total.pending);
        add_number(&cells, row->total.needs_regrading);
        end_row(&csv, &cells);
    }
    return export_csv(request, course.title, "gradebook.csv", &csv);
}

bool export_grades(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_GRADES struct grades grades = {0};
    AUTO_TEXT struct text csv = {0};
    struct cells cells = {0};

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err) ||
        !grades_read(request, assignment, &grades, err))
        return false;

    add_headings(&cells, "", student_headings);
    add_headings(&cells, "", (const char *const[]){"total", "extension", NULL});
    for (size_t i = 0; i < assignment->problem_count; i++)
        add_headings(&cells, assignment->problems[i].id, mark_headings);
    end_row(&csv, &cells);

    for (size_t i = 0; i < grades.count; i++) {
        const struct grade *grade = &grades.items[i];

        add_student_cells(&cells, grade->student);
        add_number(&cells, grade->tally.points);
        add_text(&cells, grade->extension ? time_stamp(grade->extension).text : "");
        for (size_t j = 0; j < assignment->problem_count; j++)
            add_mark_cells(&cells, &grade->marks[j]);
        end_row(&csv, &cells);
    }
    return export_csv(request, assignment->title, "grades.csv", &csv);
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

    return g_strcanon(xformat("%s%s", needs_prefix ? "_" : "", name),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-@", '_');
}

struct bundle {
    struct store *store;
    const char *folder;
    struct archive *zip;
    struct text *index;
};

static bool add_source(const struct bundle *bundle, const struct student *student,
                       const struct mark *mark, struct error *err)
{
    AUTO_FREE char *problem = safe_name(mark->problem->id);
    AUTO_FREE char *user = safe_name(student->user);
    AUTO_FREE char *path = xformat("%s/%s/%s.cu", bundle->folder, problem, user);
    AUTO_FREE char *source = NULL;
    struct cells cells = {0};

    add_cell(&cells, xformat("%s/%s.cu", problem, user));
    add_student_cells(&cells, student);
    add_source_cells(&cells, mark);
    end_row(bundle->index, &cells);

    return submission_read_source(bundle->store, mark->counted.id, &source, err) &&
           archive_add(bundle->zip, path, source, mark->counted.work.received, err);
}

static bool add_sources(const struct bundle *bundle, const struct grades *grades, struct error *err)
{
    AUTO_FREE char *index_path = xformat("%s/index.csv", bundle->folder);
    struct cells cells = {0};

    text_add(bundle->index, BYTE_ORDER_MARK);
    add_text(&cells, "file");
    add_headings(&cells, "", student_headings);
    add_headings(&cells, "", source_headings);
    end_row(bundle->index, &cells);

    for (size_t i = 0; i < grades->count; i++) {
        for (size_t j = 0; j < grades->assignment->problem_count; j++) {
            const struct mark *mark = &grades->items[i].marks[j];

            if (mark->counted.id && !add_source(bundle, grades->items[i].student, mark, err))
                return false;
        }
    }
    return archive_add(bundle->zip, index_path, text_string(bundle->index), time(NULL), err);
}

bool export_sources(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_GRADES struct grades grades = {0};
    AUTO_TEXT struct text index = {0};
    AUTO_TEXT struct text bytes = {0};
    AUTO_ARCHIVE struct archive zip = {0};

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err) ||
        !grades_read(request, assignment, &grades, err))
        return false;

    AUTO_FREE char *folder = file_name(assignment->title, "sources");
    if (!add_sources(&(struct bundle){request->site->store, folder, &zip, &index}, &grades, err) ||
        !archive_finish(&zip, &bytes, err))
        return false;

    name_download(request, assignment->title, "sources.zip");
    return respond(request, "application/zip", bytes.data, bytes.length);
}
