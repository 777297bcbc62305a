/* Turns one statement into instructions. Most follow their opcode's form; the rest are here. */
#include "runner/emulator/decode/decoder.h"

#include "base/list.h"
#include "base/text.h"
#include "runner/emulator/operations/operations.h"

/* How many operands the braces at hand hold. */
static unsigned count_elements(struct lexer lexer)
{
    unsigned count = 1;

    while (lexer.token.kind != TOKEN_END && !lexer_at(&lexer, '}') && !lexer_at(&lexer, ';')) {
        count += lexer_at(&lexer, ',');
        lexer_take(&lexer);
    }
    return count;
}

/* "{" operand { "," operand } "}", which together are as wide as the instruction's type */
static bool read_parts(struct decoder *decoder, struct draft *draft, bool is_destination)
{
    unsigned count = count_elements(decoder->lexer);
    unsigned bits = type_bits(draft->instruction.type) / count;

    if ((count != 1 && count != 2 && count != 4) || bits < 8)
        return false;

    enum type part = TYPE_B8 + __builtin_ctz(bits / 8);
    for (unsigned i = 0; i < count; i++) {
        if (!lexer_accept(&decoder->lexer, i == 0 ? '{' : ',') ||
            !(is_destination ? operand_read_destination(decoder, draft, part)
                             : operand_read_source(decoder, draft, part)))
            return false;
    }
    return lexer_accept(&decoder->lexer, '}');
}

/* move = "mov" ( parts "," source | register "," ( parts | special | symbol | source ) ) */
static bool read_move(struct decoder *decoder, struct draft *draft)
{
    struct instruction *instruction = &draft->instruction;
    struct lexer *lexer = &decoder->lexer;

    if (lexer_at(lexer, '{')) {
        instruction->operation = OP_UNPACK;
        return read_parts(decoder, draft, true) && lexer_accept(lexer, ',') &&
               operand_read_source(decoder, draft, instruction->type);
    }
    if (!operand_read_destination(decoder, draft, instruction->type) || !lexer_accept(lexer, ','))
        return false;

    if (lexer_at(lexer, '{')) {
        instruction->operation = OP_PACK;
        return read_parts(decoder, draft, false);
    }

    if (instruction->type != TYPE_PRED && operand_read_special(decoder, &instruction->target))
        instruction->operation = OP_SPECIAL;
    else if (instruction->type != TYPE_PRED &&
             operand_read_symbol(decoder, draft, &instruction->offset))
        instruction->operation = OP_ADDRESS;
    else
        return operand_read_source(decoder, draft, instruction->type);

    instruction->family = FAMILY_STATE;
    return true;
}

/* cvta = "cvta" [ ".to" ] space register "," ( symbol | source ) */
static bool read_address_conversion(struct decoder *decoder, struct draft *draft)
{
    struct instruction *instruction = &draft->instruction;

    if (!operand_read_destination(decoder, draft, TYPE_U64) || !lexer_accept(&decoder->lexer, ','))
        return false;
    if (!operand_read_symbol(decoder, draft, &instruction->offset) &&
        !operand_read_source(decoder, draft, TYPE_U64))
        return false;

    uint64_t window = space_window(instruction->space);
    instruction->offset += string_equal(draft->spelling.opcode->name, "cvta.to") ? -window : window;
    return true;
}

/* The operands become: result, barrier, [ thread count, ] predicate. */
static bool read_barrier_reduction(struct decoder *decoder, struct draft *draft)
{
    bool has_thread_count = count_elements(decoder->lexer) == 4;

    return operands_read_form(decoder, draft, has_thread_count ? "t=uup" : "t=up");
}

/* copy = "cp.async" address "," address "," size [ "," ( bytes to read | ignore ) ] [ "," policy ]
 */
