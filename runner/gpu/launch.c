#include "runner/gpu/launch.h"

#include <string.h>

/* CUlaunchAttributeID */
#define COOPERATIVE 2
#define CLUSTER 4
#define PROGRAMMATIC_STREAM_SERIALIZATION 6

static void add_attribute(struct launch *launch, struct gpu_launch_attribute attribute)
{
    launch->attributes[launch->config.attribute_count++] = attribute;
}

void launch_describe(const struct launch_command *command, struct gpu_stream *stream,
                     struct launch *out)
{
    const uint32_t *cluster = command->cluster;

    out->config = (struct gpu_launch){
        .shared_bytes = (uint32_t)command->shape.dynamic_shared_bytes,
        .stream = stream,
        .attributes = out->attributes,
    };
    memcpy(out->config.grid, command->shape.grid, sizeof out->config.grid);
    memcpy(out->config.block, command->shape.block, sizeof out->config.block);

    if (command->cooperative)
        add_attribute(out, (struct gpu_launch_attribute){COOPERATIVE, {1}});
    if (cluster[0])
        add_attribute(out,
                      (struct gpu_launch_attribute){CLUSTER, {cluster[0], cluster[1], cluster[2]}});
    if (command->starts_early)
        add_attribute(out, (struct gpu_launch_attribute){PROGRAMMATIC_STREAM_SERIALIZATION, {1}});
}
