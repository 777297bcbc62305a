#include "server/courses/roster.h"

#include "base/csv.h"
#include "base/list.h"
#include "base/utf8.h"
#include "server/store/accounts.h"

#include <ctype.h>
#include <string.h>

#define DELIMITERS ",;\t|"
#define HEADER_ROW_LIMIT 30 /* how far down the header may be */
#define CELL_LIMIT 200
#define ABSENT SIZE_MAX

enum field {
    FIELD_USER,
    FIELD_EMAIL,
    FIELD_STUDENT_ID,
    FIELD_FULL_NAME,
    FIELD_FIRST_NAME,
    FIELD_LAST_NAME,
    FIELD_SECTION,
    FIELD_COUNT,
};

/* Headings count by their ASCII letters and digits. If a file has two, the earlier here wins. */
static const struct {
    const char *key;
    const char *headings;
} fields[FIELD_COUNT] = {
    {"user", " username user login sisloginid loginid loginname netid account accountname uid"
             " userid benutzername anmeldename identifiant usuario "},
    {"email", " email emailaddress mail studentemail emailid primaryemail emailadresse courriel"
              " correo "},
    {"student_id", " studentid studentnumber studentno sisuserid sisid idnumber sid orgdefinedid"
                   " matriculationnumber matrikelnummer id "},
    {"full_name", " fullname name studentname student displayname sortablename "},
    {"first_name", " firstname givenname first forename givennames vorname prnom "},
    {"last_name", " lastname surname familyname last nachname nom "},
    {"section", " section sections group groups gruppe "},
};

const char *const roster_action_names[] = {"create", "enrol", "update", "keep", "skip", "error"};

struct roster_layout {
    size_t columns[FIELD_COUNT];
    size_t known;     /* how many of them are there; 0 if the row is no header */
    size_t first_row; /* of the students */
    size_t width;
};

static bool is_blank(uint32_t code_point)
{
    return code_point <= ' ' || code_point == 0xa0 || code_point == 0x202f || code_point == 0x3000;
}

/* Each run of blanks becomes one space, and what cannot be seen goes. */
static char *tidy(const char *cell)
{
    AUTO_FREE char *printable = utf8_printable(cell);
    size_t length = strlen(printable);
    struct text text = {0};
    bool after_blank = false;

    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0;

        at += utf8_decode(printable + at, length - at, &code_point);
        if (code_point == 0x200b || code_point == 0xfeff)
            continue;
        if (!is_blank(code_point)) {
            text_add(&text, after_blank && text.length > 0 ? " " : "");
            utf8_encode(&text, code_point);
        }
        after_blank = is_blank(code_point);
    }
    return text_take(&text);
}

/* "E-mail address (required)" becomes " emailaddress ". */
static char *heading_key(const char *heading)
{
    struct text key = {0};

    text_add_char(&key, ' ');
    for (const char *next = heading; *next && *next != '('; next++) {
        if (isalnum((unsigned char)*next))
            text_add_char(&key, (char)tolower((unsigned char)*next));
    }
    text_add_char(&key, ' ');
    return text_take(&key);
}

static struct roster_layout read_header(const struct csv_row *row)
{
    struct roster_layout layout = {.width = row->count};
    const char *best[FIELD_COUNT] = {0};

    for (enum field field = 0; field < FIELD_COUNT; field++)
        layout.columns[field] = ABSENT;

    for (size_t column = 0; column < row->count; column++) {
        AUTO_FREE char *key = heading_key(row->cells[column]);

        for (enum field field = 0; field < FIELD_COUNT; field++) {
            const char *match = strstr(fields[field].headings, key);

            if (match && (!best[field] || match < best[field])) {
                layout.known += !best[field];
                layout.columns[field] = column;
                best[field] = match;
            }
        }
    }
    if (!best[FIELD_USER] && !best[FIELD_EMAIL] && !best[FIELD_STUDENT_ID])
        layout.known = 0;
    return layout;
}

/* The row with the most known headings, which leaves a title or a "sep=;" above it. */
static struct roster_layout find_header(const struct csv *csv)
{
    struct roster_layout best = {0};

    for (size_t i = 0; i < csv->count && i < HEADER_ROW_LIMIT; i++) {
        struct roster_layout layout = read_header(&csv->rows[i]);

        if (layout.known > best.known) {
            best = layout;
            best.first_row = i + 1;
        }
    }
    return best;
}

/* The one that splits out the most known headings. */
static char find_delimiter(const char *text)
{
    char best = DELIMITERS[0];
    size_t most = 0;

    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        AUTO_CSV struct csv csv = {0};
        struct error reported_later;

        csv_split(text, *delimiter, &csv, &reported_later);
        size_t known = find_header(&csv).known;
        if (known > most) {
            most = known;
            best = *delimiter;
        }
    }
    return best;
}

