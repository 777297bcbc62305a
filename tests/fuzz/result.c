/* Reads any text as a result, and as typed sizes. What is accepted must be fit to show, and must
 * keep its verdict and its message when it is written and read again. */
#include "runner/core/result.h"
#include "base/text.h"
#include "server/display/report_view.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = fuzz_string(data, size);
    AUTO_RESULT struct result *result = NULL;
    AUTO_RESULT struct result *again = NULL;
    struct sizes sizes;
    struct error err;

    sizes_parse(text, &sizes, &err);
    if (!result_parse(text, &result, &err))
        return 0;

    cJSON_Delete(report_view(result, "a.cu", "one\ntwo\n", result->score));

    AUTO_FREE char *written = result_print(result);
    if (!result_parse(written, &again, &err))
        return 0; /* two long names of sizes may have been cut to the same */

    REQUIRE(again->verdict == result->verdict && again->case_count == result->case_count);
    REQUIRE(string_equal(again->message, result->message));
    return 0;
}
