/* Reads any bytes as JSON. What is accepted must be accepted again once it has been printed. */
#include "base/json.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_JSON cJSON *value = NULL;
    AUTO_JSON cJSON *again = NULL;
    struct error err;

    if (!json_parse((const char *)data, size, &value, &err))
        return 0;

    AUTO_FREE char *printed = json_print(value);
    REQUIRE(json_parse(printed, strlen(printed), &again, &err));
    return 0;
}
