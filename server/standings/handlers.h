/* Leaderboards, and what else compares results. docs/leaderboards.md has the rules.
 *
 *     selection                      the device and the timing model that a request asks for
 *     problem_board, ranking,        what a request names, for the API and the pages alike; a
 *       attempt_history              single board's queries are in store/leaderboard
 *     distribution, progress_chart   charts, as figures for a template to draw on an axis
 *     diff, diff_rows                two sources compared
 *     api, *_page                    the handlers
 */
#pragma once

#include "server/http/request.h"

bool api_leaderboard(struct request *request, struct error *err);
bool api_ranking(struct request *request, struct error *err);
bool api_profile(struct request *request, struct error *err);
bool api_history(struct request *request, struct error *err);

bool page_leaderboard(struct request *request, struct error *err);
bool page_ranking(struct request *request, struct error *err);
bool page_profile(struct request *request, struct error *err);
bool page_history(struct request *request, struct error *err);
bool page_problem_history(struct request *request, struct error *err);
bool page_diff(struct request *request, struct error *err);
