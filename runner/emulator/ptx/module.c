#include "runner/emulator/ptx/module.h"

#include "base/list.h"
#include "base/text.h"
#include "runner/emulator/ptx/limits.h"

#define TEXT_LIMIT (256 * MIB)
#define NAME_LIMIT 100000
#define VARIABLE_BYTES_LIMIT GIB

/* Left empty between variables, so that an overrun of one does not land in the next. */
#define VARIABLE_GAP MIB

enum {
    SCOPE_VARIABLES,
    SCOPE_FUNCTIONS
};

struct reader {
    struct module *module;
    struct lexer lexer;
    const char *source_name;
    uint64_t next_address;
    uint64_t variable_bytes;
    struct fault *fault;
};

const struct module_variable *module_find_variable(const struct module *module, struct token name)
{
    uint32_t index;

    if (!name_table_get(&module->names, name, SCOPE_VARIABLES, &index))
        return NULL;
    return &module->variables[index];
}

const struct module_function *module_find_function(const struct module *module, struct token name)
{
    uint32_t index;

    if (!name_table_get(&module->names, name, SCOPE_FUNCTIONS, &index))
        return NULL;
    return &module->functions[index];
}

static bool fail_syntax(const struct reader *reader)
{
    const char *text = reader->lexer.token.text;
    size_t length = strcspn(text, "\r\n");

    if (reader->lexer.token.kind == TOKEN_END)
        return fail_fault(reader->fault, FAULT_UNSUPPORTED,
                          "The emulator cannot read this PTX: it ends too early. Check that the "
                          "braces in any inline assembly match.");
    return fail_fault(reader->fault, FAULT_UNSUPPORTED,
                      "The emulator cannot read this PTX, at `%.*s`.",
                      (int)(length < 60 ? length : 60), text);
}

/* address = ( name | "generic" "(" name ")" ) offset */
static bool read_address(struct reader *reader, uint64_t *address)
{
    struct lexer *lexer = &reader->lexer;
    struct token name;

    if (!lexer_accept_name(lexer, &name))
        return false;
    if (token_is(name, "generic") && lexer_accept(lexer, '(') &&
        !(lexer_accept_name(lexer, &name) && lexer_accept(lexer, ')')))
        return false;

    const struct module_variable *variable = module_find_variable(reader->module, name);
    const struct module_function *function = module_find_function(reader->module, name);
    if (variable && variable->bytes)
        *address = variable->address;
    else if (function)
        *address = module_function_address(reader->module, function);
    else
        return false;
    return lexer_accept_offset(lexer, address);
}

/* value = address | literal | mask "(" address ")", where the mask picks one byte */
static bool read_value(struct reader *reader, enum type type, uint64_t *value)
{
    struct literal literal;

    if (!lexer_accept_literal(&reader->lexer, &literal))
        return read_address(reader, value);

    if (!lexer_accept(&reader->lexer, '(')) {
        *value = literal_as(literal, type);
        return true;
    }

    if (literal.bits == 0 || !read_address(reader, value))
        return false;
    *value = (*value & literal.bits) >> __builtin_ctzll(literal.bits);
    return lexer_accept(&reader->lexer, ')');
}

/* initializer = value | "{" value { "," value } "}"; what it leaves out is zero */
static bool read_initializer(struct reader *reader, struct module_variable *variable)
{
    enum type type = variable->declaration.type;
    bool is_list = lexer_accept(&reader->lexer, '{');
    uint64_t offset = 0;

    do {
        uint64_t value;

        if (offset + type_bytes(type) > variable->declaration.size ||
            !read_value(reader, type, &value))
            return false;

        memcpy(variable->bytes + offset, &value, type_bytes(type));
        offset += type_bytes(type);
    } while (is_list && lexer_accept(&reader->lexer, ','));

    return !is_list || lexer_accept(&reader->lexer, '}');
}

static bool allocate_variable(struct reader *reader, struct module_variable *variable)
{
    uint64_t size = variable->declaration.size;

    reader->variable_bytes += size;
    if (reader->variable_bytes <= VARIABLE_BYTES_LIMIT)
        variable->bytes = calloc(size ? size : 1, 1);
    if (!variable->bytes)
        return fail_fault(reader->fault, FAULT_MEMORY,
                          "The __device__ variables need more than the emulator's limit of %s. "
                          "Allocate what the input's size calls for with cudaMalloc.",
                          bytes_label(VARIABLE_BYTES_LIMIT).text);

    variable->address = reader->next_address + VARIABLE_GAP;
    reader->next_address = round_up(variable->address + size, VARIABLE_GAP);
    return true;
}

static bool add_variable(struct reader *reader, const struct declaration *declaration)
{
    struct module *module = reader->module;

    if (module->variable_count == NAME_LIMIT)
        return fail_syntax(reader);

    name_table_set(&module->names, declaration->name, SCOPE_VARIABLES, module->variable_count);
    struct module_variable *variable = APPEND(module->variables, module->variable_count);
    variable->declaration = *declaration;

    if (declaration->space != SPACE_GLOBAL && declaration->space != SPACE_CONST)
        return true;
    if (!allocate_variable(reader, variable))
        return false;
    if (lexer_accept(&reader->lexer, '=') && !read_initializer(reader, variable))
        return fail_syntax(reader);
    return true;
}

