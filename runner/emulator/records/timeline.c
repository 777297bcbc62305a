#include "runner/emulator/records/timeline.h"

#include "base/memory.h"

#include <stdio.h>

#define TASK_LIMIT 65536
#define SERIAL_LIMIT (1U << 31)

/* No step budget lasts for this many blocks, so those beyond it can share a serial. */
#define SERIALS_PER_LAUNCH (1U << 30)

void timeline_clear(struct timeline *timeline)
{
    free(timeline->tasks);
    timeline->tasks = NULL;
    timeline->count = 0;
    timeline->next_serial = 1;
    memset(timeline->numbers, 0, sizeof timeline->numbers);
}

bool timeline_is_full(const struct timeline *timeline)
{
    return timeline->count == TASK_LIMIT || timeline->next_serial > SERIAL_LIMIT;
}

uint32_t task_serial(const struct task *task, uint64_t turn)
{
    return task->first_serial + (turn < SERIALS_PER_LAUNCH ? turn : SERIALS_PER_LAUNCH);
}

uint64_t task_block(const struct task *task, uint64_t turn)
{
    return task->is_reversed ? index_count(task->shape.grid) - 1 - turn : turn;
}

const struct task *timeline_add(struct timeline *timeline, struct task task)
{
    const struct stream_position *position = &timeline->position;
    bool follows_all = true;

    for (int i = 0; i < EMULATOR_STREAMS; i++)
        follows_all &= position->clock[i] >= timeline->numbers[i];

    task.first_serial = timeline->next_serial;
    task.stream = position->stream;
    task.number = position->clock[position->stream];
    task.site = position->site;

    timeline->horizon = follows_all ? task.first_serial : 1;
    timeline->uses_streams |= task.stream != 0;
    timeline->numbers[task.stream] = task.number;
    timeline->next_serial =
        task_serial(&task, task.program ? index_count(task.shape.grid) - 1 : 0) + 1;

    timeline->tasks = xgrow(timeline->tasks, timeline->count, sizeof task);
    timeline->tasks[timeline->count] = task;
    return &timeline->tasks[timeline->count++];
}

const struct task *timeline_find(const struct timeline *timeline, uint32_t serial)
{
    size_t low = 0;
    size_t high = timeline->count - 1;

    while (low < high) {
        size_t middle = (low + high + 1) / 2;

        if (timeline->tasks[middle].first_serial <= serial)
            low = middle;
        else
            high = middle - 1;
    }
    return &timeline->tasks[low];
}

bool timeline_follows(const struct timeline *timeline, uint32_t serial)
{
    const struct task *task = timeline_find(timeline, serial);

    return task->number <= timeline->position.clock[task->stream];
}

void index_split(uint64_t number, const uint32_t size[3], uint32_t index[3])
{
    index[0] = number % size[0];
    index[1] = number / size[0] % size[1];
    index[2] = number / size[0] / size[1];
}

struct index_label index_label(uint64_t number, const uint32_t size[3])
{
    struct index_label label;
    uint32_t index[3];

    index_split(number, size, index);
    snprintf(label.text, sizeof label.text, "(%u, %u, %u)", index[0], index[1], index[2]);
    return label;
}
