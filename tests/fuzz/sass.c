/* Reads any bytes as what nvdisasm printed. */
#include "runner/compile/sass.h"
#include "base/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *disassembly = fuzz_string(data, size);
    bool cut;
    struct result_sass sass = {.code = sass_read(disassembly, &cut)};
    AUTO_FREE char *printed = result_print(&(struct result){.sass = &sass});

    code_free(&sass.code);
    REQUIRE(utf8_is_valid(printed, strlen(printed)));
    return 0;
}