static bool read_copy(struct decoder *decoder, struct draft *draft)
{
    struct lexer *lexer = &decoder->lexer;
    uint64_t size;

    if (!operand_read_address(decoder, draft, &draft->instruction.offset) ||
        !lexer_accept(lexer, ',') ||
        !operand_read_address(decoder, draft, &draft->instruction.source_offset) ||
        !lexer_accept(lexer, ',') || !lexer_accept_integer(lexer, &size) ||
        (size != 4 && size != 8 && size != 16))
        return false;

    draft_add(draft, linker_constant(decoder->linker, size, TYPE_U32));
    while (lexer_accept(lexer, ',')) {
        bool is_register = lexer->token.kind == TOKEN_NAME;

        if (!operand_read_source(decoder, draft, TYPE_U32) &&
            !operand_read_source(decoder, draft, TYPE_PRED))
            return false;

        bool is_policy = is_register && draft->operands[draft->operand_count - 1].is_wide;
        if (is_policy || draft->operand_count > 4)
            draft->operand_count--;
    }
    return true;
}

static bool read_slot(struct decoder *decoder, struct slot *slot)
{
    struct token name;

    if (!lexer_accept_name(&decoder->lexer, &name))
        return false;

    const struct symbol *symbol = decoder_find(decoder, name);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE || symbol->space != SPACE_LOCAL)
        return false;

    *slot = (struct slot){symbol->value, symbol->size};
    return true;
}

/* arguments = [ name { "," name } ] ")" */
static bool read_arguments(struct decoder *decoder, struct call_slots *call)
{
    while (!lexer_accept(&decoder->lexer, ')')) {
        if (call->parameter_count == KERNEL_PARAMETER_LIMIT ||
            (call->parameter_count > 0 && !lexer_accept(&decoder->lexer, ',')))
            return false;

        if (!read_slot(decoder, APPEND(call->parameters, call->parameter_count)))
            return false;
    }
    return true;
}

/* call = "call" [ "(" name ")" "," ] ( function | register ) [ "," "(" arguments ] [ "," name ] */
static bool read_call(struct decoder *decoder, struct draft *draft)
{
    struct lexer *lexer = &decoder->lexer;
    struct call_slots *call = &draft->instruction.call;
    struct token prototype;

    if (lexer_accept(lexer, '(') && !(read_slot(decoder, &call->result) &&
                                      lexer_accept(lexer, ')') && lexer_accept(lexer, ',')))
        return false;

    if (!operand_read_symbol(decoder, draft, &draft->instruction.offset)) {
        if (!operand_read_source(decoder, draft, TYPE_U64))
            return false;
        decoder->linker->wants_all_functions = true;
    }

    if (!lexer_accept(lexer, ','))
        return true;
    if (lexer_accept(lexer, '(')) {
        if (!read_arguments(decoder, call))
            return false;
        if (!lexer_accept(lexer, ','))
            return true;
    }
    return lexer_accept_name(lexer, &prototype);
}

/* Notes that the next instruction to be emitted branches to the label. */
static void refer_to_label(struct decoder *decoder, struct token label)
{
    *APPEND(decoder->references, decoder->reference_count) =
        (struct reference){label, decoder->scope, decoder->function->instruction_count};
}

static void emit_branch_if_equal(struct decoder *decoder, const struct draft *table, uint32_t index,
                                 struct token label)
{
    struct operand is_equal = decoder_new_register(decoder, TYPE_PRED);
    struct draft compare = {.instruction = table->instruction};
    struct draft branch = {.instruction = table->instruction};

    compare.instruction.operation = OP_COMPARE;
    compare.instruction.family = FAMILY_COMPARE;
    compare.instruction.type = TYPE_U32;
    compare.instruction.comparison = OUTCOME_EQUAL;
    compare.instruction.destination_count = 1;
    draft_add(&compare, is_equal);
    draft_add(&compare, table->operands[0]);
    draft_add(&compare, linker_constant(decoder->linker, index, TYPE_U32));

    /* The table's guard goes into the comparison, so that it holds for the branch. */
    if (table->instruction.guard.type) {
        compare.instruction.operation = OP_COMPARE_AND;
        compare.instruction.guard = (struct operand){0};
        draft_add(&compare, table->instruction.guard);
    }
    decoder_emit(decoder, &compare);

