#include "server/courses/visibility.h"

bool courses_narrow_library(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;

    if (request->user.role >= ROLE_INSTRUCTOR)
        return true;
    if (!store_read(request->site->store,
                    "SELECT problem FROM assignment_problems JOIN assignments ON id = assignment_id"
                    " GROUP BY problem HAVING min(opens_at) > " SQL_NOW,
                    NULL, &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows) {
        if (!request->narrowed)
            request->library = request->narrowed = library_view(request->library);
        library_drop(request->narrowed, json_string(row, "problem", ""));
    }
    return true;
}
