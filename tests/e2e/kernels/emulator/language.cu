// Calls, structures, variables and each kind of memory. The host runs the same functions.
#define BOTH __host__ __device__

constexpr int THREADS = 96;

struct Mixed {
    char tag;
    short pair[2];
    double weight;
    int table[5];
};

__constant__ int coefficients[4] = {3, -1, 4, 1};
__device__ int primes[4] = {2, 3, 5, 7};
__device__ int *third_prime = &primes[2];

BOTH __noinline__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

BOTH __noinline__ int collatz(int n)
{
    int steps = 0;

    for (n++; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

BOTH __noinline__ Mixed changed(Mixed mixed, int index, int *side_effect)
{
    mixed.table[index % 5] += mixed.tag * mixed.pair[index % 2];
    mixed.weight *= index;
    *side_effect += index;
    return mixed;
}

struct Shape {
    BOTH virtual int corners(int scale) const
    {
        return 3 * scale;
    }
};

struct Square : Shape {
    BOTH int corners(int scale) const override
    {
        return 4 * scale;
    }
};

BOTH __noinline__ int count_corners(const Shape &shape, int scale)
{
    return shape.corners(scale);
}

BOTH int sorted_digest(int seed)
{
    signed char items[13];
    int digest = 0;

    for (int i = 0; i < 13; i++) {
        signed char item = (signed char)(seed * (i + 3) * 37);
        int at = i;

        for (; at > 0 && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    for (int i = 0; i < 13; i++)
        digest = digest * 3 + items[i];
    return digest;
}

BOTH int compute(const Mixed &mixed, int thread)
{
    int (*const functions[])(int) = {fibonacci, collatz};
    int total = functions[thread % 2](thread % 9) + sorted_digest(thread);
    Mixed after = changed(mixed, thread, &total);
    Shape triangle;
    Square square;

    switch (thread % 7) {
    case 0:
        return total + after.table[thread % 5];
    case 1:
        total += (int)after.weight;
    case 2:
        return total * 2;
    case 4:
        return total + count_corners(thread & 8 ? triangle : square, thread);
    default:
        return total - mixed.table[thread % 5];
    }
}

__global__ void run(char offset, const __grid_constant__ Mixed mixed, int *results)
{
    extern __shared__ int4 dynamic[];
    __shared__ unsigned char bytes[THREADS + 1];
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;

    dynamic[thread] =
        make_int4(compute(mixed, thread), coefficients[thread % 4], *third_prime, offset);
    bytes[thread] = 255 - thread;
    __syncthreads();

    int4 other = dynamic[THREADS - 1 - thread];
    results[thread] = other.x + other.y * other.z + other.w + bytes[THREADS - 1 - thread];
    if (thread == 50)
        printf("thread (%d, %d, %d) says %s %.3f %lld\n", threadIdx.x, threadIdx.y, threadIdx.z,
               "hello", mixed.weight, -1LL << 40);
}

static void check_all()
{
    const int host_coefficients[] = {3, -1, 4, 1};
    Mixed mixed = {-7, {300, -20}, 2.5};
    Array<int> results(THREADS);

    for (int &entry : mixed.table)
        entry = random_word() % 1000;

    run<<<1, dim3(4, 6, 4), THREADS * sizeof(int4)>>>(-3, mixed, results.send());
    results.fetch();
    for (int thread = 0; thread < THREADS; thread++)
        expect("result", thread, results[THREADS - 1 - thread],
               compute(mixed, thread) + host_coefficients[thread % 4] * 5 - 3 + 255 - thread);
}
