/* Reads any text as the declaration of solve. What is accepted must survive being written out. */
#include "runner/problem/signature.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = fuzz_string(data, size);
    struct signature signature;
    struct signature again;
    struct error err;

    if (!signature_parse(text, &signature, &err))
        return 0;

    AUTO_FREE char *written = signature_format(&signature);
    REQUIRE(signature_parse(written, &again, &err) && again.count == signature.count);

    for (size_t i = 0; i < signature.count; i++) {
        const struct parameter *before = &signature.parameters[i];
        const struct parameter *after = &again.parameters[i];

        REQUIRE(signature_find(&again, before->name) == (int)i);
        REQUIRE(after->type == before->type && after->is_pointer == before->is_pointer);
    }
    free(signature_includes(&signature));
    return 0;
}
