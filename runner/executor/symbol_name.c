#include "runner/executor/symbol_name.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* symbol = "_Z" ["L"] part ... | "_ZN" {["L"] part} ...; part = length letters */
void symbol_name(const char *symbol, char *out, size_t size)
{
    snprintf(out, size, "%s", symbol);
    if (!string_starts_with(symbol, "_Z"))
        return;

    bool nested = symbol[2] == 'N';
    const char *at = symbol + 2 + nested;
    do {
        char *letters;

        at += *at == 'L';
        if (!isdigit((unsigned char)*at))
            return;

        size_t length = strtoul(at, &letters, 10);
        if (length > strlen(letters))
            return;
        snprintf(out, size, "%.*s", (int)length, letters);
        at = letters + length;
    } while (nested);
}
