/* Reads what the compilers and the linker print, and puts it in the user's terms. */
#pragma once

#include "runner/fault.h"
#include "runner/problem/signature.h"

/* Ends each message about a library. */
#define OWN_KERNELS "Libraries are not linked: the kernels must be your own."

#include <stdint.h>

struct compiler_message {
    bool is_error;
    bool at_end;        /* the file ended too soon */
    uint32_t call_line; /* of the generated call of solve; 0 if it is elsewhere */
    uint32_t line;      /* of the user's file; 0 if it is elsewhere */
    uint32_t ptx_line;  /* for a message of the PTX assembler's; otherwise 0 */
    char text[400];
};

/* Reads the next error or warning, and moves `*output` past it. False at the end. Names stay
 * mangled only in a message that has no line. */
bool messages_next(const char **output, struct compiler_message *out);

/* What a message of the PTX assembler's has in single quotes, the caller's to free; or NULL. */
char *messages_quoted_name(const char *text);

/* About `limit` bytes of the output, from its first error if that lies further on. */
char *messages_shorten(const char *output, size_t limit);

/* The output with the user's own file name, and without generated code, generated files or mangled
 * names. It is the caller's to free. */
char *messages_for_user(const char *output, const char *file_name);

/* Each words why its tool failed. Code for another architecture is FAULT_UNSUPPORTED. */
void messages_explain_compile(const char *output, const char *ptx,
                              const struct signature *signature, struct fault *fault);
void messages_explain_link(const char *output, const struct signature *signature,
                           struct fault *fault);
