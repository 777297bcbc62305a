/* Pieces that the standings' pages have in common. Each adds to a template's view. */
#pragma once

#include "server/http/request.h"

#define PAGE_ROWS 50

/* A score as display_score gives it, but without "modelled cycles": for a place whose heading
 * names the unit. */
void view_add_figure(cJSON *view, const char *key, double score, bool emulated);

/* With thousands separators. */
void view_add_count(cJSON *view, const char *key, double count);

/* "points_text", from the entry's "points". */
void view_add_points(cJSON *entry);

/* "date" and "when", from the row's "created_at". */
void view_add_dates(cJSON *row);

/* "problem_title" from the row's "problem", and whether that is still "offered". */
void view_add_problem(cJSON *row, const struct library *library);

/* "place": an entry of the ranking, unless it is null, with "points_text", "rank_text",
 * "total_text" and the "offset" of its page. */
void view_add_place(cJSON *view, const cJSON *entry, double total);

/* "device", "emulated", and the "devices" to choose from: the server's own, and `names`. */
void view_add_devices(cJSON *view, const struct request *request, const cJSON *names);

/* From the "model", "earlier_models" and "rejudge_due" of a board, a ranking or the like:
 * "earlier_model", if the one shown is outdated; the "other_models" that are; "rejudge_due"; and
 * whether the viewer "may_rejudge". */
void view_add_models(cJSON *view, const struct request *request, const cJSON *board);

/* From a board or a ranking, which was read at `offset`:
 *   "rows": its entries, which it loses, and the viewer's own even if that is on another page,
 *   "paging": {"first", "last", "total", "previous", "next"}, if there are several pages,
 *   "past_end": whether the offset lies beyond the last entry.
 * `mark`, which may be NULL, is taken as a further row, to follow the rank `mark_after`. A row has
 * "gap" if ranks are left out before it. */
void view_add_rows(cJSON *view, cJSON *board, int64_t offset, cJSON *mark, int64_t mark_after);

/* The offset of the page that holds this rank. */
int64_t view_page_of(int64_t rank);
