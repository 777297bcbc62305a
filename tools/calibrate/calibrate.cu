// Measures the card, and prints its table for runner/model. calibrate.sh runs it, with the judge's
// own times for the four ranked sizes of read-back.yaml.
#include "probes.cuh"
#include "stopwatch.cuh"

constexpr size_t MIB = 1 << 20;
constexpr size_t BUFFER_BYTES = 512 * MIB;
constexpr size_t CACHED_BYTES = 8 * MIB; // small enough for any L2 cache that is worth modelling
constexpr int SCHEDULERS = 4;
constexpr int THREADS = 256;

static stopwatch watch;
static int multiprocessors;
static int resident_warps; // on one of them
static float *one;
static float *other;
static double clock_mhz;

static void print(const char *name, double value)
{
    printf("    .%s = %.4g,\n", name, value);
}

// What one more unit costs, so that the fixed cost of the launch drops out.
static double us_each(size_t few, size_t many, const std::function<double(size_t)> &us)
{
    return (us(many) - us(few)) / (double)(many - few);
}

static int attribute(cudaDeviceAttr which)
{
    int value;

    check(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

static void print_facts()
{
    const cudaDeviceProp &card = watch.card;

    clock_mhz = 1 / us_each(4000000, 8000000,
                            [](size_t cycles) { return watch.launch_us(hold, 1, 1, cycles); });
    printf("    .name = \"%s\",\n    .multiprocessors = %d,\n", card.name, multiprocessors);
    printf("    .limits = {%d, %d, %d, %zu, %zu},\n", card.maxThreadsPerMultiProcessor,
           card.maxBlocksPerMultiProcessor, card.regsPerMultiprocessor,
           card.sharedMemPerMultiprocessor, card.reservedSharedMemPerBlock);
    printf("    .l2_bytes = %d,\n    .memory_clock_khz = %d,\n    .memory_bus_bits = %d,\n",
           card.l2CacheSize, attribute(cudaDevAttrMemoryClockRate), card.memoryBusWidth);
    print("clock_mhz", clock_mhz);
}

static double with_launches_us(size_t count, const std::function<void()> &before_each)
{
    return watch.us([&] {
        for (size_t i = 0; i < count; i++) {
            before_each();
            nothing<<<1, 32, 0, watch.stream>>>();
        }
    });
}

static void print_fixed_costs(const void *pinned, double one_launch_us)
{
    auto each = [](const std::function<void()> &work) {
        return us_each(1, 51, [&](size_t count) { return with_launches_us(count, work); });
    };
    auto copy_from = [](const void *source) {
        return [=] { cudaMemcpyAsync(one, source, 4, cudaMemcpyDefault, watch.stream); };
    };
    double launch_us = each([] {});

    print("call_us", one_launch_us - launch_us);
    print("launch_us", launch_us);
    print("set_us", each([] { cudaMemsetAsync(one, 0, 4, watch.stream); }) - launch_us);
    print("copy_us", each(copy_from(other)) - launch_us);
    print("upload_us", each(copy_from(pinned)) - launch_us);
    print("block_start_us", us_each(50000, 150000, [](size_t blocks) {
              return watch.launch_us(nothing, blocks, 128);
          }));
}

static void print_memory_rates(const void *pinned)
{
    auto rate = [](auto kernel, auto... buffers) {
        return 1 / us_each(BUFFER_BYTES / 4, BUFFER_BYTES, [&](size_t bytes) {
                   return watch.launch_us(kernel, bytes / 16 / THREADS, THREADS,
                                          (float4 *)buffers...);
               });
    };

    print("memory_read_bytes", rate(read_once<float4>, one));
    print("memory_write_bytes", rate(write_once<float4>, one));
    print("memory_copy_bytes", 2 * rate(copy_once<float4>, one, other));
    print("upload_bytes",
          1 / us_each(MIB, CACHED_BYTES, [&](size_t bytes) {
              return watch.us(
                  [&] { cudaMemcpyAsync(one, pinned, bytes, cudaMemcpyDefault, watch.stream); });
          }));
}

// Of one access by a warp, when that many blocks of 1,024 threads keep making them.
template <typename T>
static double access_us(void (*kernel)(T *, uint32_t, int, int), int blocks, size_t bytes,
                        int stride)
{
    return us_each(128, 256,
                   [&](size_t passes) {
                       return watch.launch_us(kernel, blocks, 1024, (T *)one, bytes / sizeof(T) - 1,
                                              stride, passes);
                   }) /
           (32.0 * blocks);
}

// The most that stays in the cache from one launch to the next, at little more than its best rate.
static double find_l2_kept_bytes()
{
    auto us_a_byte = [](size_t bytes) {
        auto repeat = [&](size_t count) {
            return watch.us([&] {
                for (size_t i = 0; i < count; i++)
                    read_once<<<bytes / 16 / THREADS, THREADS, 0, watch.stream>>>((float4 *)one);
            });
        };
        return us_each(2, 12, repeat) / (double)bytes;
    };
    size_t step = watch.card.l2CacheSize / 25 / 4096 * 4096;
    size_t best = step;
    double quickest = INFINITY;

    for (size_t bytes = step; bytes <= (size_t)watch.card.l2CacheSize; bytes += step) {
        double us = us_a_byte(bytes);

        best = us < 1.05 * quickest ? bytes : best;
        quickest = std::min(quickest, us);
    }
    return (double)best;
}

static void print_cache_rates()
{
    int blocks = 2 * multiprocessors;

    print("l2_read_sectors", 16 / access_us(read_around<float4>, blocks, CACHED_BYTES, 1));
    print("l2_write_sectors", 16 / access_us(write_around<float4>, blocks, CACHED_BYTES, 1));
    print("l2_read_requests", 32 / access_us(read_around<float>, blocks, CACHED_BYTES, 33));
    print("l2_write_requests", 32 / access_us(write_around<float>, blocks, CACHED_BYTES, 33));
    print("partial_writes", 32 / access_us(write_around<float>, blocks, BUFFER_BYTES, 8));
    print("l2_kept_bytes", find_l2_kept_bytes());
    print("l1_kept_bytes", (double)watch.card.sharedMemPerMultiprocessor);
    print("sector_cycles", clock_mhz * access_us(read_around<float4>, 1, CACHED_BYTES / 8, 1) / 16);
    print("write_sector_cycles",
          clock_mhz * access_us(write_around<float4>, 1, CACHED_BYTES, 1) / 16);
}

// Of one pass by one warp, on a multiprocessor that is full of them.
template <typename Kernel, typename... Arguments>
static double crowded_cycles(Kernel kernel, Arguments... arguments)
{
    return clock_mhz *
           us_each(10, 30,
                   [&](size_t passes) {
                       return watch.launch_us(kernel,
                                              multiprocessors * resident_warps * 32 / THREADS,
                                              THREADS, arguments..., passes);
                   }) /
           resident_warps;
}

static void print_atomics()
{
    double us_a_cycle = 1 / clock_mhz / multiprocessors;

    print("atomic_sectors",
          32 / (us_a_cycle * crowded_cycles(add_globally<float>, one, 0.0f, MIB - 1, 1)));
    print("atomic_turns", 1 / (us_a_cycle * crowded_cycles(add_by_warp<float>, one, 0.0f)));
    print("atomic_bank_turns", 1 / (us_a_cycle * crowded_cycles(add_by_warp<int>, (int *)one, 0)));
    print("shared_atomic_cycles", crowded_cycles(add_in_shared<int>, (int *)one, 1, 0) / 32);
    print("contended_real_cycles", crowded_cycles(add_to_one_shared, one) / 32);
}

// Of one pass by a warp that is alone.
template <typename Kernel, typename... Arguments>
static double lonely_cycles(Kernel kernel, int threads, size_t passes, Arguments... arguments)
{
    return clock_mhz * us_each(passes, 2 * passes, [&](size_t count) {
               return watch.launch_us(kernel, 1, threads, arguments..., count);
           });
}

// For a card full of blocks of that size to copy a word for each thread.
static double wave_cycles(int threads)
{
    return clock_mhz * us_each(100, 200, [&](size_t waves) {
               return watch.launch_us(copy_once<float>,
                                      waves * multiprocessors * resident_warps * 32 / threads,
                                      threads, one, other);
           });
}

static void print_latencies()
{
    uint32_t *words = (uint32_t *)other;
    double us_a_block = us_each(
        50000, 150000, [](size_t blocks) { return watch.launch_us(nothing, blocks, 1024); });

    print("wide_shared_cycles", crowded_cycles(read_shared<float4>, (float4 *)one, 32, 1, 32) / 32);
    print("early_store_cycles",
          clock_mhz * multiprocessors * us_each(500000, 1000000, [](size_t warps) {
              return watch.launch_us(store_early, warps * 32 / THREADS, THREADS, one,
                                     64 * warps - 1);
          }));
    print("straggler_cycles", (wave_cycles(4 * THREADS) - wave_cycles(THREADS)) / 2);
    print("block_turnover_cycles", clock_mhz * us_a_block * multiprocessors * resident_warps / 32);
    print("l2_latency", lonely_cycles(chase<true>, 1, 2048, words, 32767, 32));
    print("memory_latency", lonely_cycles(chase<true>, 1, 2048, words, BUFFER_BYTES / 4 - 1, 1056));
}

static void print_class(const char *name, double interval, double latency)
{
    printf("    .timings[CLASS_%s] = {%.3g, %.3g},\n", name, interval, latency);
}

template <typename Step, typename T> static void print_chain(const char *name, int threads = 32)
{
    print_class(name,
                SCHEDULERS * crowded_cycles(chain<Step, T, 4>, (T *)one, (T)3) / 4 / CHAIN_STEPS,
                lonely_cycles(chain<Step, T, 1>, threads, 100, (T *)one, (T)3) / CHAIN_STEPS);
}

static void print_classes()
{
    uint32_t *words = (uint32_t *)other;

    print_chain<multiply_add, float>("FLOAT");
    print_chain<logic, int>("INTEGER");
    print_chain<double_add, double>("DOUBLE");
    print_chain<reciprocal_root, float>("SPECIAL");
    print_chain<convert, float>("CONVERT");
    print_chain<divide, float>("DIVIDE");
    print_chain<divide_doubles, double>("DIVIDE_DOUBLES");
    print_chain<divide_integers, int>("DIVIDE_INTEGERS");
    print_chain<shuffle, float>("SHUFFLE");
    print_chain<barrier, float>("BARRIER", THREADS);
    print_class("BRANCH", 1,
                lonely_cycles(go_round, 32, 4096, one) -
                    2 * lonely_cycles(chain<logic, int, 1>, 32, 100, (int *)one, 3) / CHAIN_STEPS);
    print_class("SHARED_REAL_ATOMIC",
                SCHEDULERS * crowded_cycles(add_in_shared<float>, one, 1.0f, 1),
                lonely_cycles(add_in_shared<float>, 32, 256, one, 1.0f, 1));
    print_class("TENSOR", SCHEDULERS * crowded_cycles(multiply_tiles<4>, one, 0) / 4 / CHAIN_STEPS,
                lonely_cycles(multiply_tiles<1>, 32, 100, one, 0) / CHAIN_STEPS);
    print_class("SHARED", SCHEDULERS * crowded_cycles(read_shared<float>, one, 1, 1, 32) / 32,
                lonely_cycles(chase_shared, 32, 2048, words));
    print_class("GLOBAL", SCHEDULERS * crowded_cycles(read_l1<float>, one, 1, 1, 32) / 32,
                lonely_cycles(chase<false>, 1, 2048, words, 255, 32));
}

int main(int argc, char **argv)
{
    void *pinned;

    if (argc != 5) {
        fprintf(stderr, "usage: calibrate.sh JUDGE\n");
        return 2;
    }

    watch.open();
    multiprocessors = watch.card.multiProcessorCount;
    resident_warps = watch.card.maxThreadsPerMultiProcessor / 32;
    one = allocate_zeros<float>(BUFFER_BYTES);
    other = allocate_zeros<float>(BUFFER_BYTES);
    check(cudaMallocHost(&pinned, CACHED_BYTES));

    printf("/* As tools/calibrate prints it. */\n#include \"runner/model/card.h\"\n\n"
           "const struct card_model modelled_card = {\n");
    print_facts();
    print_fixed_costs(pinned, atof(argv[1]));
    print("read_back_us", (atof(argv[3]) - atof(argv[2])) / 20);
    print("read_back_bytes", 16e6 / (atof(argv[4]) - atof(argv[2])));
    print_memory_rates(pinned);
    print_cache_rates();
    print_atomics();
    print_latencies();
    print_classes();
    printf("};\n");
    check(cudaDeviceSynchronize());
    return 0;
}
