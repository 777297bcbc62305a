/* What the stages of decoding share. For each function, in turn:
 *   body.c       walks the text: scopes, declarations, labels and source lines
 *   statement.c  turns one statement into instructions, with opcodes.c and operands.c
 *   flow.c       orders the basic blocks so that lanes reconverge
 *   registers.c  packs the virtual registers into few rows
 *   bind.c       gives each instruction its handler and its cost
 * link.c runs them over a kernel and all that it calls. */
#pragma once

#include "runner/emulator/decode/decode.h"
#include "runner/emulator/decode/opcodes.h"

#define OPERAND_LIMIT 40
#define SCOPE_DEPTH_LIMIT 64
#define LOCAL_BYTES_LIMIT (512 * 1024)

/* A constant is two rows, so that it can be read at any width. */
#define DYNAMIC_SHARED_CONSTANT 0

/* The state of one program. */
struct linker {
    struct program *program;
    uint32_t *queue; /* indexes of the functions that the kernel can reach */
    uint32_t queue_length;
    bool wants_all_functions;
    uint64_t *constants;
    uint32_t constant_count;
    uint32_t recent_constants[1024];  /* by a hash of the value */
    struct name_table shared_offsets; /* of the module's shared variables */
    uint64_t shared_bytes;
    uint32_t dynamic_shared_alignment;
    size_t room;
    const char *exceeded; /* what there is too much of; NULL while all is well */
};

struct symbol {
    enum {
        SYMBOL_REGISTER,
        SYMBOL_VARIABLE,
        SYMBOL_LABEL,
        SYMBOL_TARGETS
    } kind;
    enum space space;
    uint64_t value;   /* the first virtual register, an address or an instruction's index */
    uint64_t size;    /* in registers or in bytes */
    const char *list; /* the labels of a .branchtargets */
};

struct scope {
    uint32_t parent;
    uint32_t depth;
    uint32_t local_top; /* when it was opened */
};

/* A branch whose label may come later. */
struct reference {
    struct token label;
    uint32_t scope;
    uint32_t instruction;
};

/* The state of one function. */
struct decoder {
    struct linker *linker;
    struct function *function;
    struct lexer lexer;
    struct name_table names; /* to indexes of symbols */
    struct symbol *symbols;
    uint32_t symbol_count;
    struct scope *scopes;
    uint32_t scope_count;
    uint32_t scope;
    struct reference *references;
    uint32_t reference_count;
    uint8_t *register_types;
    uint32_t register_count;
    uint32_t carry_register;
    uint32_t local_top;
    struct name_table inlined_lines; /* from the text of a location to the user's line */
    uint32_t line;
};

/* An instruction while its statement is being read. */
struct draft {
    struct instruction instruction;
    struct spelling spelling;
    struct operand operands[OPERAND_LIMIT];
    unsigned operand_count;
    unsigned fragment_count;
};

/* link.c */
void linker_use_room(struct linker *linker, size_t amount);
struct operand linker_constant(struct linker *linker, uint64_t value, enum type type);
void linker_want_function(struct linker *linker, const struct module_function *function);
uint32_t linker_place_shared(struct linker *linker, const struct declaration *declaration);

/* body.c */
void body_decode(struct decoder *decoder);
void decoder_free(struct decoder *decoder);
const struct symbol *decoder_find(const struct decoder *decoder, struct token name);
bool decoder_find_register(const struct decoder *decoder, struct token name, uint32_t *number);
struct operand decoder_new_register(struct decoder *decoder, enum type type);
void decoder_emit(struct decoder *decoder, const struct draft *draft);

/* statement.c: what it cannot read becomes OP_UNSUPPORTED. */
void statement_decode(struct decoder *decoder);

/* operands.c: each reads from the decoder's lexer and appends to the draft. */
bool operand_read_destination(struct decoder *decoder, struct draft *draft, enum type type);
bool operand_read_source(struct decoder *decoder, struct draft *draft, enum type type);
bool operand_read_address(struct decoder *decoder, struct draft *draft, uint64_t *offset);
bool operand_read_symbol(struct decoder *decoder, struct draft *draft, uint64_t *offset);
bool operand_read_special(struct decoder *decoder, uint32_t *special);
bool operands_read_form(struct decoder *decoder, struct draft *draft, const char *form);
bool draft_add(struct draft *draft, struct operand operand);

/* video.c: reads the operands of a SIMD video instruction. */
bool video_read(struct decoder *decoder, struct draft *draft);

/* The later stages. */
void flow_order(struct function *function);
void registers_allocate(struct function *function, const uint8_t *types, uint32_t count);
void bind_function(struct function *function, enum emulator_dispatch dispatch);

/* flow.c: a function's basic blocks, in the order of its instructions. */
#define NO_BLOCK UINT32_MAX

struct basic_block {
    uint32_t first;
    uint32_t end;
    uint32_t successors[2]; /* by falling through, and by the branch */
};

/* The result is the caller's to free. */
struct basic_block *flow_find_blocks(const struct function *function, uint32_t *count);
void instruction_free(struct instruction *instruction);
