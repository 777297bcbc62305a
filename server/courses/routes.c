#include "server/http/routes.h"

const struct route course_routes[] = {
    {0},
};
