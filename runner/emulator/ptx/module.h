/* The top level of a PTX file: its variables, with their first values, and where its functions are.
 * A function's text is only read when a kernel that can reach it is decoded. */
#pragma once

#include "runner/core/fault.h"
#include "runner/emulator/ptx/declaration.h"
#include "runner/emulator/ptx/names.h"

/* Generic addresses. Global and constant addresses are the same in their own spaces. */
#define WINDOW_SIZE (1ULL << 32)
#define WINDOW_SHARED 0x320000000000ULL
#define WINDOW_LOCAL 0x330000000000ULL
#define WINDOW_PARAM 0x340000000000ULL
#define WINDOW_FUNCTIONS 0x350000000000ULL /* plus the function's index */

struct module_variable {
    struct declaration declaration;
    uint64_t address; /* these two are set for the global and constant spaces */
    unsigned char *bytes;
};

struct module_function {
    struct token name;
    bool is_kernel;
    bool has_body;
    struct lexer results; /* each list is at its "(", if it has one */
    struct lexer parameters;
    struct lexer body;
    uint32_t max_threads; /* 0 unless __launch_bounds__ or the like sets it */
};

struct module {
    char *text;
    struct name_table names;
    struct module_variable *variables;
    uint32_t variable_count;
    struct module_function *functions;
    uint32_t function_count;
    uint64_t source_file; /* the number of the user's .file; UINT64_MAX if there is none */
};

/* On failure the module must still be freed. */
bool module_read(struct module *module, const char *ptx, const char *source_name,
                 struct fault *fault);
void module_free(struct module *module);

/* Each gives NULL if there is no such name. */
const struct module_variable *module_find_variable(const struct module *module, struct token name);
const struct module_function *module_find_function(const struct module *module, struct token name);

static inline uint64_t module_function_address(const struct module *module,
                                               const struct module_function *function)
{
    return WINDOW_FUNCTIONS + (function - module->functions);
}

/* What cvta adds to an address in the space. */
static inline uint64_t space_window(enum space space)
{
    switch (space) {
    case SPACE_SHARED:
        return WINDOW_SHARED;
    case SPACE_LOCAL:
        return WINDOW_LOCAL;
    case SPACE_PARAM:
        return WINDOW_PARAM;
    default:
        return 0;
    }
}

/* The space whose window holds a generic address. */
static inline enum space space_of_address(uint64_t address)
{
    switch (address & ~(WINDOW_SIZE - 1)) {
    case WINDOW_SHARED:
        return SPACE_SHARED;
    case WINDOW_LOCAL:
        return SPACE_LOCAL;
    case WINDOW_PARAM:
        return SPACE_PARAM;
    default:
        return SPACE_GLOBAL;
    }
}
