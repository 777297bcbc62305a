#include "runner/compile/sass.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/compile/compile.h"
#include "runner/compile/listing.h"

#include <string.h>

#define PLACE_MARK "//## File \""
#define USERS_PLACE SUBMISSION_FILE "\", line "

struct reader {
    struct listing listing;
    char *function;
    char *label; /* held back, as the place of its instruction comes after it */
    uint32_t line;
    bool among_places; /* the last line read was one */
    bool in_padding;
};

/* .type NAME,@function. One that a kernel calls is named $KERNEL$NAME. */
static void take_function(struct reader *reader, const char *declared)
{
    const char *name = strrchr(declared, '$') ? strrchr(declared, '$') + 1 : declared;

    free(reader->function);
    free(reader->label);
    *reader = (struct reader){reader->listing, xstrndup(name, strcspn(name, ","))};
    reader->listing.in_function = false;
}

/* An inlined instruction has several places, the innermost first. The first of the user's counts:
 *     //## File "/folder/header.h", line 449 inlined at "/folder/submission.cu", line 28 */
static void take_place(struct reader *reader, const char *text)
{
    const char *place = strstr(text, "/" USERS_PLACE);

    if (!reader->among_places)
        reader->line = 0;
    if (!place)
        place = strstr(text, "\"" USERS_PLACE);
    if (place && reader->line == 0)
        reader->line = (uint32_t)strtoul(place + 1 + strlen(USERS_PLACE), NULL, 10);
}

/* A section ends with a branch to itself and then NOPs, which never run. */
static bool is_padding(const struct reader *reader, const char *instruction)
{
    if (!reader->label)
        return reader->in_padding && string_equal(instruction, "NOP");

    AUTO_FREE char *spin = xformat("BRA `(%.*s)", (int)strcspn(reader->label, ":"), reader->label);
    return string_equal(instruction, spin);
}

static void take_instruction(struct reader *reader, const char *after_address)
{
    AUTO_FREE char *instruction = string_trim(after_address, " ;");

    reader->in_padding = is_padding(reader, instruction);

    AUTO_FREE char *label = reader->label;
    bool is_users = reader->line > 0 || reader->listing.in_function;

    reader->label = NULL;
    if (!reader->function || !is_users || reader->in_padding)
        return;
    if (label)
        listing_add(&reader->listing, reader->function, reader->line, label);
    listing_add(&reader->listing, reader->function, reader->line, instruction);
}

static void take_line(struct reader *reader, const char *text)
{
    const char *address_end = string_starts_with(text, "/*") ? strstr(text, "*/") : NULL;
    bool is_place = string_starts_with(text, PLACE_MARK);

    if (is_place) {
        take_place(reader, text);
    } else if (address_end) {
        take_instruction(reader, address_end + strlen("*/"));
    } else if (string_starts_with(text, ".type ") && string_ends_with(text, ",@function")) {
        take_function(reader, text + strlen(".type "));
    } else if (string_starts_with(text, ".L_") && string_ends_with(text, ":")) {
        free(reader->label);
        reader->label = xstrdup(text);
    }
    reader->among_places = is_place;
}

struct code sass_read(const char *disassembly, bool *cut)
{
    struct reader reader = {0};
    const char *line = disassembly;

    while (*line && !listing_is_full(&reader.listing)) {
        size_t length = strcspn(line, "\n");
        AUTO_FREE char *text = listing_tidy(line, length);

        take_line(&reader, text);
        line += length + (line[length] == '\n');
    }

    free(reader.function);
    free(reader.label);
    *cut = *line != '\0';
    return reader.listing.code;
}
