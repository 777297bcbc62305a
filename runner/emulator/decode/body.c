/* Walks a function's text, and keeps track of its names and source lines. */
#include "runner/emulator/decode/decoder.h"

#include "base/list.h"

#define REGISTER_LIMIT 2000000
#define SYMBOL_LIMIT 2000000

/* Marks the scope of a name such as %r in "%r<32>", which stands for %r0 to %r31. */
#define RANGE_SCOPE (1U << 31)

static const struct symbol *find_from(const struct decoder *decoder, struct token name,
                                      uint32_t scope)
{
    uint32_t index;

    while (!name_table_get(&decoder->names, name, scope, &index)) {
        if (scope == 0)
            return NULL;
        scope = decoder->scopes[scope].parent;
    }
    return &decoder->symbols[index];
}

const struct symbol *decoder_find(const struct decoder *decoder, struct token name)
{
    return find_from(decoder, name, decoder->scope);
}

bool decoder_find_register(const struct decoder *decoder, struct token name, uint32_t *number)
{
    struct token stem = name;
    uint64_t suffix = 0;
    uint32_t index;

    for (uint64_t weight = 1; stem.length > 1 && weight <= REGISTER_LIMIT; weight *= 10) {
        char digit = stem.text[stem.length - 1];

        if (digit < '0' || digit > '9')
            break;
        suffix += (digit - '0') * weight;
        stem.length--;
    }

    for (uint32_t scope = decoder->scope;; scope = decoder->scopes[scope].parent) {
        if (name_table_get(&decoder->names, name, scope, &index)) {
            *number = decoder->symbols[index].value;
            return decoder->symbols[index].kind == SYMBOL_REGISTER;
        }
        if (stem.length < name.length &&
            name_table_get(&decoder->names, stem, scope | RANGE_SCOPE, &index) &&
            suffix < decoder->symbols[index].size) {
            *number = decoder->symbols[index].value + suffix;
            return true;
        }
        if (scope == 0)
            return false;
    }
}

static void define(struct decoder *decoder, struct token name, uint32_t scope, struct symbol symbol)
{
    if (decoder->symbol_count == SYMBOL_LIMIT) {
        decoder->linker->exceeded = "names";
        return;
    }

    decoder->symbols = xgrow(decoder->symbols, decoder->symbol_count, sizeof symbol);
    decoder->symbols[decoder->symbol_count] = symbol;
    name_table_set(&decoder->names, name, scope, decoder->symbol_count++);
}

struct operand decoder_new_register(struct decoder *decoder, enum type type)
{
    if (decoder->register_count >= REGISTER_LIMIT)
        decoder->linker->exceeded = "registers";

    decoder->register_types = xgrow(decoder->register_types, decoder->register_count, 1);
    decoder->register_types[decoder->register_count] = type;
    return (struct operand){decoder->register_count++, BANK_REGISTERS, type, type_bits(type) == 64};
}

void decoder_emit(struct decoder *decoder, const struct draft *draft)
{
    struct function *function = decoder->function;
    struct instruction instruction = draft->instruction;

    linker_use_room(decoder->linker, 1);
    instruction.line = decoder->line;
    instruction.source_count = draft->operand_count - instruction.destination_count;
    instruction.operands = xcalloc(draft->operand_count, sizeof *draft->operands);
    memcpy(instruction.operands, draft->operands, draft->operand_count * sizeof *draft->operands);

    *APPEND(function->instructions, function->instruction_count) = instruction;
}

static void declare_registers(struct decoder *decoder, const struct declaration *declaration)
{
    uint64_t count = declaration->range ? declaration->range : 1;

    define(decoder, declaration->name, decoder->scope | (declaration->range ? RANGE_SCOPE : 0),
           (struct symbol){SYMBOL_REGISTER, SPACE_REGISTER, decoder->register_count, count});
    for (uint64_t i = 0; i < count && !decoder->linker->exceeded; i++)
        decoder_new_register(decoder, declaration->type);
}

/* The parameters of calls live in local memory too. */
static struct slot declare_local(struct decoder *decoder, const struct declaration *declaration)
{
    uint64_t offset = round_up(decoder->local_top, declaration->alignment);

    if (offset + declaration->size > LOCAL_BYTES_LIMIT) {
        decoder->linker->exceeded = "local memory, 512 KiB for each thread";
        return (struct slot){0};
    }

