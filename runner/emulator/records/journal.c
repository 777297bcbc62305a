#include "runner/emulator/records/journal.h"

#include "base/memory.h"

#include <pthread.h>
#include <string.h>

#define PAGE_BYTES 4096
#define PAGE_WORDS (PAGE_BYTES / 4)
#define MASK_WORDS 64 /* of memory, to one mask */
#define LOCK_COUNT 64
#define HOST_LINE_BYTES 64

/* What one core did to one page. */
struct page_use {
    uint64_t used[PAGE_WORDS / MASK_WORDS];
    uint64_t written[PAGE_WORDS / MASK_WORDS];
    size_t page;
    bool is_saved; /* by this core or another */
};

/* Most pages are of fresh buffers, and repeat one word. */
struct page_copy {
    unsigned char *host;
    unsigned char *bytes; /* NULL if they are all `word` */
    uint32_t size;
    uint32_t word;
};

struct journal_part {
    struct journal *journal;
    uint32_t *use_of_page; /* one more than an index into `uses`; 0 if there is none */
    struct page_use *uses;
    size_t use_count;
    size_t use_room;
    struct page_copy *copies;
    size_t copy_count;
    size_t copy_room;
    char padding[HOST_LINE_BYTES]; /* keeps the cores' counts apart */
};

struct journal {
    const struct region_table *memory;
    size_t *first_pages; /* by region */
    bool *saved_pages;   /* each under the lock that its number picks */
    pthread_mutex_t locks[LOCK_COUNT];
    struct journal_part *parts;
    unsigned part_count;
};

struct journal *journal_create(const struct region_table *memory, unsigned part_count)
{
    struct journal *journal = xcalloc(1, sizeof *journal);
    size_t page_count = 0;

    journal->memory = memory;
    journal->first_pages = xcalloc(memory->count, sizeof *journal->first_pages);
    for (size_t i = 0; i < memory->count; i++) {
        const struct region *region = &memory->regions[i];

        journal->first_pages[i] = page_count;
        if (region->kind != REGION_INPUT && region->kind != REGION_FREED)
            page_count += (region->size + PAGE_BYTES - 1) / PAGE_BYTES;
    }

    journal->saved_pages = xcalloc(page_count, sizeof *journal->saved_pages);
    for (int i = 0; i < LOCK_COUNT; i++)
        pthread_mutex_init(&journal->locks[i], NULL);

    journal->parts = xcalloc(part_count, sizeof *journal->parts);
    journal->part_count = part_count;
    for (unsigned i = 0; i < part_count; i++) {
        journal->parts[i].journal = journal;
        journal->parts[i].use_of_page = xcalloc(page_count, sizeof(uint32_t));
    }
    return journal;
}

void journal_destroy(struct journal *journal)
{
    if (!journal)
        return;

    for (unsigned i = 0; i < journal->part_count; i++) {
        struct journal_part *part = &journal->parts[i];

        free(part->copies);
        free(part->uses);
        free(part->use_of_page);
    }

    for (int i = 0; i < LOCK_COUNT; i++)
        pthread_mutex_destroy(&journal->locks[i]);
    free(journal->parts);
    free(journal->saved_pages);
    free(journal->first_pages);
    free(journal);
}

struct journal_part *journal_part(struct journal *journal, unsigned index)
{
    return &journal->parts[index];
}

static struct page_use *find_use(struct journal_part *part, size_t page)
{
    if (part->use_of_page[page] == 0) {
        if (part->use_count == part->use_room)
            part->uses = xgrow(part->uses, part->use_room++, sizeof *part->uses);

        part->uses[part->use_count] = (struct page_use){.page = page};
        part->use_of_page[page] = ++part->use_count;
    }
    return &part->uses[part->use_of_page[page] - 1];
}

static struct page_copy copy_page(unsigned char *host, uint32_t size)
{
    struct page_copy copy = {host, .size = size};

