#include "runner/emulator/ptx/declaration.h"

bool declaration_is_next(const struct lexer *lexer)
{
    enum space space;

    return lexer->token.kind == TOKEN_DIRECTIVE && space_from_name(lexer->token, &space);
}

static bool read_alignment(struct lexer *lexer, uint32_t *alignment)
{
    uint64_t value;

    if (!lexer_accept_integer(lexer, &value) || value > ALIGNMENT_LIMIT || (value & (value - 1)))
        return false;

    *alignment = value;
    return true;
}

/* After ".ptr", a space and an alignment describe what is pointed at, and change nothing. */
static bool skip_pointer_attributes(struct lexer *lexer)
{
    uint32_t alignment;

    if (declaration_is_next(lexer))
        lexer_take(lexer);
    return !lexer_accept_directive(lexer, "align") || read_alignment(lexer, &alignment);
}

static bool read_attribute(struct lexer *lexer, struct declaration *declaration)
{
    struct token word = lexer_take(lexer);

    if (token_is(word, "align"))
        return read_alignment(lexer, &declaration->alignment);
    if (token_is(word, "ptr"))
        return skip_pointer_attributes(lexer);
    if (token_is(word, "attribute"))
        return lexer_skip_brackets(lexer, '(', ')');

    if (token_is(word, "v2") || token_is(word, "v4")) {
        declaration->vector_width = word.text[1] - '0';
        return true;
    }
    return type_from_name(word, &declaration->type);
}

bool declaration_read_head(struct lexer *lexer, struct declaration *declaration)
{
    *declaration = (struct declaration){.vector_width = 1};
    if (!declaration_is_next(lexer))
        return false;

    space_from_name(lexer_take(lexer), &declaration->space);
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        if (!read_attribute(lexer, declaration))
            return false;
    }

    if (declaration->alignment == 0)
        declaration->alignment = type_bytes(declaration->type) * declaration->vector_width;
    return declaration->type != TYPE_NONE;
}

bool declaration_read_declarator(struct lexer *lexer, struct declaration *declaration)
{
    if (!lexer_accept_name(lexer, &declaration->name))
        return false;

    declaration->range = 0;
    if (lexer_accept(lexer, '<') &&
        !(lexer_accept_integer(lexer, &declaration->range) && lexer_accept(lexer, '>')))
        return false;

    declaration->size = type_bytes(declaration->type) * declaration->vector_width;
    while (lexer_accept(lexer, '[')) {
        uint64_t count = 0;

        lexer_accept_integer(lexer, &count);
        if (!lexer_accept(lexer, ']'))
            return false;

        if (__builtin_mul_overflow(declaration->size, count, &declaration->size) ||
            declaration->size > DECLARATION_SIZE_CAP)
            declaration->size = DECLARATION_SIZE_CAP;
    }
    return true;
}
