/* Reads any bytes as what nvdisasm printed. */
#include "runner/compile/sass.h"
#include "base/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *disassembly = fuzz_string(data, size);
    bool cut;
    AUTO_JSON cJSON *functions = sass_json(disassembly, &cut);
    AUTO_FREE char *printed = json_print(functions);

    REQUIRE(utf8_is_valid(printed, strlen(printed)));
    return 0;
}
