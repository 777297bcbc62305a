#include "server/courses/roster.h"

#include "base/csv.h"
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

struct layout {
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

static struct layout read_header(const struct csv_row *row)
{
    struct layout layout = {.width = row->count};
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
static struct layout find_header(const struct csv *csv)
{
    struct layout best = {0};

    for (size_t i = 0; i < csv->count && i < HEADER_ROW_LIMIT; i++) {
        struct layout layout = read_header(&csv->rows[i]);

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

static bool find_layout(const struct csv *csv, struct layout *out, struct error *err)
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

static cJSON *describe_columns(const struct csv *csv, const struct layout *layout)
{
    cJSON *columns = cJSON_CreateArray();

    for (size_t i = 0; layout->first_row > 0 && i < layout->width; i++) {
        AUTO_FREE char *heading = tidy(csv->rows[layout->first_row - 1].cells[i]);
        const char *key = NULL;

        for (enum field field = 0; field < FIELD_COUNT; field++)
            key = layout->columns[field] == i ? fields[field].key : key;
        if (heading[0]) {
            cJSON *column = json_append_object(columns);

            json_add_string(column, "heading", heading);
            json_add_string(column, "used_as", key);
        }
    }
    return columns;
}

bool roster_has_action(const cJSON *row, const char *action)
{
    return json_string_is(row, "action", action);
}

void roster_decide(cJSON *row, const char *action, const char *note)
{
    cJSON_DeleteItemFromObjectCaseSensitive(row, "action");
    cJSON_DeleteItemFromObjectCaseSensitive(row, "note");
    json_add_string(row, "action", action);
    json_add_string(row, "note", note);
}

static char *read_field(const struct csv_row *row, const struct layout *layout, enum field field)
{
    return tidy(layout->columns[field] < row->count ? row->cells[layout->columns[field]] : "");
}

static cJSON *read_student(const struct csv_row *row, const struct layout *layout)
{
    cJSON *student = cJSON_CreateObject();
    char *values[FIELD_COUNT];

    for (enum field field = 0; field < FIELD_COUNT; field++)
        values[field] = read_field(row, layout, field);

    /* An id names the account only in a file that has nothing better. */
    bool by_id = layout->columns[FIELD_USER] == ABSENT && layout->columns[FIELD_EMAIL] == ABSENT;
    enum field naming = by_id ? FIELD_STUDENT_ID : values[FIELD_USER][0] ? FIELD_USER : FIELD_EMAIL;

    /* Beside a first name and no last, "Name" is the last name. */
    const char *first = values[FIELD_FIRST_NAME];
    const char *last =
        values[FIELD_LAST_NAME][0] ? values[FIELD_LAST_NAME] : values[FIELD_FULL_NAME];
    const char *whole = values[FIELD_FULL_NAME];
    AUTO_FREE char *joined = xformat("%s %s", first, last);
    AUTO_FREE char *full_name = tidy(whole[0] && strstr(whole, first) ? whole : joined);

    json_add_number(student, "line", (double)row->line);
    json_add_string(student, "user", values[naming]);
    json_add_string(student, "full_name", full_name);
    json_add_string(student, "email", values[FIELD_EMAIL]);
    json_add_string(student, "student_id", values[FIELD_STUDENT_ID]);
    json_add_string(student, "section", values[FIELD_SECTION]);

    for (enum field field = 0; field < FIELD_COUNT; field++)
        free(values[field]);
    return student;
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

static bool check_student(const cJSON *student, struct error *err)
{
    const char *user = json_string(student, "user", "");
    const char *email = json_string(student, "email", "");
    const char *id = json_string(student, "student_id", "");
    const cJSON *member;

    cJSON_ArrayForEach (member, student) {
        if (cJSON_IsString(member) && strlen(member->valuestring) > CELL_LIMIT)
            return fail_input(err, "its %s is longer than %d bytes", member->string, CELL_LIMIT);
    }
    if (!user[0])
        return fail_input(err, "it has no user name or email address");
    if (email[0] && (!strchr(email, '@') || strchr(email, ' ')))
        return fail_input(err, "\"%s\" is not an email address", email);
    if (isdigit((unsigned char)id[0]) && strcasestr(id, "E+"))
        return fail_input(err, "the spreadsheet has rounded the ID to %s: format it as text", id);
    return user_check_name(user, err);
}

bool roster_differ_in(const cJSON *left, const cJSON *right, const char *key)
{
    const char *one = json_string(left, key, "");
    const char *other = json_string(right, key, "");

    return one[0] && other[0] && strcasecmp(one, other) != 0;
}

static void check_repeats(cJSON *student, const cJSON *earlier_rows)
{
    const char *user = json_string(student, "user", "");
    const cJSON *earlier;

    cJSON_ArrayForEach (earlier, earlier_rows) {
        if (strcasecmp(json_string(earlier, "user", ""), user) != 0)
            continue;

        bool conflicts = roster_differ_in(student, earlier, "full_name") ||
                         roster_differ_in(student, earlier, "email") ||
                         roster_differ_in(student, earlier, "student_id");
        AUTO_FREE char *note = xformat(conflicts ? "line %.0f has this user name for someone else"
                                                 : "it repeats line %.0f",
                                       json_number(earlier, "line", 0));

        roster_decide(student, conflicts ? "error" : "skip", note);
        return;
    }
}

static void add_row(cJSON *rows, const struct csv_row *row, const struct layout *layout)
{
    cJSON *student = read_student(row, layout);
    bool is_nameless = !json_string(student, "user", "")[0];
    struct error fault;

    roster_decide(student, "enrol", NULL);
    if (read_header(row).known == layout->known)
        roster_decide(student, "skip", "it repeats the header");
    else if (is_nameless && json_string_is(student, "full_name", "Points Possible"))
        roster_decide(student, "skip", "it is Canvas's row of points");
    else if (!is_empty_from(row, layout->width))
        roster_decide(student, "error",
                      "it has more cells than the header: put quotes around a name with a comma");
    else if (!check_student(student, &fault))
        roster_decide(student, "error", fault.message);
    else
        check_repeats(student, rows);
    cJSON_AddItemToArray(rows, student);
}

bool roster_read(const char *text, cJSON **out, struct error *err)
{
    AUTO_CSV struct csv csv = {0};
    AUTO_JSON cJSON *roster = cJSON_CreateObject();
    struct layout layout;
    size_t count = 0;

    if (strlen(text) > ROSTER_LIMIT)
        return fail_input(err, "the roster is larger than %s", bytes_label(ROSTER_LIMIT).text);
    if (!csv_split(text, find_delimiter(text), &csv, err) || !find_layout(&csv, &layout, err))
        return false;

    cJSON_AddItemToObject(roster, "columns", describe_columns(&csv, &layout));
    cJSON *rows = cJSON_AddArrayToObject(roster, "rows");
    for (size_t i = layout.first_row; i < csv.count; i++) {
        if (is_empty_from(&csv.rows[i], 0))
            continue;
        if (++count > ROSTER_ROW_LIMIT)
            return fail_input(err, "a roster may have %d rows: split it", ROSTER_ROW_LIMIT);
        add_row(rows, &csv.rows[i], &layout);
    }
    if (count == 0)
        return fail_input(err, "the roster has a header, but no students below it");

    *out = roster;
    roster = NULL;
    return true;
}
