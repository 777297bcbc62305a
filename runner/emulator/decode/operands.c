/* Reads operands: registers, literals, special registers, symbols and addresses. */
#include "runner/emulator/decode/decoder.h"

#include "base/memory.h"

#define GROUP_SCRATCH_BYTES 512

bool draft_add(struct draft *draft, struct operand operand)
{
    if (draft->operand_count == OPERAND_LIMIT)
        return false;

    draft->operands[draft->operand_count++] = operand;
    return true;
}

/* Takes a register that can hold the type. TYPE_NONE takes any integer at its own width. */
static bool read_register(struct decoder *decoder, struct draft *draft, enum type type)
{
    uint32_t number;

    if (decoder->lexer.token.kind != TOKEN_NAME ||
        !decoder_find_register(decoder, decoder->lexer.token, &number) ||
        number >= decoder->register_count)
        return false;

    enum type declared = decoder->register_types[number];
    bool is_wide = type_bits(declared) == 64;
    if (type == TYPE_NONE)
        type = is_wide ? TYPE_U64 : TYPE_U32;
    if ((declared == TYPE_PRED) != (type == TYPE_PRED) || (type_bits(type) == 64 && !is_wide))
        return false;

    lexer_take(&decoder->lexer);
    return draft_add(draft, (struct operand){number, BANK_REGISTERS, type, is_wide});
}

bool operand_read_destination(struct decoder *decoder, struct draft *draft, enum type type)
{
    draft->instruction.destination_count++;
    if (!token_is(decoder->lexer.token, "_"))
        return read_register(decoder, draft, type);

    lexer_take(&decoder->lexer);
    return draft_add(draft, decoder_new_register(decoder, type));
}

bool operand_read_special(struct decoder *decoder, uint32_t *special)
{
    static const struct {
        const char *name;
        enum special special;
    } specials[] = {
        {"%tid", SPECIAL_THREAD},
        {"%ntid", SPECIAL_BLOCK_SIZE},
        {"%ctaid", SPECIAL_BLOCK},
        {"%nctaid", SPECIAL_GRID_SIZE},
        {"%laneid", SPECIAL_LANE},
        {"%lanemask_eq", SPECIAL_LANES_EQUAL},
        {"%lanemask_lt", SPECIAL_LANES_BELOW},
        {"%lanemask_le", SPECIAL_LANES_UP_TO},
        {"%lanemask_gt", SPECIAL_LANES_ABOVE},
        {"%lanemask_ge", SPECIAL_LANES_FROM},
        {"%warpid", SPECIAL_WARP},
        {"%nwarpid", SPECIAL_WARP_COUNT},
        {"%smid", SPECIAL_MULTIPROCESSOR},
        {"%nsmid", SPECIAL_MULTIPROCESSOR_COUNT},
        {"%clock", SPECIAL_CLOCK},
        {"%clock64", SPECIAL_CLOCK},
        {"%globaltimer", SPECIAL_NANOSECONDS},
        {"%globaltimer_lo", SPECIAL_NANOSECONDS},
        {"%dynamic_smem_size", SPECIAL_DYNAMIC_SHARED},
        {"%total_smem_size", SPECIAL_TOTAL_SHARED},
        /* The address of a cooperative launch's workspace: this is never such a launch. */
        {"%envreg1", SPECIAL_ZERO},
        {"%envreg2", SPECIAL_ZERO},
    };
    static const char *const axes[] = {"x", "y", "z"};
    struct lexer ahead = decoder->lexer;
    struct token name = lexer_take(&ahead);
    size_t found = 0;

    while (found < COUNT_OF(specials) && !token_is(name, specials[found].name))
        found++;
    if (found == COUNT_OF(specials))
        return false;

    *special = specials[found].special;
    if (*special < SPECIAL_LANE) {
        size_t axis = 0;

        while (axis < COUNT_OF(axes) && !lexer_accept_directive(&ahead, axes[axis]))
            axis++;
        if (axis == COUNT_OF(axes))
            return false;
        *special += axis;
    }

    decoder->lexer = ahead;
    return true;
}

