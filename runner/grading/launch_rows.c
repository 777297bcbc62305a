#include "runner/grading/launch_rows.h"

#include "base/rounding.h"

static const char *const bound_names[BOUND_COUNT] = {
    [BOUND_MEMORY] = "memory",   [BOUND_L2] = "l2",           [BOUND_L1] = "l1",
    [BOUND_COMPUTE] = "compute", [BOUND_ATOMICS] = "atomics", [BOUND_LATENCY] = "latency",
    [BOUND_LAUNCH] = "launch",
};

static const char *const limit_names[OCCUPANCY_LIMIT_COUNT] = {
    [OCCUPANCY_BY_THREADS] = "threads",     [OCCUPANCY_BY_BLOCKS] = "blocks",
    [OCCUPANCY_BY_REGISTERS] = "registers", [OCCUPANCY_BY_SHARED_MEMORY] = "shared_memory",
    [OCCUPANCY_BY_GRID] = "grid",
};

static void add_extents(cJSON *entry, const char *key, const uint32_t extents[3])
{
    cJSON *list = cJSON_AddArrayToObject(entry, key);

    for (int axis = 0; axis < 3; axis++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(extents[axis]));
}

cJSON *launch_rows_json(const struct launch_row *rows, size_t count)
{
    cJSON *list = cJSON_CreateArray();

    for (const struct launch_row *row = rows; row < rows + count; row++) {
        cJSON *entry = json_append_object(list);

        json_add_string(entry, "kernel", row->kernel);
        json_add_number(entry, "count", (double)row->count);
        add_extents(entry, "grid", row->shape.grid);
        add_extents(entry, "block", row->shape.block);
        json_add_number(entry, "registers", row->registers);
        json_add_number(entry, "shared_bytes", row->shared_bytes);
        json_add_number(entry, "occupancy", four_figures(row->occupancy));
        json_add_string(entry, "occupancy_limit", limit_names[row->occupancy_limit]);
        json_add_string(entry, "bound",
                        row->bound == BOUND_UNKNOWN ? NULL : bound_names[row->bound]);
        json_add_number(entry, "us", four_figures(row->us));
        json_add_number(entry, "share", four_figures(row->share));
    }
    return list;
}
