#include "server/http/routes.h"

#include "server/http/page.h"
#include "server/solving/handlers.h"

const struct route solving_routes[] = {
    {"GET", "/healthz", ROLE_ANYONE, 0, api_health},
    {"GET", "/api/openapi.json", ROLE_ANYONE, 0, api_description},
    {"GET", "/api/problems", ROLE_ANYONE, 0, api_problems},
    {"GET", "/api/problems/*", ROLE_ANYONE, 0, api_problem},
    {"POST", "/api/decode", ROLE_ANYONE, SOURCE_BODY, api_decode},
    {"POST", "/api/submissions", ROLE_STUDENT, SOURCE_BODY, api_submit},
    {"GET", "/api/submissions/*", ROLE_STUDENT, 0, api_submission},
    {"GET", "/api/submissions/*/source", ROLE_STUDENT, 0, api_source},

    {"GET", "/", ROLE_ANYONE, 0, page_problems},
    {"GET", "/problems/*", ROLE_ANYONE, 0, page_problem},
    {"POST", "/problems/*", ROLE_STUDENT, SOURCE_BODY, page_submit, page_problem},
    {"GET", "/submissions/*", ROLE_STUDENT, 0, page_submission},
    {"GET", "/submissions/*/report", ROLE_STUDENT, 0, page_report},
    {"POST", "/submissions/*/sass", ROLE_STUDENT, SMALL_BODY, page_ask_for_sass},
    {"GET", "/static/*", ROLE_ANYONE, 0, page_static_file},
    {"GET", "/static/fonts/*", ROLE_ANYONE, 0, page_static_file},
    {0},
};
