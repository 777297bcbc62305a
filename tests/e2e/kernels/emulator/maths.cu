// The maths library, halves and integer intrinsics, against the host's double precision.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int COUNT = 256;

template <typename T, typename Function> __global__ void apply(T *values, Function function)
{
    values[threadIdx.x] = function(values[threadIdx.x]);
}

// The error allowed is `relative` of the result, plus `absolute`.
template <typename T, typename Function, typename Reference>
static void check(const char *name, Function function, Reference reference, double low, double high,
                  double relative, double absolute = 0)
{
    Array<T> values(COUNT);

    for (T &value : values)
        value = random_between(low, high);
    std::vector<T> inputs = values;

    apply<<<1, COUNT>>>(values.send(), function);
    values.fetch();
    for (int i = 0; i < COUNT; i++) {
        double expected = reference((double)inputs[i]);

        expect(name, i, values[i], expected, relative * fabs(expected) + absolute);
    }
}

#define ON_DEVICE(name, type, expression)        \
    struct name {                                \
        __device__ type operator()(type x) const \
        {                                        \
            return expression;                   \
        }                                        \
    }
#define ON_HOST(expression) [](double x) { return (double)(expression); }

ON_DEVICE(Exp, float, expf(x));
ON_DEVICE(FastExp, float, __expf(x));
ON_DEVICE(Log, float, logf(x));
ON_DEVICE(FastLog, float, __log2f(x));
ON_DEVICE(Sin, float, sinf(x));
ON_DEVICE(FastSin, float, __sinf(x) + __cosf(x));
ON_DEVICE(Tanh, float, tanhf(x));
ON_DEVICE(Erf, float, erff(x));
ON_DEVICE(Pow, float, powf(x, 1.7f));
ON_DEVICE(Roots, float, rsqrtf(x) + cbrtf(x) + sqrtf(x));
ON_DEVICE(Atan, float, atan2f(x, 0.75f));
ON_DEVICE(Rounding, float, floorf(x) + 3 * ceilf(x) + 5 * roundf(x) + 7 * rintf(x) + (int)x);
ON_DEVICE(Modulo, float, fmodf(x, 0.375f));
ON_DEVICE(DoubleExp, double, exp(x));
ON_DEVICE(DoubleLog, double, log(x));
ON_DEVICE(DoubleCos, double, cos(x));
ON_DEVICE(DoublePow, double, pow(x, -2.3));
ON_DEVICE(DoubleRoots, double, rsqrt(x) + sqrt(x) + 1 / x + cbrt(x));
ON_DEVICE(Half, float, __half2float(__hfma(__float2half(x), __float2half(x), __float2half(1))));
ON_DEVICE(HalfPair, float,
          __high2float(__h2div(h2exp(__floats2half2_rn(0, x)), __float2half2_rn(3))));
ON_DEVICE(Brain, float,
          __bfloat162float(__float2bfloat16(x) * __float2bfloat16(x) + __float2bfloat16(2)));

static void check_reals()
{
    check<float>("expf", Exp(), ON_HOST(exp(x)), -80, 80, 3e-7);
    check<float>("__expf", FastExp(), ON_HOST(exp(x)), -10, 10, 2e-6);
    check<float>("logf", Log(), ON_HOST(log(x)), 1e-3, 50, 2e-7);
    check<float>("__log2f", FastLog(), ON_HOST(log2(x)), 1e-3, 50, 3e-7, 3e-7);
    check<float>("sinf", Sin(), ON_HOST(sin(x)), -10, 10, 3e-7);
    check<float>("sinf of a large angle", Sin(), ON_HOST(sin(x)), -1e9, 1e9, 3e-7);
    check<float>("__sinf", FastSin(), ON_HOST(sin(x) + cos(x)), -3, 3, 0, 2e-6);
    check<float>("tanhf", Tanh(), ON_HOST(tanh(x)), -4, 4, 3e-7);
    check<float>("erff", Erf(), ON_HOST(erf(x)), -3, 3, 3e-7);
    check<float>("powf", Pow(), ON_HOST(pow(x, (double)1.7f)), 0.01, 100, 6e-7);
    check<float>("roots", Roots(), ON_HOST(1 / sqrt(x) + cbrt(x) + sqrt(x)), 0.01, 100, 4e-7);
    check<float>("atan2f", Atan(), ON_HOST(atan2(x, 0.75)), -9, 9, 4e-7);
    check<float>("rounding", Rounding(),
                 ON_HOST(floor(x) + 3 * ceil(x) + 5 * round(x) + 7 * rint(x) + (int)x), -99, 99, 0);
    check<float>("fmodf", Modulo(), ON_HOST(fmod(x, 0.375)), -1e6, 1e6, 0);

    check<double>("exp", DoubleExp(), ON_HOST(exp(x)), -500, 500, 1e-15);
    check<double>("log", DoubleLog(), ON_HOST(log(x)), 1e-3, 50, 1e-15);
    check<double>("cos of a large angle", DoubleCos(), ON_HOST(cos(x)), -1e12, 1e12, 1e-15);
    check<double>("pow", DoublePow(), ON_HOST(pow(x, -2.3)), 0.01, 100, 1e-15);
    check<double>("double roots", DoubleRoots(), ON_HOST(1 / sqrt(x) + sqrt(x) + 1 / x + cbrt(x)),
                  0.01, 100, 2e-15);

    check<float>("half", Half(), ON_HOST(x * x + 1), -9, 9, 2e-3);
    check<float>("half2", HalfPair(), ON_HOST(exp(x) / 3), -2, 2, 3e-3);
    check<float>("bfloat16", Brain(), ON_HOST(x * x + 2), -9, 9, 2e-2);
}

// The same source on both sides, so the host's compiler is the reference.
__host__ __device__ static uint32_t mix_integers(uint32_t x)
{
    int16_t narrow = (int16_t)x;
    int8_t tiny = (int8_t)(x >> 7);
    int64_t wide = (int64_t)((uint64_t)x * 0x9e3779b97f4a7c15ULL);
    __int128 vast = (__int128)wide * wide + x;

    uint64_t mixed = narrow / (tiny | 1) + narrow % 7 + (uint8_t)tiny * (uint16_t)narrow;
    mixed = mixed * 31 + wide / (narrow | 1) + (uint64_t)wide % (x | 1) + (wide >> (x & 63));
    mixed = mixed * 31 + (uint64_t)(vast >> 70) + (uint64_t)(vast / (x | 1));
    mixed = mixed * 31 + (x << 5 | x >> 27) + (int)x / 1000 + (x >> 3 & 0x1ff);
    return (uint32_t)(mixed ^ mixed >> 32);
}

ON_DEVICE(Mix, uint32_t, mix_integers(x));
ON_DEVICE(Bits, uint32_t, __popc(x) + 64 * __clz(x) + 4096 * __ffs(x) + __byte_perm(x, 0, 0x0123));

static uint32_t host_bits(uint32_t x)
{
    return __builtin_popcount(x) + 64 * __builtin_clz(x) + 4096 * __builtin_ffs(x) +
           __builtin_bswap32(x);
}

static void check_all()
{
    check_reals();
    check<uint32_t>("integers", Mix(), ON_HOST(mix_integers((uint32_t)x)), 0, 4294967295.0, 0);
    check<uint32_t>("bits", Bits(), ON_HOST(host_bits((uint32_t)x)), 1, 4294967295.0, 0);
}
