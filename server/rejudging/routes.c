#include "server/http/routes.h"

#include "server/rejudging/handlers.h"

const struct route rejudge_routes[] = {
    {"GET", "/api/rejudges", ROLE_INSTRUCTOR, 0, api_rejudges},
    {"POST", "/api/rejudges", ROLE_INSTRUCTOR, SMALL_BODY, api_rejudge_start},
    {"GET", "/api/rejudges/*", ROLE_INSTRUCTOR, 0, api_rejudge},
    {"POST", "/api/rejudges/*/apply", ROLE_INSTRUCTOR, SMALL_BODY, api_rejudge_apply},
    {"POST", "/api/rejudges/*/discard", ROLE_INSTRUCTOR, SMALL_BODY, api_rejudge_discard},
    {"GET", "/api/outdated", ROLE_INSTRUCTOR, 0, api_outdated},
    {"GET", "/api/submissions/*/earlier", ROLE_STUDENT, 0, api_earlier_results},

    {"GET", "/manage/rejudges", ROLE_INSTRUCTOR, 0, page_rejudges},
    {"POST", "/manage/rejudges", ROLE_INSTRUCTOR, SMALL_BODY, page_rejudge_start, page_rejudges},
    {"GET", "/manage/rejudges/*", ROLE_INSTRUCTOR, 0, page_rejudge},
    {"POST", "/manage/rejudges/*/apply", ROLE_INSTRUCTOR, SMALL_BODY, page_rejudge_apply,
     page_rejudge},
    {"POST", "/manage/rejudges/*/discard", ROLE_INSTRUCTOR, SMALL_BODY, page_rejudge_discard,
     page_rejudge},
    {0},
};
