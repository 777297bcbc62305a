/* Pieces that the standings' pages have in common. Each adds to a template's view. */
#pragma once

#include "server/standings/ranking.h"

#define PAGE_ROWS 50

/* A score as display_score gives it, but without "modelled cycles": for a place whose heading
 * names the unit. */
void view_add_figure(cJSON *view, const char *key, double score, bool emulated);

/* With thousands separators. */
void view_add_count(cJSON *view, const char *key, double count);

/* "points_text" */
void view_add_points(cJSON *view, int tenths);

/* "date" and "when", from a time as the store keeps it. */
void view_add_dates(cJSON *view, const char *time);

/* "problem_title", and whether the problem is still "offered". */
void view_add_problem(cJSON *view, const struct library *library, const char *id);

/* The "offset" of the page that holds this rank. */
void view_add_page_of(cJSON *view, int64_t rank);

/* "device", "emulated", and the "devices" to choose from, with the server's own first. */
void view_add_devices(cJSON *view, const struct request *request,
                      const struct selection *selection);

/* "earlier_model", if the one shown is outdated; the "other_models" that are; "rejudge_due"; and
 * whether the viewer "may_rejudge". */
void view_add_models(cJSON *view, const struct request *request, const struct selection *selection);

/* The last two, and the ranking's "problem_count", "withheld" and own "place". */
void view_add_ranking(cJSON *view, const struct request *request, const struct ranking *ranking);

/* The rows of one page of a board or the ranking, which are added in order of rank. */
struct rank_table {
    cJSON *rows;
    double last_rank;
};

/* Adds "rows"; "paging", if there are several pages; and whether the offset is "past_end". */
struct rank_table view_add_table(cJSON *view, int64_t offset, int64_t total);

/* Takes the row. A rank such as 2.5 is for a row that stands between two others. The row gets "gap"
 * if ranks are left out before it, and the "medal" of the first three ranks. */
void rank_table_add(struct rank_table *table, cJSON *row, double rank);

/* The same for the viewer's own row, when that belongs on another page. */
void rank_table_add_elsewhere(struct rank_table *table, cJSON *row, int64_t rank);
