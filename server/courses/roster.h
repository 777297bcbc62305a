/* Reading a list of students, as a spreadsheet or a learning management system saved it. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

#define ROSTER_LIMIT MIB
#define ROSTER_ROW_LIMIT 5000

/* What importing a row does. */
enum roster_action {
    ROSTER_CREATE, /* an account, and enrol it */
    ROSTER_ENROL,
    ROSTER_UPDATE, /* an enrolled student's details */
    ROSTER_KEEP,
    ROSTER_SKIP,
    ROSTER_ERROR,
    ROSTER_ACTION_COUNT,
};

/* As the API spells them. */
extern const char *const roster_action_names[ROSTER_ACTION_COUNT];

/* A detail that the file does not give is "". */
struct roster_row {
    size_t line;
    char *user;
    char *full_name;
    char *email;
    char *student_id;
    char *section;
    enum roster_action action;
    char *note; /* why; may be NULL */
};

struct roster_column {
    char *heading;
    const char *used_as; /* NULL if it is ignored */
};

/* Starts as {0}. */
struct roster {
    struct roster_column *columns;
    size_t column_count;
    struct roster_row *rows;
    size_t row_count;
    bool applied;
};

/* Takes the file's text, as UTF-8. Each row's action is ROSTER_ENROL, ROSTER_SKIP or ROSTER_ERROR.
 * What is wrong with the file as a whole is an ERROR_INPUT. */
bool roster_read(const char *text, struct roster *out, struct error *err);
void roster_free(struct roster *roster);

#define AUTO_ROSTER __attribute__((cleanup(roster_free)))

/* Changes a row's action and note. */
void roster_decide(struct roster_row *row, enum roster_action action, const char *note);

/* How many rows have that action. */
size_t roster_count(const struct roster *roster, enum roster_action action);

/* Whether both details are given, and differ by more than letter case. */
bool roster_details_differ(const char *one, const char *other);

cJSON *roster_row_to_json(const struct roster_row *row);
cJSON *roster_to_json(const struct roster *roster);