/* variables = head declarator [ "=" initializer ] { "," declarator [ "=" initializer ] } ";" */
static bool read_variables(struct reader *reader)
{
    struct declaration declaration;

    /* A texture, say. Its name stays unknown, and so an instruction that uses it is unsupported. */
    if (!declaration_read_head(&reader->lexer, &declaration)) {
        lexer_skip_statement(&reader->lexer);
        return true;
    }

    do {
        if (!declaration_read_declarator(&reader->lexer, &declaration))
            return fail_syntax(reader);
        if (!add_variable(reader, &declaration))
            return false;
    } while (lexer_accept(&reader->lexer, ','));

    return lexer_accept(&reader->lexer, ';') || fail_syntax(reader);
}

/* The product of a list of numbers, which stops growing above any limit of a launch. */
static uint32_t read_product(struct lexer *lexer)
{
    uint64_t product = 1;
    uint64_t factor;

    while (lexer_accept_integer(lexer, &factor)) {
        product =
            factor > UINT16_MAX || product * factor > UINT16_MAX ? UINT16_MAX : product * factor;
        lexer_accept(lexer, ',');
    }
    return product;
}

/* The directives between a function's parameters and its body, such as ".maxntid 256, 1, 1". */
static void read_tuning(struct lexer *lexer, struct module_function *function)
{
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        struct token word = lexer_take(lexer);
        uint32_t value = read_product(lexer);

        if (token_is(word, "maxntid") || token_is(word, "reqntid"))
            function->max_threads = value;
        else if (token_is(word, "pragma"))
            lexer_skip_statement(lexer);
    }
}

static bool add_function(struct reader *reader, const struct module_function *function)
{
    struct module *module = reader->module;
    uint32_t index;

    if (name_table_get(&module->names, function->name, SCOPE_FUNCTIONS, &index)) {
        if (function->has_body)
            module->functions[index] = *function;
        return true;
    }
    if (module->function_count == NAME_LIMIT)
        return fail_syntax(reader);

    name_table_set(&module->names, function->name, SCOPE_FUNCTIONS, module->function_count);
    *APPEND(module->functions, module->function_count) = *function;
    return true;
}

/* function = ( ".entry" | ".func" [ list ] ) name [ list ] tuning ( ";" | "{" body "}" ) */
static bool read_function(struct reader *reader, bool is_kernel)
{
    struct lexer *lexer = &reader->lexer;
    struct module_function function = {.is_kernel = is_kernel, .results = *lexer};

    lexer_skip_brackets(lexer, '(', ')');
    if (!lexer_accept_name(lexer, &function.name))
        return fail_syntax(reader);

    function.parameters = *lexer;
    lexer_skip_brackets(lexer, '(', ')');
    read_tuning(lexer, &function);

    function.body = *lexer;
    function.has_body = !lexer_accept(lexer, ';');
    if (function.has_body && !lexer_skip_brackets(lexer, '{', '}'))
        return fail_syntax(reader);
    return add_function(reader, &function);
}

static bool path_ends_in(struct token path, const char *name)
{
    size_t length = strlen(name);

    if (path.length < length)
        return false;

    const char *tail = path.text + path.length - length;
    return memcmp(tail, name, length) == 0 &&
           (tail == path.text || tail[-1] == '/' || tail[0] == '/');
}

/* file = ".file" number string { "," number } */
static bool read_file(struct reader *reader)
{
    uint64_t number;

    if (!lexer_accept_integer(&reader->lexer, &number) || reader->lexer.token.kind != TOKEN_STRING)
        return fail_syntax(reader);

    struct token path = lexer_take(&reader->lexer);
    if (reader->source_name && path_ends_in(path, reader->source_name))
        reader->module->source_file = number;

    while (lexer_accept(&reader->lexer, ','))
        lexer_take(&reader->lexer);
    return true;
}

static bool read_item(struct reader *reader)
{
    struct lexer *lexer = &reader->lexer;

    if (declaration_is_next(lexer))
        return read_variables(reader);
    if (lexer->token.kind != TOKEN_DIRECTIVE)
        return fail_syntax(reader);

    struct token word = lexer_take(lexer);
    if (token_is(word, "entry") || token_is(word, "func"))
        return read_function(reader, token_is(word, "entry"));
    if (token_is(word, "file"))
        return read_file(reader);
    if (token_is(word, "address_size"))
        return token_is(lexer_take(lexer), "64") || fail_syntax(reader);

    if (token_is(word, "section")) {
        lexer_take(lexer);
        return lexer_skip_brackets(lexer, '{', '}') || fail_syntax(reader);
    }

    if (token_is(word, "version") || token_is(word, "target")) {
        do
            lexer_take(lexer);
        while (lexer_accept(lexer, ','));
    } else if (!token_is(word, "visible") && !token_is(word, "extern") && !token_is(word, "weak") &&
               !token_is(word, "common")) {
        lexer_skip_statement(lexer);
    }
    return true;
}

bool module_read(struct module *module, const char *ptx, const char *source_name,
                 struct fault *fault)
{
    *module = (struct module){.source_file = UINT64_MAX};
    if (strlen(ptx) > TEXT_LIMIT)
        return fail_fault(fault, FAULT_MEMORY,
                          "The device code is over the emulator's limit of %s.",
                          bytes_label(TEXT_LIMIT).text);

    module->text = xstrdup(ptx);
    struct reader reader = {
        .module = module,
        .lexer = lexer_start(module->text),
        .source_name = source_name,
        .next_address = EMULATOR_SYMBOL_BASE,
        .fault = fault,
    };

    while (reader.lexer.token.kind != TOKEN_END) {
        if (!read_item(&reader))
            return false;
    }
    return true;
}

void module_free(struct module *module)
{
    for (uint32_t i = 0; i < module->variable_count; i++)
        free(module->variables[i].bytes);

    free(module->variables);
    free(module->functions);
    name_table_free(&module->names);
    free(module->text);
    *module = (struct module){0};
}
