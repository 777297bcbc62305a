/* Reads any text as what the compiler or the linker printed. After a NUL comes the user's file, and
 * after another its PTX. */
#include "runner/compile/messages.h"
#include "runner/compile/causes.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

#define SHOWN 200

/* The input up to its next NUL, the caller's to free. */
static char *take_part(const uint8_t **data, size_t *size)
{
    char *part = fuzz_string(*data, *size);
    size_t used = strlen(part) + (strlen(part) < *size);

    *data += used;
    *size -= used;
    return part;
}

static void explain(const char *output, const char *source, const char *ptx)
{
    struct signature signature;
    struct failed_build build = {source, &signature, output};
    struct fault compiling = {0};
    struct fault linking = {0};
    struct error err;

    REQUIRE(signature_parse("void solve(const float* x, float* y, int N)", &signature, &err));
    causes_explain_compile(&build, ptx, &compiling);
    causes_explain_link(&build, &linking);

    /* A file can make the compiler print anything, and must not pass for a failure of the judge. */
    REQUIRE(compiling.kind == FAULT_COMPILE || compiling.kind == FAULT_UNSUPPORTED);
    REQUIRE(linking.message[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *output = take_part(&data, &size);
    AUTO_FREE char *source = take_part(&data, &size);
    AUTO_FREE char *ptx = take_part(&data, &size);
    AUTO_FREE char *shortened = messages_shorten(output, SHOWN);
    struct compiler_message message;
    bool has_error = false;

    REQUIRE(strlen(shortened) < 2 * SHOWN);
    free(messages_for_user(output, "mine.cu"));

    for (const char *rest = output; messages_next(&rest, &message);) {
        has_error |= message.is_error;
        messages_make_plain(&message);
        free(messages_quoted_name(message.text));
    }
    REQUIRE(messages_first_error(output, &message) == has_error);

    explain(output, source, ptx);
    return 0;
}
