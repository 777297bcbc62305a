/* Decodes any bytes as a submitted file, and as its name. */
#include "runner/core/source.h"
#include "base/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *sent_name = fuzz_string(data, size);
    AUTO_FREE char *name = source_display_name(sent_name);
    AUTO_FREE char *source = NULL;
    AUTO_FREE char *again = NULL;
    struct error err;

    REQUIRE(utf8_is_valid(name, strlen(name)) && !strpbrk(name, "/\033\r\n"));
    if (!source_decode((const char *)data, size, &source, &err))
        return 0;

    /* The command line decodes a file, and then the server does. */
    REQUIRE(utf8_is_valid(source, strlen(source)));
    REQUIRE(source_decode(source, strlen(source), &again, &err) && string_equal(again, source));
    return 0;
}
