/* Registers as ptxas counts them, and the blocks that they leave room for. */
#include "base/file.h"
#include "runner/emulator/ptx/cubin.h"
#include "runner/model/card.h"
#include "tests/unit/emulator/check.h"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#define MUTANTS 20000

static struct text cubin;

/* A copy of the cubin's start that ends at a page which cannot be read. */
static struct text fenced_copy(size_t length)
{
    static char *fence;

    if (!fence) {
        size_t page = sysconf(_SC_PAGESIZE);
        size_t room = round_up(cubin.length, page);
        char *memory = mmap(NULL, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

        assert_true(memory != MAP_FAILED);
        assert_int_equal(mprotect(memory, room, PROT_READ | PROT_WRITE), 0);
        fence = memory + room;
    }
    return (struct text){memcpy(fence - length, cubin.data, length), length};
}

static void each_kernel_has_its_own_count(void **state)
{
    (void)state;
    assert_in_range(cubin_registers(&cubin, "holds_1"), 1, 16);
    assert_in_range(cubin_registers(&cubin, "holds_100"), 101, 128);
    assert_int_equal(cubin_registers(&cubin, "holds_100_in_32"), 32);

    assert_int_equal(cubin_frame_bytes(&cubin, "holds_100"), 0);
    assert_in_range(cubin_frame_bytes(&cubin, "holds_100_in_32"), 4 * (100 - 32), 4 * 110);

    assert_int_equal(cubin_registers(&cubin, "holds_10"), 0);
    assert_int_equal(cubin_registers(&cubin, "holds_1000"), 0);
    assert_int_equal(cubin_registers(&cubin, ""), 0);
    assert_int_equal(cubin_registers(&(struct text){0}, "holds_1"), 0);
}

static void a_truncated_cubin_gives_the_count_or_nothing(void **state)
{
    uint32_t count = cubin_registers(&cubin, "holds_100");
    Elf64_Ehdr header;

    (void)state;
    memcpy(&header, cubin.data, sizeof header);
    for (size_t length = 0; length < cubin.length; length++) {
        struct text start = fenced_copy(length);
        uint32_t found = cubin_registers(&start, "holds_100");

        assert_true(found == 0 || (found == count && length > header.e_shoff));
    }
}

/* Overwrites a word, mostly of the header or the table of sections, with one that is likely to
 * lead a reader to the end of the file or beyond it. */
static void corrupt(struct text *file, const Elf64_Ehdr *header, uint64_t *random)
{
    const size_t starts[] = {0, header->e_shoff, 0};
    const size_t sizes[] = {sizeof *header, header->e_shnum * sizeof(Elf64_Shdr), file->length};
    size_t part = next_random(random) % COUNT_OF(starts);
    size_t size = 2U << next_random(random) % 3;
    size_t offset = starts[part] + next_random(random) % (sizes[part] / size) * size;
    uint64_t small = next_random(random) % 128;
    const uint64_t values[] = {small, -small, file->length - small, next_random(random)};

    memcpy(file->data + offset, &values[next_random(random) % COUNT_OF(values)], size);
}

static void a_corrupted_cubin_is_never_read_past_its_end(void **state)
{
    uint32_t count = cubin_registers(&cubin, "holds_100");
    uint64_t random = 1;
    unsigned unharmed = 0;
    Elf64_Ehdr header;

    (void)state;
    memcpy(&header, cubin.data, sizeof header);
    for (int i = 0; i < MUTANTS; i++) {
        struct text mutant = fenced_copy(cubin.length);

        for (int j = 0; j <= i % 8; j++)
            corrupt(&mutant, &header, &random);
        unharmed += cubin_registers(&mutant, "holds_100") == count;
    }

    /* The changes must reach what is read, and must not always stop the reader at once. */
    assert_in_range(unharmed, MUTANTS / 10, MUTANTS - MUTANTS / 10);
}

static struct kernel_info info_of(const char *name, const struct text *compiled)
{
    AUTO_FREE char *ptx = rig_read(getenv("REGISTERS_PTX"));
    struct emulator_kernel *kernel;
    struct kernel_info info;
    struct rig rig;

