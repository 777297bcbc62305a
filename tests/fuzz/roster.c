/* Reads any bytes as a CSV file and as a roster, and writes them as a cell. */
#include "server/courses/roster.h"
#include "base/csv.h"
#include "base/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* Whatever it holds, a cell stays one cell, and is no formula. */
static void write_cell(const char *cell)
{
    AUTO_TEXT struct text line = {0};
    AUTO_CSV struct csv csv = {0};
    struct error err;

    csv_add_row(&line, (const char *const[]){"first", cell, "last"}, 3);
    REQUIRE(csv_split(line.data, ',', &csv, &err) && csv.count == 1 && csv.rows[0].count == 3);
    REQUIRE(csv.rows[0].cells[1][0] != '=' && csv.rows[0].cells[1][0] != '@');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = NULL;
    AUTO_ROSTER struct roster roster = {0};
    struct error err = {0};

    if (!csv_decode((const char *)data, size, &text, &err))
        return 0;

    REQUIRE(utf8_is_valid(text, strlen(text)));
    write_cell(text);
    if (!roster_read(text, &roster, &err))
        REQUIRE(err.kind == ERROR_INPUT && err.message[0]);
    return 0;
}
