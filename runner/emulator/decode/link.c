/* Decodes a kernel with every function it can reach, and lays out what they share. */
#include "runner/emulator/decode/decoder.h"

#include "base/list.h"
#include "runner/emulator/explain/exits.h"
#include "runner/emulator/explain/overflow.h"
#include "runner/emulator/explain/trace.h"
#include "runner/emulator/program/arrays.h"
#include "runner/emulator/program/fates.h"
#include "runner/emulator/ptx/demangle.h"

#define ROOM_PER_PROGRAM 32
#define ROOM_PER_CONSTANT 3
#define REGISTERS_PER_ROOM 8
#define CHARACTERS_PER_ROOM 256
#define BLOCK_THREAD_LIMIT 1024

void linker_use_room(struct linker *linker, size_t amount)
{
    if (amount > linker->room)
        linker->exceeded = "the size of code";
    else
        linker->room -= amount;
}

struct operand linker_constant(struct linker *linker, uint64_t value, enum type type)
{
    uint32_t *recent = &linker->recent_constants[value * 0x9e3779b97f4a7c15 >> 54];

    if (*recent == DYNAMIC_SHARED_CONSTANT || linker->constants[*recent] != value) {
        linker_use_room(linker, ROOM_PER_CONSTANT);
        linker->constants = xgrow(linker->constants, linker->constant_count, sizeof value);
        linker->constants[linker->constant_count] = value;
        *recent = linker->constant_count++;
    }
    return (struct operand){*recent * 2, BANK_CONSTANTS, type, .is_wide = true};
}

void linker_want_function(struct linker *linker, const struct module_function *function)
{
    struct program *program = linker->program;
    uint32_t index = function - program->module->functions;

    if (program->functions[index])
        return;

    program->functions[index] = xcalloc(1, sizeof **program->functions);
    program->functions[index]->source = function;
    linker->queue[linker->queue_length++] = index;
}

uint32_t linker_place_shared(struct linker *linker, const struct declaration *declaration)
{
    struct program *program = linker->program;
    uint64_t offset = round_up(linker->shared_bytes, declaration->alignment);

    if (offset + declaration->size > EMULATOR_SHARED_PER_BLOCK) {
        linker->exceeded = "static shared memory";
        return 0;
    }

    *APPEND(program->shared_variables, program->shared_variable_count) =
        (struct shared_variable){declaration->name, offset, declaration->size};
    if (token_is(declaration->name, "%reserved_smem_offset_1"))
        program->group_scratch = (struct slot){offset, declaration->size};
    linker->shared_bytes = offset + declaration->size;
    return offset;
}

static void decode_function(struct linker *linker, struct function *function,
                            enum emulator_dispatch dispatch)
{
    struct decoder decoder = {.linker = linker, .function = function};

    body_decode(&decoder);
    linker_use_room(linker, decoder.register_count / REGISTERS_PER_ROOM);
    linker_use_room(linker,
                    (decoder.lexer.rest - function->source->body.rest) / CHARACTERS_PER_ROOM);
    if (!linker->exceeded) {
        flow_order(function);
        arrays_trace(function, decoder.register_count, linker->program, linker->constants);
        fates_trace(function, decoder.register_count, linker->program);
        overflow_trace(function, decoder.register_count);
        exits_trace(function);
        trace_find_folded(function, linker->program, linker->constants);
        registers_allocate(function, decoder.register_types, decoder.register_count);
        bind_function(function, dispatch);
    }
    decoder_free(&decoder);
}

static void decode_functions(struct linker *linker, enum emulator_dispatch dispatch)
{
    const struct module *module = linker->program->module;
    bool has_all_functions = false;

    for (uint32_t next = 0; next < linker->queue_length && !linker->exceeded; next++) {
        struct function *function = linker->program->functions[linker->queue[next]];

        if (function->source->has_body && (next == 0 || !function->source->is_kernel))
            decode_function(linker, function, dispatch);

        /* A pointer to any function may have been left in memory. */
        if (linker->wants_all_functions && !has_all_functions) {
            for (uint32_t i = 0; i < module->function_count; i++)
                linker_want_function(linker, &module->functions[i]);
            has_all_functions = true;
        }
    }
}

static void spread_constants(struct linker *linker)
{
    struct row *rows = aligned_alloc(sizeof *rows, linker->constant_count * 2 * sizeof *rows);

    if (!rows) {
        linker->exceeded = "constants";
        return;
    }

    for (uint32_t i = 0; i < linker->constant_count; i++) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            rows[i * 2].lanes[lane] = (uint32_t)linker->constants[i];
            rows[i * 2 + 1].lanes[lane] = linker->constants[i] >> 32;
        }
    }
    linker->program->constants = rows;
}

static void finish(struct linker *linker)
{
    struct program *program = linker->program;
    uint32_t max_threads = program->kernel->source->max_threads;

    program->dynamic_shared_offset =
        round_up(linker->shared_bytes, linker->dynamic_shared_alignment);
    linker->constants[DYNAMIC_SHARED_CONSTANT] = program->dynamic_shared_offset;
    spread_constants(linker);

    program->info.max_threads =
        max_threads && max_threads < BLOCK_THREAD_LIMIT ? max_threads : BLOCK_THREAD_LIMIT;
    program->info.static_shared_bytes = linker->shared_bytes;
    program->info.local_bytes = program->kernel->local_bytes;
}

bool program_decode(struct program *program, const struct module *module,
                    const struct module_function *kernel, enum emulator_dispatch dispatch,
                    size_t *room, struct fault *fault)
{
    struct linker linker = {
        .program = program,
        .queue = xcalloc(module->function_count, sizeof *linker.queue),
        .constants = xgrow(NULL, 0, sizeof *linker.constants),
        .constant_count = 1,
        .room = *room,
        .dynamic_shared_alignment = 16,
    };

    *program = (struct program){
        .module = module,
        .functions = xcalloc(module->function_count, sizeof *program->functions),
    };
    linker_want_function(&linker, kernel);
    program->kernel = program->functions[kernel - module->functions];

    linker_use_room(&linker, ROOM_PER_PROGRAM + module->function_count / 8);
    decode_functions(&linker, dispatch);
    if (!linker.exceeded)
        finish(&linker);

    *room = linker.room;
    free(linker.queue);
    free(linker.constants);
    name_table_free(&linker.shared_offsets);
    if (linker.exceeded)
        return fail_fault(fault, FAULT_MEMORY,
                          "Kernel %s is over the emulator's limit on %s. Use smaller arrays, or "
                          "unroll less.",
                          demangle(kernel->name).text, linker.exceeded);
    return true;
}

void instruction_free(struct instruction *instruction)
{
    free(instruction->operands);
    if (instruction->operation == OP_CALL)
        free(instruction->call.parameters);
}

void program_free(struct program *program)
{
    for (uint32_t i = 0; program->functions && i < program->module->function_count; i++) {
        struct function *function = program->functions[i];

        if (!function)
            continue;

        for (uint32_t j = 0; j < function->instruction_count; j++)
            instruction_free(&function->instructions[j]);
        free(function->instructions);
        free(function->signature.parameters);
        free(function);
    }

    free(program->functions);
    free(program->loops);
    free(program->constants);
    free(program->shared_variables);
    *program = (struct program){0};
}