static bool find_layout(const struct csv *csv, struct roster_layout *out, struct error *err)
{
    size_t first = 0;

    *out = find_header(csv);
    if (out->known > 0)
        return true;

    while (first < csv->count && csv->rows[first].count == 0)
        first++;
    if (first == csv->count)
        return fail_input(err, "the roster is empty");

    /* A bare list of addresses needs no header. */
    const struct csv_row *row = &csv->rows[first];
    if (row->count > 1 || !strchr(row->cells[0], '@') || strpbrk(row->cells[0], DELIMITERS))
        return fail_input(err, "no header row names a column for the accounts: add one with "
                               "Username, Email or Student ID");

    *out = read_header(&(struct csv_row){.cells = (char *[]){"email"}, .count = 1});
    return true;
}

static void add_columns(struct roster *roster, const struct csv *csv,
                        const struct roster_layout *layout)
{
    roster->columns = xcalloc(layout->width, sizeof *roster->columns);

    for (size_t i = 0; layout->first_row > 0 && i < layout->width; i++) {
        struct roster_column column = {tidy(csv->rows[layout->first_row - 1].cells[i])};

        for (enum field field = 0; field < FIELD_COUNT; field++)
            column.used_as = layout->columns[field] == i ? fields[field].key : column.used_as;
        if (column.heading[0])
            roster->columns[roster->column_count++] = column;
        else
            free(column.heading);
    }
}

void roster_decide(struct roster_row *row, enum roster_action action, const char *note)
{
    free(row->note);
    row->action = action;
    row->note = note ? xstrdup(note) : NULL;
}

static char *read_field(const struct csv_row *row, const struct roster_layout *layout,
                        enum field field)
{
    return tidy(layout->columns[field] < row->count ? row->cells[layout->columns[field]] : "");
}

static struct roster_row read_row(const struct csv_row *cells, const struct roster_layout *layout)
{
    AUTO_FREE char *user = read_field(cells, layout, FIELD_USER);
    AUTO_FREE char *whole = read_field(cells, layout, FIELD_FULL_NAME);
    AUTO_FREE char *first = read_field(cells, layout, FIELD_FIRST_NAME);
    AUTO_FREE char *last = read_field(cells, layout, FIELD_LAST_NAME);

    /* An id names the account only in a file that has nothing better. */
    bool by_id = layout->columns[FIELD_USER] == ABSENT && layout->columns[FIELD_EMAIL] == ABSENT;
    enum field naming = by_id ? FIELD_STUDENT_ID : user[0] ? FIELD_USER : FIELD_EMAIL;

    /* Beside a first name and no last, "Name" is the last name. */
    AUTO_FREE char *joined = xformat("%s %s", first, last[0] ? last : whole);

    return (struct roster_row){
        .line = cells->line,
        .user = read_field(cells, layout, naming),
        .full_name = tidy(whole[0] && strstr(whole, first) ? whole : joined),
        .email = read_field(cells, layout, FIELD_EMAIL),
        .student_id = read_field(cells, layout, FIELD_STUDENT_ID),
        .section = read_field(cells, layout, FIELD_SECTION),
        .action = ROSTER_ENROL,
    };
}

static bool is_empty_from(const struct csv_row *row, size_t column)
{
    for (; column < row->count; column++) {
        AUTO_FREE char *cell = tidy(row->cells[column]);

        if (cell[0])
            return false;
    }
    return true;
}

static bool check_length(const char *detail, enum field field, struct error *err)
{
    return strlen(detail) <= CELL_LIMIT ||
           fail_input(err, "its %s is longer than %d bytes", fields[field].key, CELL_LIMIT);
}

static bool check_details(const struct roster_row *row, struct error *err)
{
    const char *email = row->email;
    const char *id = row->student_id;

    if (!check_length(row->user, FIELD_USER, err) ||
        !check_length(row->full_name, FIELD_FULL_NAME, err) ||
        !check_length(email, FIELD_EMAIL, err) || !check_length(id, FIELD_STUDENT_ID, err) ||
        !check_length(row->section, FIELD_SECTION, err))
        return false;
    if (!row->user[0])
        return fail_input(err, "it has no user name or email address");
    if (email[0] && (!strchr(email, '@') || strchr(email, ' ')))
        return fail_input(err, "\"%s\" is not an email address", email);
    if (isdigit((unsigned char)id[0]) && strcasestr(id, "E+"))
        return fail_input(err, "the spreadsheet has rounded the ID to %s: format it as text", id);
    return user_check_name(row->user, err);
}

