/* How long one launch takes on a card, given its work. */
#pragma once

#include "runner/model/card.h"
#include "runner/model/work.h"

struct launch_work {
    double blocks;
    double warps;    /* of each block */
    double resident; /* blocks that a multiprocessor holds at once */
    double amounts[AMOUNT_COUNT];
    double longest[PATH_AMOUNTS];
    double memory_read; /* bytes that the L2 cache does not serve */
    double memory_written;
    double partial_share; /* of its partial writes, those that reach the card's memory */
    double starts;        /* blocks to start, which a doubtful grid makes more than `blocks` */
    double idle_share;    /* of the blocks, which come last and do nothing */
    double launches;      /* less than 1 if it is taken to be merged with others */
};

struct launch_time {
    double us;
    enum bound bound;
};

/* Starts the work of a launch of that shape, with no amounts. */
struct launch_work launch_work_begin(const struct card_model *card, const struct kernel_info *info,
                                     const struct launch_shape *shape);

struct launch_work launch_work_of_busy_blocks(const struct launch_work *work);

struct launch_time launch_time(const struct card_model *card, const struct launch_work *work);

/* Of a launch as it was run, from a cold cache. `kernel` holds that launch alone. */
double launch_us_alone(const struct card_model *card, const struct kernel_work *kernel,
                       const struct launch_shape *shape, const struct buffer_record *buffers);

double transfer_us(const struct card_model *card, enum task_kind kind, double bytes);
