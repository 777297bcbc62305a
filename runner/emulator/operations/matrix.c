/* Tensor-core instructions are refused as unsupported. */
#include "runner/emulator/machine/machine.h"
#include "runner/emulator/operations/operations.h"

bool matrix_prepare(struct instruction *instruction, const enum type *types, unsigned type_count,
                    unsigned vector_width)
{
    (void)instruction, (void)types, (void)type_count, (void)vector_width;
    return false;
}

bool matrix_run(struct warp *warp, const struct instruction *instruction)
{
    return report_unsupported(warp, instruction, 0);
}
