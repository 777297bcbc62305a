/* Leaderboards, and what else compares results. docs/leaderboards.md has the rules.
 *
 *     ranking, attempts              queries; a single board's are in store/leaderboard
 *     resources                      what a request names, for the API and the pages alike
 *     axis, distribution, progress   charts, as figures for a template to draw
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