    if (size == PAGE_BYTES && memcmp(host, host + sizeof copy.word, size - sizeof copy.word) == 0)
        memcpy(&copy.word, host, sizeof copy.word);
    else
        copy.bytes = memcpy(xrealloc(NULL, size, 1), host, size);
    return copy;
}

static void restore_page(const struct page_copy *copy)
{
    if (copy->bytes) {
        memcpy(copy->host, copy->bytes, copy->size);
        return;
    }

    for (uint32_t at = 0; at < copy->size; at += sizeof copy->word)
        memcpy(copy->host + at, &copy->word, sizeof copy->word);
}

static void save_page(struct journal_part *part, const struct region *region, size_t page,
                      size_t start)
{
    struct journal *journal = part->journal;
    uint32_t size = region->size - start < PAGE_BYTES ? region->size - start : PAGE_BYTES;

    if (part->copy_count == part->copy_room)
        part->copies = xgrow(part->copies, part->copy_room++, sizeof *part->copies);

    pthread_mutex_lock(&journal->locks[page % LOCK_COUNT]);
    if (!journal->saved_pages[page])
        part->copies[part->copy_count++] = copy_page(region->host + start, size);
    journal->saved_pages[page] = true;
    pthread_mutex_unlock(&journal->locks[page % LOCK_COUNT]);
}

void journal_note(struct journal_part *part, uint32_t region, uint32_t offset, uint32_t size,
                  bool writes)
{
    const struct journal *journal = part->journal;
    uint32_t last = (offset + size - 1) / 4;

    for (uint32_t word = offset / 4; word <= last; word = (word | (MASK_WORDS - 1)) + 1) {
        size_t page = journal->first_pages[region] + word / PAGE_WORDS;
        struct page_use *use = find_use(part, page);
        uint64_t mask = UINT64_MAX << word % MASK_WORDS;

        if (word / MASK_WORDS == last / MASK_WORDS)
            mask &= UINT64_MAX >> (MASK_WORDS - 1 - last % MASK_WORDS);

        use->used[word % PAGE_WORDS / MASK_WORDS] |= mask;
        if (!writes)
            continue;

        use->written[word % PAGE_WORDS / MASK_WORDS] |= mask;
        if (!use->is_saved) {
            save_page(part, &journal->memory->regions[region], page,
                      (size_t)(word / PAGE_WORDS) * PAGE_BYTES);
            use->is_saved = true;
        }
    }
}

static bool parts_conflict(const struct journal_part *writer, const struct journal_part *other)
{
    uint64_t overlap = 0;

    for (size_t i = 0; i < writer->use_count && !overlap; i++) {
        const struct page_use *use = &writer->uses[i];
        uint32_t found = other->use_of_page[use->page];

        for (size_t j = 0; found && use->is_saved && j < COUNT_OF(use->written); j++)
            overlap |= use->written[j] & other->uses[found - 1].used[j];
    }
    return overlap != 0;
}

bool journal_has_conflict(const struct journal *journal)
{
    for (unsigned i = 0; i < journal->part_count; i++) {
        for (unsigned j = 0; j < journal->part_count; j++) {
            if (i != j && parts_conflict(&journal->parts[i], &journal->parts[j]))
                return true;
        }
    }
    return false;
}

void journal_undo(struct journal *journal)
{
    for (unsigned i = 0; i < journal->part_count; i++) {
        const struct journal_part *part = &journal->parts[i];

        for (size_t j = 0; j < part->copy_count; j++)
            restore_page(&part->copies[j]);
    }
}

void journal_clear(struct journal *journal)
{
    for (unsigned i = 0; i < journal->part_count; i++) {
        struct journal_part *part = &journal->parts[i];

        for (size_t j = 0; j < part->use_count; j++) {
            part->use_of_page[part->uses[j].page] = 0;
            journal->saved_pages[part->uses[j].page] = false;
        }
        for (size_t j = 0; j < part->copy_count; j++)
            free(part->copies[j].bytes);

        part->use_count = 0;
        part->copy_count = 0;
    }
}
