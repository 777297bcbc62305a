// Tensor cores and asynchronous copies. Inputs are small integers, so every sum is exact.
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda;

// Every matrix is stored with this stride. A is by rows.
constexpr int STRIDE = 32;

template <typename Stored, typename Factor, typename Sum, int M, int N, int K, typename Layout>
__global__ void with_wmma(const Stored *a, const Stored *b, Sum *c)
{
    wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, M, N, K, Factor, Layout> b_part;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;

    wmma::load_matrix_sync(a_part, a, STRIDE);
    wmma::load_matrix_sync(b_part, b, STRIDE);
    wmma::load_matrix_sync(sum, c, STRIDE, wmma::mem_row_major);
    wmma::mma_sync(sum, a_part, b_part, sum);
    wmma::store_matrix_sync(c, sum, STRIDE, wmma::mem_row_major);
}

// A 16 by 16 times a 16 by 8, both by rows, through cp.async, ldmatrix and mma.
__global__ void with_mma(const half *a, const half *b, float *c)
{
    __shared__ alignas(16) half a_tile[16][16];
    __shared__ alignas(16) half b_tile[16][8];
    int lane = threadIdx.x;
    unsigned a_part[4], b_part[2];

    __pipeline_memcpy_async(&a_tile[lane / 2][lane % 2 * 8], a + lane / 2 * STRIDE + lane % 2 * 8,
                            16);
    __pipeline_memcpy_async(&b_tile[lane / 2][lane % 2 * 4], b + lane / 2 * STRIDE + lane % 2 * 4,
                            8);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();

    unsigned a_row = __cvta_generic_to_shared(&a_tile[lane % 16][lane / 16 * 8]);
    unsigned b_row = __cvta_generic_to_shared(&b_tile[lane % 16][0]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a_part[0]), "=r"(a_part[1]), "=r"(a_part[2]), "=r"(a_part[3])
                 : "r"(a_row)
                 : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(b_part[0]), "=r"(b_part[1])
                 : "r"(b_row)
                 : "memory");

    float *top = c + lane / 4 * STRIDE + lane % 4 * 2;
    float *bottom = top + 8 * STRIDE;
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                 "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(top[0]), "+f"(top[1]), "+f"(bottom[0]), "+f"(bottom[1])
                 : "r"(a_part[0]), "r"(a_part[1]), "r"(a_part[2]), "r"(a_part[3]), "r"(b_part[0]),
                   "r"(b_part[1]));
}

template <typename Stored, typename Sum>
static void check_product(const char *name, void (*kernel)(const Stored *, const Stored *, Sum *),
                          int m, int n, int k, bool b_is_by_rows)
{
    Array<Stored> a(STRIDE * STRIDE), b(STRIDE * STRIDE);
    Array<Sum> c(STRIDE * STRIDE);

    for (int i = 0; i < STRIDE * STRIDE; i++) {
        a[i] = (float)(random_word() % 9) - 4;
        b[i] = (float)(random_word() % 9) - 4;
        c[i] = (float)(random_word() % 9) - 4;
    }
    std::vector<Sum> before = c;

    kernel<<<1, 32>>>(a.send(), b.send(), c.send());
    c.fetch();
    for (int i = 0; i < STRIDE * STRIDE; i++) {
        int row = i / STRIDE, column = i % STRIDE;
        float expected = before[i];

        for (int j = 0; j < k && row < m && column < n; j++)
            expected += (float)a[row * STRIDE + j] *
                        (float)b[b_is_by_rows ? j * STRIDE + column : column * STRIDE + j];
        expect(name, i, (float)c[i], expected);
    }
}

#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void reverse_through_barrier(int *values)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int copy[64];

    if (threadIdx.x == 0)
        init(&barrier, blockDim.x);
    __syncthreads();

    cuda::memcpy_async(copy + threadIdx.x, values + threadIdx.x, sizeof(int), barrier);
    barrier.arrive_and_wait();
    values[threadIdx.x] = copy[63 - threadIdx.x];
}

static void check_barrier()
{
    Array<int> values(64);

    for (int i = 0; i < 64; i++)
        values[i] = i;
    reverse_through_barrier<<<1, 64>>>(values.send());
    values.fetch();
    for (int i = 0; i < 64; i++)
        expect("cuda::barrier", i, values[i], 63 - i);
}

static void check_all()
{
    using Rows = wmma::row_major;
    using Columns = wmma::col_major;
    using Brain = __nv_bfloat16;
    using Byte = signed char;
    using Tf32 = wmma::precision::tf32;

    check_product("half", with_wmma<half, half, float, 16, 16, 16, Rows>, 16, 16, 16, true);
    check_product("tall", with_wmma<half, half, half, 32, 8, 16, Columns>, 32, 8, 16, false);
    check_product("bfloat16", with_wmma<Brain, Brain, float, 8, 32, 16, Rows>, 8, 32, 16, true);
    check_product("tf32", with_wmma<float, Tf32, float, 16, 16, 8, Columns>, 16, 16, 8, false);
    check_product("bytes", with_wmma<Byte, Byte, int, 16, 16, 16, Rows>, 16, 16, 16, true);
    check_product("double", with_wmma<double, double, double, 8, 8, 4, Rows>, 8, 8, 4, true);
    check_product("mma", with_mma, 16, 8, 16, true);
    check_barrier();
}
