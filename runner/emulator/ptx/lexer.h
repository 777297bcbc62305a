/* PTX text as tokens. Any bytes are accepted: what fits no other kind is punctuation. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,      /* ld, %r1, $L__BB0_2 */
    TOKEN_DIRECTIVE, /* .reg, .f32, .L2::128B; its text leaves the dot out */
    TOKEN_NUMBER,
    TOKEN_STRING, /* its text leaves the quotes out */
    TOKEN_PUNCTUATION,
};

struct token {
    enum token_kind kind;
    uint32_t length;
    const char *text; /* not terminated */
};

/* A position in NUL-terminated text. Copy it to come back to that position. */
struct lexer {
    struct token token; /* the next one to be taken */
    const char *rest;
};

struct literal {
    enum {
        LITERAL_INTEGER,
        LITERAL_SINGLE,
        LITERAL_DOUBLE
    } kind;
    uint64_t bits;
};

struct lexer lexer_start(const char *text);
struct token lexer_take(struct lexer *lexer);
bool lexer_at(const struct lexer *lexer, char punctuation);

/* Each of these takes the next token only if it is what is asked for. */
bool lexer_accept(struct lexer *lexer, char punctuation);
bool lexer_accept_directive(struct lexer *lexer, const char *name);
bool lexer_accept_name(struct lexer *lexer, struct token *name);

/* A number with an optional minus sign. */
bool lexer_accept_literal(struct lexer *lexer, struct literal *literal);
bool lexer_accept_integer(struct lexer *lexer, uint64_t *value);

/* Adds any run of "+ 4", "+ -4" and "- 4" to the offset. */
bool lexer_accept_offset(struct lexer *lexer, uint64_t *offset);

/* Moves past the next semicolon. */
void lexer_skip_statement(struct lexer *lexer);

/* Moves past the bracket that matches the opening one at hand. False if there is none. */
bool lexer_skip_brackets(struct lexer *lexer, char opening, char closing);

bool token_is(struct token token, const char *text);
