/* The device memory that a submission may touch, as a sorted table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REGION_DIMENSION_LIMIT 8

enum region_kind {
    REGION_INPUT,   /* a const argument of solve */
    REGION_OUTPUT,  /* any other pointer argument */
    REGION_SCRATCH, /* from cudaMalloc */
    REGION_FREED,   /* given to cudaFree; kept so that a later use can be named */
    REGION_SYMBOL,  /* a __device__ or __constant__ variable */
};

struct region {
    uint64_t address;    /* on the device */
    uint64_t size;       /* in bytes, exactly what was asked for */
    unsigned char *host; /* where the emulator keeps those bytes; NULL on a GPU */
    enum region_kind kind;
    uint32_t element_size; /* for messages that give an index; 0 if unknown */
    char name[48];         /* "output", "cudaMalloc #2" */
    bool is_filled;        /* an output that starts with values, which may look like the poison */
    uint32_t dimensions;   /* of an argument, so that an element is named as in a mismatch; or 0 */
    uint64_t shape[REGION_DIMENSION_LIMIT];
};

/* Starts as {0}. Regions do not overlap, and are in order of address. */
struct region_table {
    struct region *regions;
    size_t count;
};

/* These two invalidate pointers into the table. */
void region_add(struct region_table *table, const struct region *region);
void region_remove_kind(struct region_table *table, enum region_kind kind);
void region_table_free(struct region_table *table);

/* The region that holds all `size` bytes at `address`, or NULL. It may be a freed one. */
struct region *region_find(const struct region_table *table, uint64_t address, uint64_t size);

/* The first region that starts after the address, or NULL. */
const struct region *region_after(const struct region_table *table, uint64_t address);

/* The region that a stray address was most likely meant for, or NULL if none is near. */
const struct region *region_nearest(const struct region_table *table, uint64_t address);