bool roster_details_differ(const char *one, const char *other)
{
    return one[0] && other[0] && strcasecmp(one, other) != 0;
}

static void check_repeats(struct roster_row *row, const struct roster *roster)
{
    for (size_t i = 0; i < roster->row_count; i++) {
        const struct roster_row *earlier = &roster->rows[i];

        if (strcasecmp(earlier->user, row->user) != 0)
            continue;

        bool conflicts = roster_details_differ(row->full_name, earlier->full_name) ||
                         roster_details_differ(row->email, earlier->email) ||
                         roster_details_differ(row->student_id, earlier->student_id);
        AUTO_FREE char *note = xformat(conflicts ? "line %zu has this user name for someone else"
                                                 : "it repeats line %zu",
                                       earlier->line);

        roster_decide(row, conflicts ? ROSTER_ERROR : ROSTER_SKIP, note);
        return;
    }
}

static void add_row(struct roster *roster, const struct csv_row *cells,
                    const struct roster_layout *layout)
{
    struct roster_row row = read_row(cells, layout);
    struct error fault;

    if (read_header(cells).known == layout->known)
        roster_decide(&row, ROSTER_SKIP, "it repeats the header");
    else if (!row.user[0] && string_equal(row.full_name, "Points Possible"))
        roster_decide(&row, ROSTER_SKIP, "it is Canvas's row of points");
    else if (!is_empty_from(cells, layout->width))
        roster_decide(&row, ROSTER_ERROR,
                      "it has more cells than the header: put quotes around a name with a comma");
    else if (!check_details(&row, &fault))
        roster_decide(&row, ROSTER_ERROR, fault.message);
    else
        check_repeats(&row, roster);

    *APPEND(roster->rows, roster->row_count) = row;
}

bool roster_read(const char *text, struct roster *out, struct error *err)
{
    AUTO_CSV struct csv csv = {0};
    struct roster_layout layout;

    if (strlen(text) > ROSTER_LIMIT)
        return fail_input(err, "the roster is larger than %s", bytes_label(ROSTER_LIMIT).text);
    if (!csv_split(text, find_delimiter(text), &csv, err) || !find_layout(&csv, &layout, err))
        return false;

    add_columns(out, &csv, &layout);
    for (size_t i = layout.first_row; i < csv.count; i++) {
        if (is_empty_from(&csv.rows[i], 0))
            continue;
        if (out->row_count == ROSTER_ROW_LIMIT)
            return fail_input(err, "a roster may have %d rows: split it", ROSTER_ROW_LIMIT);
        add_row(out, &csv.rows[i], &layout);
    }
    return out->row_count > 0 ||
           fail_input(err, "the roster has a header, but no students below it");
}

void roster_free(struct roster *roster)
{
    for (size_t i = 0; i < roster->column_count; i++)
        free(roster->columns[i].heading);

    for (size_t i = 0; i < roster->row_count; i++) {
        struct roster_row *row = &roster->rows[i];

        free(row->user);
        free(row->full_name);
        free(row->email);
        free(row->student_id);
        free(row->section);
        free(row->note);
    }
    free(roster->columns);
    free(roster->rows);
}

size_t roster_count(const struct roster *roster, enum roster_action action)
{
    size_t count = 0;

    for (size_t i = 0; i < roster->row_count; i++)
        count += roster->rows[i].action == action;
    return count;
}

cJSON *roster_row_to_json(const struct roster_row *row)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "line", (double)row->line);
    json_add_string(json, "user", row->user);
    json_add_string(json, "full_name", row->full_name);
    json_add_string(json, "email", row->email);
    json_add_string(json, "student_id", row->student_id);
    json_add_string(json, "section", row->section);
    json_add_string(json, "action", roster_action_names[row->action]);
    json_add_string(json, "note", row->note);
    return json;
}

cJSON *roster_to_json(const struct roster *roster)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *columns = cJSON_AddArrayToObject(json, "columns");
    cJSON *rows = cJSON_AddArrayToObject(json, "rows");
    cJSON *counts = cJSON_AddObjectToObject(json, "counts");

    for (size_t i = 0; i < roster->column_count; i++) {
        cJSON *column = json_append_object(columns);

        json_add_string(column, "heading", roster->columns[i].heading);
        json_add_string(column, "used_as", roster->columns[i].used_as);
    }
    for (size_t i = 0; i < roster->row_count; i++)
        cJSON_AddItemToArray(rows, roster_row_to_json(&roster->rows[i]));
    for (enum roster_action action = 0; action < ROSTER_ACTION_COUNT; action++)
        json_add_number(counts, roster_action_names[action], (double)roster_count(roster, action));

    cJSON_AddBoolToObject(json, "applied", roster->applied);
    return json;
}