    define(decoder, declaration->name, decoder->scope,
           (struct symbol){SYMBOL_VARIABLE, SPACE_LOCAL, offset, declaration->size});
    decoder->local_top = offset + declaration->size;
    if (decoder->function->local_bytes < decoder->local_top)
        decoder->function->local_bytes = round_up(decoder->local_top, 16);
    return (struct slot){offset, declaration->size};
}

static void declare_kernel_parameter(struct decoder *decoder, const struct declaration *declaration)
{
    struct kernel_info *info = &decoder->linker->program->info;
    uint64_t offset = round_up(info->parameter_bytes, declaration->alignment);

    if (info->parameter_count == KERNEL_PARAMETER_LIMIT ||
        offset + declaration->size > KERNEL_PARAMETER_BYTES) {
        decoder->linker->exceeded = "parameters";
        return;
    }

    define(decoder, declaration->name, decoder->scope,
           (struct symbol){SYMBOL_VARIABLE, SPACE_PARAM, offset, declaration->size});
    info->parameters[info->parameter_count++] =
        (struct kernel_parameter){offset, declaration->size};
    info->parameter_bytes = offset + declaration->size;
}

static void declare_parameter(struct decoder *decoder, const struct declaration *declaration,
                              bool is_result)
{
    struct call_slots *signature = &decoder->function->signature;

    if (decoder->function->source->is_kernel) {
        declare_kernel_parameter(decoder, declaration);
    } else if (is_result) {
        signature->result = declare_local(decoder, declaration);
    } else {
        *APPEND(signature->parameters, signature->parameter_count) =
            declare_local(decoder, declaration);
    }
}

/* list = [ "(" [ head declarator { "," head declarator } ] ")" ] */
static bool read_parameters(struct decoder *decoder, struct lexer list, bool is_result)
{
    struct declaration declaration;

    if (!lexer_accept(&list, '(') || lexer_accept(&list, ')'))
        return true;

    do {
        if (!declaration_read_head(&list, &declaration) || declaration.space != SPACE_PARAM ||
            !declaration_read_declarator(&list, &declaration))
            return false;
        declare_parameter(decoder, &declaration, is_result);
    } while (!decoder->linker->exceeded && lexer_accept(&list, ','));

    return lexer_accept(&list, ')');
}

/* What cannot be declared stays unknown, and so an instruction that uses it is unsupported. */
static void read_declarations(struct decoder *decoder)
{
    struct lexer *lexer = &decoder->lexer;
    struct declaration declaration;
    bool has_more = declaration_read_head(lexer, &declaration);

    while (has_more && !decoder->linker->exceeded &&
           declaration_read_declarator(lexer, &declaration)) {
        if (declaration.space == SPACE_REGISTER && declaration.vector_width == 1)
            declare_registers(decoder, &declaration);
        else if (declaration.space == SPACE_LOCAL || declaration.space == SPACE_PARAM)
            declare_local(decoder, &declaration);
        else if (declaration.space == SPACE_SHARED && declaration.size > 0)
            define(decoder, declaration.name, decoder->scope,
                   (struct symbol){SYMBOL_VARIABLE, SPACE_SHARED,
                                   linker_place_shared(decoder->linker, &declaration)});

        has_more = lexer_accept(lexer, ',');
    }
    lexer_skip_statement(lexer);
}

/* position = file line column. Gives its text, and its line if it is in the user's file. */
static uint32_t read_position(struct decoder *decoder, struct token *text)
{
    uint64_t file = 0;
    uint64_t line = 0;
    uint64_t column = 0;

    *text = decoder->lexer.token;
    lexer_accept_integer(&decoder->lexer, &file);
    lexer_accept_integer(&decoder->lexer, &line);

    struct token last = decoder->lexer.token;
    if (lexer_accept_integer(&decoder->lexer, &column))
        text->length = last.text + last.length - text->text;
    return file == decoder->linker->program->module->source_file ? line : 0;
}

/* location = ".loc" position [ "," "function_name" label offset "," "inlined_at" position ]
 * Code from a header takes the line of the user's that it was inlined into, through any number of
 * other headers. Where no line is known, the last one stands. */
