#include "runner/emulator/ptx/lexer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_name_character(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           is_digit(character) || character == '_' || character == '$';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            at += 2;
            while (*at && !(at[0] == '*' && at[1] == '/'))
                at++;
            at += *at ? 2 : 0;
        } else {
            return at;
        }
    }
}

static const char *end_of_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static const char *end_of_directive(const char *at)
{
    at = end_of_name(at);
    while (at[0] == ':' && at[1] == ':')
        at = end_of_name(at + 2);
    return at;
}

static const char *end_of_number(const char *start)
{
    const char *at = end_of_name(start);

    if (*at == '.')
        at = end_of_name(at + 1);

    bool is_decimal = start + strspn(start, "0123456789.") == at - 1;
    if (is_decimal && (at[-1] == 'e' || at[-1] == 'E') && (*at == '+' || *at == '-'))
        at = end_of_name(at + 1);
    return at;
}

struct token lexer_take(struct lexer *lexer)
{
    struct token taken = lexer->token;
    const char *start = skip_blanks(lexer->rest);
    const char *end = start;
    enum token_kind kind = TOKEN_END;

    if (is_digit(*start)) {
        kind = TOKEN_NUMBER;
        end = end_of_number(start);
    } else if (is_name_character(*start) || *start == '%') {
        kind = TOKEN_NAME;
        end = end_of_name(start + 1);
    } else if (*start == '.' && is_name_character(start[1])) {
        kind = TOKEN_DIRECTIVE;
        end = end_of_directive(++start);
    } else if (*start == '"') {
        kind = TOKEN_STRING;
        start++;
        end = start + strcspn(start, "\"\n");
    } else if (*start) {
        kind = TOKEN_PUNCTUATION;
        end++;
    }

    lexer->token = (struct token){kind, end - start, start};
    lexer->rest = kind == TOKEN_STRING && *end == '"' ? end + 1 : end;
    return taken;
}

struct lexer lexer_start(const char *text)
{
    struct lexer lexer = {.rest = text};

    lexer_take(&lexer);
    return lexer;
}

bool token_is(struct token token, const char *text)
{
    return token.length > 0 && token.text[0] == text[0] &&
           strncmp(token.text, text, token.length) == 0 && text[token.length] == '\0';
}

bool lexer_at(const struct lexer *lexer, char punctuation)
{
    return lexer->token.kind == TOKEN_PUNCTUATION && lexer->token.text[0] == punctuation;
}

bool lexer_accept(struct lexer *lexer, char punctuation)
{
    if (!lexer_at(lexer, punctuation))
        return false;

    lexer_take(lexer);
    return true;
}

bool lexer_accept_directive(struct lexer *lexer, const char *name)
{
    if (lexer->token.kind != TOKEN_DIRECTIVE || !token_is(lexer->token, name))
        return false;

    lexer_take(lexer);
    return true;
}

bool lexer_accept_name(struct lexer *lexer, struct token *name)
{
    if (lexer->token.kind != TOKEN_NAME)
        return false;

    *name = lexer_take(lexer);
    return true;
}

/* number = "0f" 8 hex digits | "0d" 16 hex digits | a C integer with an optional "U" | a decimal */
static bool read_number(struct token token, struct literal *literal)
{
    char text[80] = {0};
    char *end = NULL;

    if (token.kind != TOKEN_NUMBER || token.length >= sizeof text)
        return false;
    memcpy(text, token.text, token.length);

    int prefix = text[0] == '0' ? text[1] | ('a' - 'A') : 0;
    errno = 0;
    if (prefix == 'f' || prefix == 'd') {
        literal->kind = prefix == 'f' ? LITERAL_SINGLE : LITERAL_DOUBLE;
        literal->bits = strtoull(text + 2, &end, 16);
        return *end == '\0' && token.length == (prefix == 'f' ? 10 : 18);
    }
    if (prefix != 'x' && strpbrk(text, ".eE")) {
        double value = strtod(text, &end);

        literal->kind = LITERAL_DOUBLE;
        memcpy(&literal->bits, &value, sizeof value);
        return *end == '\0';
    }

    literal->kind = LITERAL_INTEGER;
    literal->bits = prefix == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
    return errno == 0 && end[*end == 'U'] == '\0';
}

bool lexer_accept_literal(struct lexer *lexer, struct literal *literal)
{
    struct lexer ahead = *lexer;
    bool negative = lexer_accept(&ahead, '-');

    if (!read_number(ahead.token, literal))
        return false;

    if (negative && literal->kind == LITERAL_INTEGER)
        literal->bits = -literal->bits;
    else if (negative)
        literal->bits ^= literal->kind == LITERAL_SINGLE ? 1ULL << 31 : 1ULL << 63;

    lexer_take(&ahead);
    *lexer = ahead;
    return true;
}

bool lexer_accept_integer(struct lexer *lexer, uint64_t *value)
{
    struct lexer ahead = *lexer;
    struct literal literal;

    if (!lexer_accept_literal(&ahead, &literal) || literal.kind != LITERAL_INTEGER)
        return false;

    *value = literal.bits;
    *lexer = ahead;
    return true;
}

bool lexer_accept_offset(struct lexer *lexer, uint64_t *offset)
{
    while (lexer_accept(lexer, '+') || lexer_at(lexer, '-')) {
        uint64_t term;

        if (!lexer_accept_integer(lexer, &term))
            return false;
        *offset += term;
    }
    return true;
}

void lexer_skip_statement(struct lexer *lexer)
{
    while (lexer->token.kind != TOKEN_END && !lexer_accept(lexer, ';'))
        lexer_take(lexer);
}

bool lexer_skip_brackets(struct lexer *lexer, char opening, char closing)
{
    size_t depth = 0;

    if (!lexer_at(lexer, opening))
        return false;

    do {
        if (lexer->token.kind == TOKEN_END)
            return false;

        depth += lexer_at(lexer, opening);
        depth -= lexer_at(lexer, closing);
        lexer_take(lexer);
    } while (depth > 0);
    return true;
}
