#include "server/http/routes.h"

const struct route operator_routes[] = {
    {0},
};