    assert_ran(&rig, rig_open_with(&rig, ptx,
                                   (struct emulator_options){"registers.cu", .cubin = compiled}));
    assert_ran(&rig, emulator_find_kernel(rig.emulator, name, &kernel, &info, &rig.fault));
    rig_close(&rig);
    return info;
}

static void a_block_is_limited_by_its_registers_and_its_bounds(void **state)
{
    (void)state;
    assert_int_equal(info_of("holds_100", &cubin).registers, cubin_registers(&cubin, "holds_100"));
    assert_int_equal(info_of("holds_100", &cubin).max_threads, 512);
    assert_int_equal(info_of("holds_100", NULL).max_threads, 1024);
    assert_int_equal(info_of("holds_100_in_32", &cubin).max_threads, 1024);
    assert_int_equal(info_of("holds_1", &cubin).max_threads, 1024);
    assert_int_equal(info_of("holds_1_in_small_blocks", &cubin).max_threads, 96);
}

/* On sm_80, each of four schedulers has 16,384 registers, and gives a warp a multiple of 256. */
static void the_largest_block_follows_the_rules_of_sm_80(void **state)
{
    static const struct {
        uint32_t registers;
        uint32_t threads;
    } cases[] = {
        {1, 1024},
        {64, 1024},
        {65, 896},
        {72, 896},
        {73, 768},
        {80, 768},
        {81, 640},
        {96, 640},
        {97, 512},
        {128, 512},
        {129, 384},
        {168, 384},
        {169, 256},
        {255, 256},

        /* A count that is missing or absurd limits nothing. */
        {0, 1024},
        {UINT32_MAX, 1024},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct kernel_info info = {.max_threads = 1024};

        occupancy_set_registers(&modelled_card.limits, &info, cases[i].registers);
        assert_int_equal(info.max_threads, cases[i].threads);
    }
}

/* A multiprocessor also holds at most 32 blocks, 64 warps and 164 KiB of shared memory. A block
 * takes 1 KiB of that beyond its own, and then a multiple of 128 bytes. */
static void occupancy_follows_the_rules_of_sm_80(void **state)
{
    static const struct multiprocessor_limits sm_80 = {2048, 32, 65536, 164 * KIB, KIB};
    static const struct {
        uint32_t registers;
        uint32_t threads;
        uint32_t static_bytes;
        uint32_t dynamic_bytes;
        uint32_t blocks;
    } cases[] = {
        {16, 1, 0, 0, 32},         {16, 64, 0, 0, 32},         {16, 65, 0, 0, 21},
        {32, 256, 0, 0, 8},        {32, 1024, 0, 0, 2},

        {33, 256, 0, 0, 6},        {40, 64, 0, 0, 24},         {41, 256, 0, 0, 5},
        {64, 1024, 0, 0, 1},       {65, 1024, 0, 0, 0},        {255, 32, 0, 0, 8},

        {32, 128, 48 * KIB, 0, 3}, {32, 128, 40 * KIB, 0, 4},  {32, 128, 40 * KIB, 1, 3},
        {32, 32, 0, 4224, 32},     {32, 32, 0, 4225, 31},      {32, 32, 0, 32512, 5},
        {32, 32, 0, 32513, 4},     {32, 128, 0, 163 * KIB, 1}, {32, 128, 1, 163 * KIB, 0},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct kernel_info info = {1024, cases[i].registers, cases[i].static_bytes};
        uint32_t blocks =
            occupancy_residency(&sm_80, &info, cases[i].threads, cases[i].dynamic_bytes).blocks;

        if (blocks != cases[i].blocks)
            fail_msg("case %zu gives %u blocks, and not %u", i, blocks, cases[i].blocks);
    }
}

static int read_cubin(void **state)
{
    struct error err;

    (void)state;
    return file_read(getenv("REGISTERS_CUBIN"), MIB, &cubin, &err) ? 0 : -1;
}

static int free_cubin(void **state)
{
    (void)state;
    text_free(&cubin);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_has_its_own_count),
        cmocka_unit_test(a_truncated_cubin_gives_the_count_or_nothing),
        cmocka_unit_test(a_corrupted_cubin_is_never_read_past_its_end),
        cmocka_unit_test(a_block_is_limited_by_its_registers_and_its_bounds),
        cmocka_unit_test(the_largest_block_follows_the_rules_of_sm_80),
        cmocka_unit_test(occupancy_follows_the_rules_of_sm_80),
    };

    return cmocka_run_group_tests(tests, read_cubin, free_cubin);
}
