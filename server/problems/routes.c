#include "server/http/routes.h"

#include "server/problems/handlers.h"

#define PROBLEM_BODY (4 * MIB)

const struct route problem_routes[] = {
    {"GET", "/api/library", ROLE_INSTRUCTOR, 0, api_library},
    {"POST", "/api/problems", ROLE_INSTRUCTOR, PROBLEM_BODY, api_push},
    {"DELETE", "/api/problems/*", ROLE_INSTRUCTOR, 0, api_withdraw},
    {"GET", "/api/problems/*/source", ROLE_INSTRUCTOR, 0, api_problem_source},
    {"GET", "/api/revisions/*", ROLE_INSTRUCTOR, 0, api_revision},

    {"GET", "/manage/problems", ROLE_INSTRUCTOR, 0, page_library},
    {"POST", "/manage/problems/*/withdraw", ROLE_INSTRUCTOR, SMALL_BODY, page_withdraw},
    {"GET", "/manage/revisions/*", ROLE_INSTRUCTOR, 0, page_revision},
    {"GET", "/manage/edit", ROLE_INSTRUCTOR, 0, page_editor},
    {"POST", "/manage/edit", ROLE_INSTRUCTOR, PROBLEM_BODY, page_push, page_editor},
    {0},
};