bool operand_read_source(struct decoder *decoder, struct draft *draft, enum type type)
{
    struct lexer *lexer = &decoder->lexer;
    struct literal literal = {LITERAL_INTEGER, WARP_SIZE};
    uint32_t special;

    if (type == TYPE_PRED && lexer_accept(lexer, '!')) {
        if (!read_register(decoder, draft, type))
            return false;
        draft->operands[draft->operand_count - 1].negated = true;
        return true;
    }
    if (read_register(decoder, draft, type))
        return true;

    if (type != TYPE_PRED && operand_read_special(decoder, &special)) {
        struct draft fetch = {.instruction = {.operation = OP_SPECIAL,
                                              .family = FAMILY_STATE,
                                              .target = special,
                                              .destination_count = 1,
                                              .text = draft->instruction.text}};

        draft_add(&fetch, decoder_new_register(decoder, type));
        decoder_emit(decoder, &fetch);
        return draft_add(draft, fetch.operands[0]);
    }

    if (token_is(lexer->token, "WARP_SZ"))
        lexer_take(lexer);
    else if (!lexer_accept_literal(lexer, &literal))
        return false;
    return draft_add(draft, linker_constant(decoder->linker, literal_as(literal, type), type));
}

/* A shared variable of the module takes room only in the kernels that use it. */
static struct operand shared_address(struct linker *linker, const struct declaration *declaration)
{
    uint32_t offset;

    if (declaration->size == 0) {
        linker->program->uses_dynamic_shared = true;
        if (linker->dynamic_shared_alignment < declaration->alignment)
            linker->dynamic_shared_alignment = declaration->alignment;
        return (struct operand){DYNAMIC_SHARED_CONSTANT, BANK_CONSTANTS, TYPE_U64, true};
    }

    if (!name_table_get(&linker->shared_offsets, declaration->name, 0, &offset)) {
        offset = linker_place_shared(linker, declaration);
        name_table_set(&linker->shared_offsets, declaration->name, 0, offset);
    }
    return linker_constant(linker, offset, TYPE_U64);
}

static bool find_symbol(struct decoder *decoder, struct token name, struct operand *address,
                        enum space *space)
{
    struct linker *linker = decoder->linker;
    const struct module *module = linker->program->module;
    const struct symbol *symbol = decoder_find(decoder, name);

    if (symbol) {
        *address = linker_constant(linker, symbol->value, TYPE_U64);
        *space = symbol->space;
        return symbol->kind == SYMBOL_VARIABLE;
    }

    /* Where cooperative groups keep the state of tiles that span several warps. */
    if (token_is(name, "%reserved_smem_offset_1")) {
        *address = shared_address(
            linker,
            &(struct declaration){.alignment = 16, .name = name, .size = GROUP_SCRATCH_BYTES});
        *space = SPACE_SHARED;
        return true;
    }

    const struct module_variable *variable = module_find_variable(module, name);
    if (variable) {
        *space = variable->declaration.space;
        *address = *space == SPACE_SHARED ? shared_address(linker, &variable->declaration)
                                          : linker_constant(linker, variable->address, TYPE_U64);
        return *space == SPACE_SHARED || variable->bytes;
    }

    const struct module_function *function = module_find_function(module, name);
    if (!function)
        return false;

    linker_want_function(linker, function);
    *address = linker_constant(linker, module_function_address(module, function), TYPE_U64);
    *space = SPACE_GLOBAL;
    return true;
}

/* symbol = name offset. An access that names a variable is an access to that variable's space. */
bool operand_read_symbol(struct decoder *decoder, struct draft *draft, uint64_t *offset)
{
    struct operand address;
    enum space space;
    uint32_t number;

    if (decoder->lexer.token.kind != TOKEN_NAME ||
        decoder_find_register(decoder, decoder->lexer.token, &number) ||
        !find_symbol(decoder, decoder->lexer.token, &address, &space))
        return false;

    lexer_take(&decoder->lexer);
    draft->instruction.space = space;
    if (space == SPACE_LOCAL)
        draft->instruction.flags |= FLAG_FRAME_RELATIVE;
    return lexer_accept_offset(&decoder->lexer, offset) && draft_add(draft, address);
}

