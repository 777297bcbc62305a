/* The operands of the SIMD video instructions, which may each name some parts of a register. */
#include "runner/emulator/decode/decoder.h"

#include "runner/emulator/operations/operations.h"

/* parts = ( ".h" | ".b" ) digit { digit }. Gives a nibble for each digit, and how many there are.
 * Without parts, both are left as they were. */
static bool read_parts(struct lexer *lexer, unsigned digit_limit, uint16_t *nibbles,
                       unsigned *count)
{
    if (lexer->token.kind != TOKEN_DIRECTIVE)
        return true;

    struct token word = lexer_take(lexer);
    if (word.length < 2 || word.length > 5 || (word.text[0] != 'h' && word.text[0] != 'b'))
        return false;

    *nibbles = 0;
    *count = word.length - 1;
    for (uint32_t i = 1; i < word.length; i++) {
        unsigned digit = word.text[i] - '0';

        if (digit >= digit_limit)
            return false;
        *nibbles = *nibbles << 4 | digit;
    }
    return true;
}

static bool read_types(struct draft *draft)
{
    const struct spelling *spelling = &draft->spelling;
    unsigned first = draft->instruction.mode == VIDEO_COMPARE; /* its result has no type */

    for (unsigned i = 0; i < spelling->type_count && first + i < 3; i++) {
        if (!type_in(spelling->types[i], ONLY(U32) | ONLY(S32)))
            return false;
        draft->instruction.video.types[first + i] = spelling->types[i];
    }
    return first + spelling->type_count == 3;
}

/* video = register [ parts ] "," source [ parts ] "," source [ parts ] "," source */
bool video_read(struct decoder *decoder, struct draft *draft)
{
    struct lexer *lexer = &decoder->lexer;
    struct video_parts *video = &draft->instruction.video;
    unsigned part_count = draft->instruction.operation == OP_VIDEO_2 ? 2 : 4;
    unsigned written_count = part_count;
    uint16_t written = 0x3210;

    *video = (struct video_parts){.selectors = {0x3210, part_count == 2 ? 0x32 : 0x7654},
                                  .accumulates = draft->spelling.accumulates};
    if (!read_types(draft) || !operand_read_destination(decoder, draft, TYPE_U32) ||
        !read_parts(lexer, part_count, &written, &written_count))
        return false;

    for (unsigned i = 0; i < written_count; i++)
        video->mask |= 1U << (written >> 4 * i & 15);

    for (unsigned i = 0; i < 2; i++) {
        unsigned count = part_count;

        if (!lexer_accept(lexer, ',') || !operand_read_source(decoder, draft, TYPE_U32) ||
            !read_parts(lexer, 2 * part_count, &video->selectors[i], &count) || count != part_count)
            return false;
    }
    return lexer_accept(lexer, ',') && operand_read_source(decoder, draft, TYPE_U32);
}
