// The rarer things that CUDA C++ compiles to: alloca, SIMD intrinsics, 4-bit and 1-bit matrices,
// cache policies and the tokens of an mbarrier.
#include <alloca.h>
#include <cuda/annotated_ptr>
#include <cuda_awbarrier_primitives.h>
#include <mma.h>

using namespace nvcuda;

constexpr int THREADS = 32;

__device__ __noinline__ unsigned pick(const unsigned *words, int index)
{
    unsigned reversed[THREADS];

    for (int i = 0; i <= index; i++)
        reversed[index - i] = words[i];
    return reversed[words[0] % (index + 1)];
}

// The sizes differ from lane to lane, and the call's own array must lie beyond both.
__global__ void on_stack(const unsigned *words, unsigned *results)
{
    int count = threadIdx.x + 1;
    unsigned *first = (unsigned *)alloca(count * sizeof *first);
    unsigned *second = (unsigned *)alloca(count * sizeof *second);

    for (int i = 0; i < count; i++) {
        first[i] = words[i];
        second[i] = ~words[i];
    }
    results[threadIdx.x] = pick(first, count - 1);
    results[threadIdx.x] += second[words[1] % count];
}

static void check_stack(Array<unsigned> &words)
{
    Array<unsigned> results(THREADS);

    on_stack<<<1, THREADS>>>(words.device, results.device);
    results.fetch();
    for (int i = 0; i < THREADS; i++)
        expect("alloca", i, results[i], words[i - words[0] % (i + 1)] + ~words[words[1] % (i + 1)]);
}

__global__ void in_parts(const unsigned *words, uint4 *results)
{
    unsigned a = words[threadIdx.x];
    unsigned b = words[threadIdx.x + THREADS];

    results[threadIdx.x] = {__vsadu2(a, b), __vsads4(a, b), __vaddus4(a, b), __vmaxs2(a, b)};
}

static void check_parts(Array<unsigned> &words)
{
    Array<uint4> results(THREADS);

    in_parts<<<1, THREADS>>>(words.device, results.device);
    results.fetch();
    for (int i = 0; i < THREADS; i++) {
        uint4 expected = {};

        for (int shift = 0; shift < 32; shift += 8) {
            unsigned a = words[i] >> shift, b = words[i + THREADS] >> shift;

            expected.y += abs((int8_t)a - (int8_t)b);
            expected.z |= std::min(a % 256 + b % 256, 255u) << shift;
            if (shift % 16 == 0) {
                expected.x += abs((uint16_t)a - (uint16_t)b);
                expected.w |= ((int16_t)a > (int16_t)b ? a : b) % 65536 << shift;
            }
        }
        expect("__vsadu2", i, results[i].x, expected.x);
        expect("__vsads4", i, results[i].y, expected.y);
        expect("__vaddus4", i, results[i].z, expected.z);
        expect("__vmaxs2", i, results[i].w, expected.w);
    }
}

// A row of A, and a column of B, is four words.
template <typename Element, int K> __global__ void narrow_product(const unsigned *words, int *sums)
{
    wmma::fragment<wmma::matrix_a, 8, 8, K, Element, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 8, 8, K, Element, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 8, 8, K, int> sum;

    wmma::load_matrix_sync(a, words, K);
    wmma::load_matrix_sync(b, words + THREADS, K);
    wmma::fill_fragment(sum, 0);
    if constexpr (K == 128)
        wmma::bmma_sync(sum, a, b, sum);
    else
        wmma::mma_sync(sum, a, b, sum);
    wmma::store_matrix_sync(sums, sum, 8, wmma::mem_row_major);
}

static void check_narrow_products(Array<unsigned> &words)
{
    Array<int> of_nibbles(64), of_bits(64);

    narrow_product<wmma::experimental::precision::s4, 32>
        <<<1, 32>>>(words.device, of_nibbles.device);
    narrow_product<wmma::experimental::precision::b1, 128><<<1, 32>>>(words.device, of_bits.device);
    of_nibbles.fetch();
    of_bits.fetch();
    for (int i = 0; i < 64; i++) {
        int products = 0, differing = 0;

        for (int word = 0; word < 4; word++) {
            unsigned a = words[i / 8 * 4 + word], b = words[THREADS + i % 8 * 4 + word];

            differing += __builtin_popcount(a ^ b);
            for (int shift = 0; shift < 32; shift += 4)
                products += ((int)(a << shift) >> 28) * ((int)(b << shift) >> 28);
        }
        expect("4-bit wmma", i, of_nibbles[i], products);
        expect("1-bit wmma", i, of_bits[i], differing);
    }
}

__global__ void with_hints(const unsigned *words, unsigned *spare, unsigned *results)
{
    __shared__ __mbarrier_t barrier;
    __mbarrier_token_t token;
    cuda::access_property kept(cuda::access_property::persisting{}, 0.5f);

    cuda::discard_memory(spare, 128);
    results[0] = *cuda::associate_access_property(words, kept);

    __mbarrier_init(&barrier, 5);
    __mbarrier_arrive(&barrier);
    asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 1;"
                 : "=l"(token)
                 : "l"(&barrier)
                 : "memory");
    results[1] = __mbarrier_token_pending_count(token);
}

static void check_hints(Array<unsigned> &words)
{
    Array<unsigned> spare(32), results(2);

    with_hints<<<1, 1>>>(words.device, spare.device, results.device);
    results.fetch();
    expect("load with a policy", 0, results[0], words[0]);
    expect("pending count", 0, results[1], 4);
}

static void check_all()
{
    Array<unsigned> words(2 * THREADS);

    for (unsigned &word : words)
        word = random_word();
    words.send();

    check_stack(words);
    check_parts(words);
    check_narrow_products(words);
    check_hints(words);
}