static void read_location(struct decoder *decoder)
{
    struct token position;
    uint32_t line = read_position(decoder, &position);

    while (lexer_accept(&decoder->lexer, ',')) {
        struct token caller;
        uint64_t offset = 0;

        if (token_is(lexer_take(&decoder->lexer), "inlined_at")) {
            uint32_t caller_line = read_position(decoder, &caller);

            if (caller_line == 0)
                name_table_get(&decoder->inlined_lines, caller, 0, &caller_line);
            line = line ? line : caller_line;
        } else {
            lexer_take(&decoder->lexer);
            lexer_accept_offset(&decoder->lexer, &offset);
        }
    }

    if (line) {
        name_table_set(&decoder->inlined_lines, position, 0, line);
        decoder->line = line;
    }
}

/* label = name ":" [ ".branchtargets" names ";" | ".callprototype" ... | ".calltargets" ... ] */
static bool read_label(struct decoder *decoder)
{
    struct lexer ahead = decoder->lexer;
    struct symbol symbol = {SYMBOL_LABEL, .value = decoder->function->instruction_count};
    struct token name;

    if (!lexer_accept_name(&ahead, &name) || !lexer_accept(&ahead, ':'))
        return false;

    if (lexer_accept_directive(&ahead, "branchtargets")) {
        symbol = (struct symbol){SYMBOL_TARGETS, .list = ahead.token.text};
        lexer_skip_statement(&ahead);
    } else if (lexer_accept_directive(&ahead, "callprototype") ||
               lexer_accept_directive(&ahead, "calltargets")) {
        lexer_skip_statement(&ahead);
    }

    define(decoder, name, decoder->scope, symbol);
    decoder->lexer = ahead;
    return true;
}

static void open_scope(struct decoder *decoder)
{
    uint32_t depth = decoder->scope_count ? decoder->scopes[decoder->scope].depth + 1 : 0;

    if (depth == SCOPE_DEPTH_LIMIT || decoder->scope_count == SYMBOL_LIMIT)
        decoder->linker->exceeded = "nested scopes";

    decoder->scopes = xgrow(decoder->scopes, decoder->scope_count, sizeof *decoder->scopes);
    decoder->scopes[decoder->scope_count] =
        (struct scope){decoder->scope, depth, decoder->local_top};
    decoder->scope = decoder->scope_count++;
}

static void close_scope(struct decoder *decoder)
{
    decoder->local_top = decoder->scopes[decoder->scope].local_top;
    decoder->scope = decoder->scopes[decoder->scope].parent;
}

/* body = "{" { body | declarations | location | label | pragma | statement } "}" */
static void read_body(struct decoder *decoder)
{
    struct lexer *lexer = &decoder->lexer;

    do {
        if (lexer_accept(lexer, '{'))
            open_scope(decoder);
        else if (lexer_accept(lexer, '}'))
            close_scope(decoder);
        else if (lexer_accept_directive(lexer, "loc"))
            read_location(decoder);
        else if (lexer_accept_directive(lexer, "pragma") || lexer_at(lexer, ';'))
            lexer_skip_statement(lexer);
        else if (declaration_is_next(lexer))
            read_declarations(decoder);
        else if (!read_label(decoder))
            statement_decode(decoder);
    } while (decoder->scope != 0 && lexer->token.kind != TOKEN_END && !decoder->linker->exceeded);
}

static void resolve_branches(struct decoder *decoder)
{
    for (uint32_t i = 0; i < decoder->reference_count; i++) {
        const struct reference *reference = &decoder->references[i];
        const struct symbol *label = find_from(decoder, reference->label, reference->scope);
        struct instruction *branch = &decoder->function->instructions[reference->instruction];

        if (label && label->kind == SYMBOL_LABEL)
            branch->target = label->value;
        else
            branch->operation = OP_UNSUPPORTED;
    }
}

void body_decode(struct decoder *decoder)
{
    const struct module_function *source = decoder->function->source;
    struct draft last = {.instruction = {.operation = OP_RETURN, .text = source->name.text}};

    open_scope(decoder);
    decoder->carry_register = decoder_new_register(decoder, TYPE_U32).row;
    decoder->lexer = source->body;

    if (read_parameters(decoder, source->results, true) &&
        read_parameters(decoder, source->parameters, false))
        read_body(decoder);
    else
        last.instruction.operation = OP_UNSUPPORTED;

    decoder_emit(decoder, &last);
    resolve_branches(decoder);
}

void decoder_free(struct decoder *decoder)
{
    name_table_free(&decoder->names);
    name_table_free(&decoder->inlined_lines);
    free(decoder->symbols);
    free(decoder->scopes);
    free(decoder->references);
    free(decoder->register_types);
}
