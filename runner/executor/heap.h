/* cudaMalloc's memory. Freed memory is not reused within a call unless the heap is full, because
 * recorded work may still need it, and so that a use after free can be named. */
#pragma once

#include "runner/backend/backend.h"

/* Starts as {backend}. */
struct heap {
    struct backend *backend;
    uint64_t mapped;  /* bytes */
    uint64_t cursor;  /* the offset at which the search for room resumes */
    uint64_t touched; /* all beyond this offset is still poison */
    uint64_t in_use;
    unsigned allocations; /* in this call, to name them by */
};

/* Forgets freed memory, and poisons all that is not in use. */
bool heap_begin_call(struct heap *heap, struct fault *fault);

/* Sets `recycled` if freed memory was reused: all earlier work must then end before later work. */
bool heap_allocate(struct heap *heap, uint64_t bytes, uint64_t *address, bool *recycled,
                   struct fault *fault);

bool heap_free(struct heap *heap, uint64_t address, struct fault *fault);
