#include "runner/emulator/races/race.h"

#include "runner/emulator/explain/faults.h"
#include "runner/emulator/program/loops.h"
#include "runner/emulator/ptx/demangle.h"

static const char *verb_of(const struct timeline *timeline, const struct touch *touch)
{
    if (timeline_find(timeline, touch->serial)->transfer == EMULATOR_FREE)
        return "frees";
    if (touch->traits & TRAIT_UPDATES)
        return "atomically updates";
    return touch->traits & TRAIT_WRITES ? "writes" : "reads";
}

static const char *cure_for_atomics(const struct touch *plain, enum relation relation)
{
    if (plain->traits & TRAIT_REWRITES)
        return "An atomic protects a value only from other atomics, so this change must be one "
               "too, "
               "such as atomicAdd. If it needs the finished value, it belongs after "
               "__syncthreads() within a block, and in a second kernel between blocks.";
    if (relation <= RELATION_SAME_BLOCK)
        return "An atomic protects a value only from other atomics. Put __syncthreads() between "
               "the two, where every thread of the block reaches it.";
    if (plain->traits & TRAIT_WRITES)
        return "Blocks run in any order, and __syncthreads() does not reach beyond one. Set a "
               "starting value before the launch, with cudaMemset or an earlier kernel, and make "
               "every change within the launch an atomic.";
    return "Blocks run in any order, so the value is complete only when the launch ends. Use it in "
           "a second kernel.";
}

/* A line reads what it writes in another thread. */
static const char *cure_for_one_line(const struct race *race)
{
    if (race->now.traits & race->earlier.traits & TRAIT_REWRITES)
        return "Both change the same variable. If threads add into it, use atomicAdd; otherwise "
               "give each an element of its own.";
    if (race->relation == RELATION_OTHER_BLOCK)
        return "Blocks run in any order. Write to another buffer than the one that is read, or use "
               "a launch for each step.";
    if (race->relation == RELATION_SAME_WARP)
        return "The threads of a warp need not run in step. If each step reads what the last one "
               "wrote, put __syncthreads() between the steps; within one warp, use shuffles, or "
               "__syncwarp() between each read and write.";
    return "If each step reads what the last one wrote, put __syncthreads() between the steps.";
}

static const char *cure_within_block(const struct launch *launch, const struct race *race)
{
    const struct function *kernel = launch->program->kernel;

    if (loops_lack_last_barrier(kernel, race->now.line, race->earlier.line) ||
        loops_lack_last_barrier(kernel, race->earlier.line, race->now.line))
        return "A barrier parts the two within one pass of the loop, but none parts one pass from "
               "the next. Put another __syncthreads() at the end of the loop's body.";
    if (race->relation == RELATION_SAME_WARP)
        return "The threads of a warp need not run in step. Put __syncthreads() between the two "
               "accesses, or a __syncwarp() whose mask names both if only one warp takes part.";
    return "Put __syncthreads() between the two accesses, where every thread of the block reaches "
           "it.";
}

static const char *cure_of(const struct launch *launch, const struct race *race)
{
    uint32_t both = race->now.traits & race->earlier.traits;
    uint32_t either = race->now.traits | race->earlier.traits;

    if (race->conflict == CONFLICT_RESULT)
        return "So what an atomic returns does not follow the order of blocks or threads. Work a "
               "position out from blockIdx and threadIdx, or take all of it from the atomic's "
               "result; for a running total, scan the blocks' sums in a launch of their own.";
    if (race->relation == RELATION_OTHER_STREAM)
        return "They are in different streams. Put both in one stream, or record an event after "
               "the first and make the other stream wait for it with cudaStreamWaitEvent.";
    if (race->conflict == CONFLICT_ORDER || either & TRAIT_OVERWRITES)
        return "Each atomic is whole, but they come in any order, and so do blocks. Make a change "
               "one atomic, such as atomicAdd or atomicMax, or repeat atomicCAS until it succeeds. "
               "Set a starting value before the launch, and use a total after it.";
    if (both & TRAIT_ATOMIC)
        return "An atomic of block scope, such as atomicAdd_block, is atomic only among the "
               "threads of one block. Use the plain form, such as atomicAdd.";
    if (both & TRAIT_LOCKED)
        return "Both must hold the same lock, and a lock orders nothing by itself: put "
               "__threadfence() after taking it and before giving it back.";
    if (race->has_polled && race->relation != RELATION_SAME_WARP &&
        race->earlier.line != race->now.line)
        return "If a flag or a counter is meant to order them, the steps are: the first access, "
               "__threadfence(), __syncthreads() if another thread changes the flag, the change of "
               "the flag, its test, and the second access.";
    if (either & TRAIT_UPDATES)
        return cure_for_atomics(&race->now, race->relation);
    if (both & TRAIT_WRITES && race->earlier.line == race->now.line)
        return "Give each thread an element of its own, let only one of them write, or use an "
               "atomic such as atomicAdd.";
    if (race->earlier.line == race->now.line)
        return cure_for_one_line(race);
    if (race->relation == RELATION_OTHER_BLOCK)
        return "Blocks run in any order, and __syncthreads() does not reach beyond one. Do the "
               "later step in a second launch, or give each block elements of its own.";
    return cure_within_block(launch, race);
}