    branch.instruction.guard = is_equal;
    refer_to_label(decoder, label);
    decoder_emit(decoder, &branch);
}

/* table = "brx.idx" index "," name. It becomes a branch for each target, and then a trap. */
static bool read_branch_table(struct decoder *decoder, struct draft *draft)
{
    struct token name;

    if (!operand_read_source(decoder, draft, TYPE_U32) || !lexer_accept(&decoder->lexer, ',') ||
        !lexer_accept_name(&decoder->lexer, &name) || !lexer_at(&decoder->lexer, ';'))
        return false;

    const struct symbol *targets = decoder_find(decoder, name);
    if (!targets || targets->kind != SYMBOL_TARGETS)
        return false;

    struct lexer list = lexer_start(targets->list);
    for (uint32_t i = 0; !decoder->linker->exceeded && lexer_accept_name(&list, &name); i++) {
        emit_branch_if_equal(decoder, draft, i, name);
        lexer_accept(&list, ',');
    }

    draft->instruction.operation = OP_TRAP;
    return true;
}

static bool read_branch(struct decoder *decoder, struct draft *draft)
{
    struct token label;

    if (string_starts_with(draft->spelling.opcode->name, "brx"))
        return read_branch_table(decoder, draft);
    if (!lexer_accept_name(&decoder->lexer, &label) || !lexer_at(&decoder->lexer, ';'))
        return false;

    refer_to_label(decoder, label);
    return true;
}

static bool read_matrix(struct decoder *decoder, struct draft *draft)
{
    const struct spelling *spelling = &draft->spelling;

    return operands_read_form(decoder, draft, spelling->opcode->form) &&
           matrix_prepare(&draft->instruction, spelling->types, spelling->type_count,
                          spelling->vector_width);
}

static bool read_operands(struct decoder *decoder, struct draft *draft)
{
    const struct opcode *opcode = draft->spelling.opcode;

    if (opcode->family == FAMILY_MATRIX)
        return read_matrix(decoder, draft);
    if (opcode->form)
        return operands_read_form(decoder, draft, opcode->form);

    switch (opcode->operation) {
    case OP_MOVE:
        return read_move(decoder, draft);
    case OP_ADDRESS:
        return read_address_conversion(decoder, draft);
    case OP_BRANCH:
        return read_branch(decoder, draft);
    case OP_CALL:
        return read_call(decoder, draft);
    case OP_VIDEO_2:
    case OP_VIDEO_4:
        return video_read(decoder, draft);
    case OP_COPY_ASYNC:
        return read_copy(decoder, draft);
    default:
        return read_barrier_reduction(decoder, draft);
    }
}

static bool read_guard(struct decoder *decoder, struct draft *draft)
{
    if (!lexer_accept(&decoder->lexer, '@'))
        return true;
    if (!operand_read_source(decoder, draft, TYPE_PRED))
        return false;

    draft->instruction.guard = draft->operands[--draft->operand_count];
    return true;
}

/* statement = [ "@" [ "!" ] predicate ] opcode operands ";" */
void statement_decode(struct decoder *decoder)
{
    struct lexer start = decoder->lexer;
    struct draft draft = {0};
    bool has_guard = read_guard(decoder, &draft);

    draft.instruction.text = decoder->lexer.token.text;
    if (has_guard && opcode_read(&decoder->lexer, &draft.spelling, &draft.instruction) &&
        read_operands(decoder, &draft) && lexer_accept(&decoder->lexer, ';')) {
        decoder_emit(decoder, &draft);
        return;
    }

    struct draft unsupported = {.instruction = {.operation = OP_UNSUPPORTED,
                                                .guard = draft.instruction.guard,
                                                .text = draft.instruction.text}};
    instruction_free(&draft.instruction);
    decoder_emit(decoder, &unsupported);

    decoder->lexer = start;
    lexer_skip_statement(&decoder->lexer);
}
