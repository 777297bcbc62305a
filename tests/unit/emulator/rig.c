#include "tests/unit/emulator/rig.h"

#include "base/file.h"
#include "base/memory.h"

#include <string.h>

#define FIRST_ADDRESS 0x300000000000ULL

bool rig_open(struct rig *rig, const char *ptx, enum emulator_dispatch dispatch)
{
    return rig_open_with(rig, ptx,
                         (struct emulator_options){"submission.cu", .dispatch = dispatch});
}

bool rig_open_with(struct rig *rig, const char *ptx, struct emulator_options options)
{
    *rig = (struct rig){
        .next_address = FIRST_ADDRESS,
        .meter.steps_left = 10 * EMULATOR_STEPS_PER_SECOND,
    };
    rig->output = open_memstream(&rig->printed, &rig->printed_length);

    options.memory = &rig->memory;
    options.output = rig->output;
    return emulator_create(ptx, &options, &rig->emulator, &rig->fault);
}

void rig_close(struct rig *rig)
{
    for (size_t i = 0; i < rig->memory.count; i++) {
        if (rig->memory.regions[i].kind != REGION_SYMBOL)
            free(rig->memory.regions[i].host);
    }

    emulator_destroy(rig->emulator);
    region_table_free(&rig->memory);
    fclose(rig->output);
    free(rig->printed);
}

char *rig_read(const char *path)
{
    struct text text = {0};
    struct error err;

    if (!file_read(path, 256 * MIB, &text, &err)) {
        fprintf(stderr, "%s\n", err.message);
        abort();
    }
    return text_take(&text);
}

struct buffer rig_buffer(struct rig *rig, const char *name, enum region_kind kind, size_t count,
                         uint32_t element_size)
{
    struct region region = {rig->next_address, count * element_size, xcalloc(count, element_size),
                            kind, element_size};

    snprintf(region.name, sizeof region.name, "%s", name);
    region_add(&rig->memory, &region);
    rig->next_address += round_up(region.size, MIB) + 16 * MIB;
    return (struct buffer){region.address, region.host};
}

bool rig_launch(struct rig *rig, const char *name, struct launch_shape shape,
                const uint64_t *arguments)
{
    struct emulator_kernel *kernel;
    struct kernel_info info;

    if (!emulator_find_kernel(rig->emulator, name, &kernel, &info, &rig->fault))
        return false;

    AUTO_FREE unsigned char *parameters = xcalloc(info.parameter_bytes, 1);
    for (uint32_t i = 0; i < info.parameter_count; i++) {
        uint32_t size = info.parameters[i].size;

        memcpy(parameters + info.parameters[i].offset, &arguments[i], size < 8 ? size : 8);
    }
    return emulator_launch(rig->emulator, kernel, &shape, parameters, &rig->meter, &rig->fault);
}

const char *rig_printed(struct rig *rig)
{
    fflush(rig->output);
    return rig->printed;
}