/* `beside` is the touch that has been named already, if there is one. */
static void name_actor(struct text *text, const struct timeline *timeline,
                       const struct touch *touch, const struct touch *beside)
{
    const struct task *task = timeline_find(timeline, touch->serial);

    if (!task->program) {
        bool is_second = beside && !timeline_find(timeline, beside->serial)->program;

        text_format(text, "%s %s",
                    is_second ? "another"
                    : beside  ? "a"
                              : "A",
                    task_transfer_name(task));
        return;
    }

    text_format(text, "%s %s", beside ? "thread" : "Thread",
                index_label(touch->thread, task->shape.block).text);
    if (!beside || beside->serial != touch->serial)
        text_format(
            text, " of block %s",
            index_label(task_block(task, touch->serial - task->first_serial), task->shape.grid)
                .text);
    if (beside && timeline_find(timeline, beside->serial) != task)
        text_format(text, " of %s", demangle(task->program->kernel->source->name).text);
}

static void describe(struct text *text, const struct launch *launch, const struct race *race)
{
    const struct timeline *timeline = launch->timeline;
    const struct task *task = timeline_find(timeline, race->now.serial);
    uint8_t bytes = race->now.bytes & race->earlier.bytes;
    bool is_in_flight = race->earlier.traits & TRAIT_IN_FLIGHT;

    name_actor(text, timeline, &race->now, NULL);
    text_format(text, " %s ", verb_of(timeline, &race->now));
    memory_describe(text, launch, race->address / 4 * 4 + first_lane(bytes | 16),
                    count_lanes(bytes), 0);
    text_add(text, ", which ");
    name_actor(text, timeline, &race->earlier, &race->now);
    text_format(text, " %s",
                is_in_flight ? "fills with an asynchronous copy"
                             : verb_of(timeline, &race->earlier));

    if (race->earlier.line != 0 && race->earlier.line == race->now.line)
        text_add(text, " on the same line");
    else if (race->earlier.line != 0)
        text_format(text, " on line %u", (unsigned)race->earlier.line);

    if (is_in_flight)
        text_add(text, ", and that copy has not been waited for. Commit the copies first and then "
                       "wait: a wait covers only the groups committed before it, less as many of "
                       "the newest as it names. Other threads need a __syncthreads() after that.");
    else
        text_format(text, ", and nothing orders the two: on a GPU either may come first. %s",
                    cure_of(launch, race));

    if (task->program)
        text_format(text, " The kernel is %s.", demangle(task->program->kernel->source->name).text);
}

static struct host_site site_of(const struct timeline *timeline, const struct touch *touch)
{
    const struct task *task = timeline_find(timeline, touch->serial);

    return task->program ? (struct host_site){0} : task->site;
}

/* Of a plain access and an atomic, the plain one is the mistake. Of two atomics, it is the one that
 * replaces the value. */
static bool is_more_careful(const struct touch *touch, const struct touch *other)
{
    return touch->traits & TRAIT_ATOMIC &&
           (!(other->traits & TRAIT_ATOMIC) || other->traits & ~touch->traits & TRAIT_BLIND);
}

/* Right code lets threads store to a spare word, or leaves it to chance which of them is chosen. */
static bool may_be_contest(const struct launch *launch, const struct race *race)
{
    uint32_t either = race->now.traits | race->earlier.traits;

    if (!(race->now.traits & race->earlier.traits & TRAIT_WRITES) ||
        either & (TRAIT_ATOMIC | TRAIT_REWRITES | TRAIT_LOCKED) ||
        race->now.line != race->earlier.line || race->relation == RELATION_OTHER_STREAM)
        return false;
    return space_of_address(race->address) == SPACE_SHARED ||
           region_find(launch->memory, race->address, 1)->kind != REGION_OUTPUT;
}

static enum note_kind kind_of(const struct launch *launch, const struct race *race)
{
    if (race->conflict == CONFLICT_RESULT)
        return NOTE_ATOMIC_ORDER;
    return race->conflict == CONFLICT_RACE && !may_be_contest(launch, race) ? NOTE_RACE
                                                                            : NOTE_POSSIBLE_RACE;
}

void race_warn(const struct launch *launch, const struct race *found, uint64_t turn,
               struct warnings *warnings)
{
    struct race race = *found;

    /* The mark goes to the atomic whose result is used. */
    if (race.conflict == CONFLICT_RESULT
            ? !(race.now.traits & TRAIT_USED)
            : race.conflict >= CONFLICT_ORDER && is_more_careful(&race.now, &race.earlier)) {
        race.now = found->earlier;
        race.earlier = found->now;
    }

    enum note_kind kind = kind_of(launch, &race);
    if (!warnings_have_room(warnings, kind, race.now.line))
        return;

    struct warning warning = {turn, {kind, race.now.line, race.earlier.line}};
    AUTO_TEXT struct text text = {0};

    describe(&text, launch, &race);
    snprintf(warning.note.message, sizeof warning.note.message, "%s", text_string(&text));
    warning.note.site = site_of(launch->timeline, &race.now);
    warning.note.other_site = site_of(launch->timeline, &race.earlier);
    warnings_add(warnings, &warning);
}