/* address = "[" ( register | symbol | number ) offset "]" */
bool operand_read_address(struct decoder *decoder, struct draft *draft, uint64_t *offset)
{
    struct lexer *lexer = &decoder->lexer;

    if (!lexer_accept(lexer, '['))
        return false;

    /* A device function keeps its parameters in local memory. */
    if (draft->instruction.space == SPACE_PARAM && !decoder->function->source->is_kernel)
        draft->instruction.space = SPACE_LOCAL;

    if (!read_register(decoder, draft, TYPE_NONE) && !operand_read_symbol(decoder, draft, offset) &&
        !operand_read_source(decoder, draft, TYPE_U64))
        return false;
    return lexer_accept_offset(lexer, offset) && lexer_accept(lexer, ']');
}

static bool read_one(struct decoder *decoder, struct draft *draft, enum type type,
                     bool is_destination)
{
    return is_destination ? operand_read_destination(decoder, draft, type)
                          : operand_read_source(decoder, draft, type);
}

/* list = operand | "{" operand { "," operand } "}". Gives its length, or 0. */
static unsigned read_list(struct decoder *decoder, struct draft *draft, enum type type,
                          bool is_destination)
{
    bool has_braces = lexer_accept(&decoder->lexer, '{');
    unsigned count = 0;

    do {
        if (!read_one(decoder, draft, type, is_destination))
            return 0;
        count++;
    } while (has_braces && lexer_accept(&decoder->lexer, ','));

    return !has_braces || lexer_accept(&decoder->lexer, '}') ? count : 0;
}

static bool read_fragment(struct decoder *decoder, struct draft *draft, bool is_destination)
{
    enum type type = draft->instruction.type == TYPE_F64 ? TYPE_F64 : TYPE_B32;
    unsigned count = read_list(decoder, draft, type, is_destination);

    draft->instruction.matrix.registers[draft->fragment_count++] = count;
    return count > 0;
}

static enum type type_of_letter(const struct instruction *instruction, char letter)
{
    switch (letter) {
    case 't':
        return instruction->type;
    case 's':
        return instruction->source_type;
    case 'w':
        return instruction->type + 1;
    case 'l':
        return TYPE_U64;
    case 'p':
        return TYPE_PRED;
    default:
        return TYPE_U32;
    }
}

static bool read_letter(struct decoder *decoder, struct draft *draft, char letter,
                        bool is_destination)
{
    struct instruction *instruction = &draft->instruction;

    switch (letter) {
    case 'a':
        return operand_read_address(decoder, draft, &instruction->offset);
    case 'v':
        return read_list(decoder, draft, instruction->type, is_destination) ==
               draft->spelling.vector_width;
    case 'f':
        return read_fragment(decoder, draft, is_destination);
    case 'h':
        if (!operand_read_source(decoder, draft, TYPE_U64))
            return false;
        draft->operand_count--;
        return true;
    default:
        return read_one(decoder, draft, type_of_letter(instruction, letter), is_destination);
    }
}

bool operands_read_form(struct decoder *decoder, struct draft *draft, const char *form)
{
    struct lexer *lexer = &decoder->lexer;
    bool is_destination = true;
    bool is_first = true;
    bool is_read = true;

    for (const char *letter = form; *letter && is_read; letter++) {
        if (*letter == '=') {
            is_destination = false;
        } else if (*letter == '?') {
            if (!lexer_at(lexer, ','))
                return true;
        } else if (*letter == 'q') {
            is_read =
                !lexer_accept(lexer, '|') || operand_read_destination(decoder, draft, TYPE_PRED);
        } else if (*letter == 'c') {
            draft->instruction.destination_count += is_destination;
            is_read = draft_add(
                draft, (struct operand){decoder->carry_register, BANK_REGISTERS, TYPE_U32});
        } else {
            is_read = (is_first || lexer_accept(lexer, ',')) &&
                      read_letter(decoder, draft, *letter, is_destination);
            is_first = false;
        }
    }
    return is_read;
}
