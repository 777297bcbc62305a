/* Reads what the compilers print, and takes the judge's generated code out of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The wrapper, and all that nvcc makes from it, have names that start so. */
#define GENERATED_PREFIX "entry."

struct compiler_message {
    bool is_error;
    bool at_end; /* the file ended too soon */
    bool from_ptxas;
    uint32_t call_line; /* of the generated call of solve; 0 if it is elsewhere */
    uint32_t line;      /* of the user's file; 0 if it is elsewhere */
    uint32_t ptx_line;  /* for a message of the PTX assembler's; otherwise 0 */
    char header[64];    /* the name of the installed header that it is in; otherwise empty */
    char text[400];
};

/* Reads the next error or warning, and moves `*output` past it. False at the end. Names stay
 * mangled only in a message that has no line. */
bool messages_next(const char **output, struct compiler_message *out);

/* False if there is none. An error elsewhere gets the line of the user's that it refers to. */
bool messages_first_error(const char *output, struct compiler_message *out);

/* Puts the names in its text as the user wrote them. */
void messages_make_plain(struct compiler_message *message);

/* What a message of the PTX assembler's has in single quotes, the caller's to free; or NULL. */
char *messages_quoted_name(const char *text);

/* About `limit` bytes of the output, from its first error if that lies further on. */
char *messages_shorten(const char *output, size_t limit);

/* The output with the user's own file name, and without generated code, generated files or mangled
 * names. It is the caller's to free. */
char *messages_for_user(const char *output, const char *file_name);
