/* Reads any text as an IP address, and as a range of them. */
#include "server/http/address.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = fuzz_string(data, size);
    struct address_range range;
    struct in6_addr address;

    if (address_parse(text, &address))
        REQUIRE(address_holding(&address).text[0]);
    if (address_range_parse(text, &range))
        REQUIRE(range.bits >= 0 && range.bits <= 128 && address_in_range(&range.base, &range));
    return 0;
}
