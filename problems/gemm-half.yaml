title: GEMM in half precision
difficulty: hard
tags: [linear-algebra]
statement: |
  Update `C` in place:

  $$C \leftarrow \alpha \, A B + \beta \, C$$

  `A` is `M × K`, `B` is `K × N` and `C` is `M × N`. All three are row-major and hold `half` values
  (from `<cuda_fp16.h>`). Add the products up in `float`, and round to `half` at the end: a running
  sum in `half` is not accurate enough.

  For example, with `M = 2`, `N = 2`, `K = 3`, `alpha = 0.5` and `beta = 2`:

              | 1  2  0 |     | 2  1 |         | 1   0 |     | 4   3.5 |
      0.5  ×  | 3 -1  4 |  ×  | 1  3 |  +  2 × | 2  -1 |  =  | 6.5  2  |
                              | 0  2 |

  Tensor cores (`wmma` or `mma`) are allowed, and are the way to be fast. The ranked sizes are
  multiples of 128, but in the tests a size can be anything from 1 up, so pad your tiles or keep a
  plain kernel for the rest.
signature: void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha, float beta)
buffers:
  A: {shape: [M, K], uniform: [-1, 1]}
  B: {shape: [K, N], uniform: [-1, 1]}
  C: {shape: [M, N], uniform: [-1, 1]}
# rtol is two steps between halves. atol lets the product, which reaches about 2 * sqrt(K), be
# rounded to half before beta * C is added. A running sum in half fails the case "long sums".
tolerance: {atol: 1.5e-3 * sqrt(K), rtol: 2e-3}
work: {bytes: 2 * (M * K + K * N + 2 * M * N), flops: 2 * M * N * K}
cases:
  - name: example
    example: true
    M: 2
    N: 2
    K: 3
    alpha: 0.5
    beta: 2
    A: {values: [1, 2, 0, 3, -1, 4]}
    B: {values: [2, 1, 1, 3, 0, 2]}
    C: {values: [1, 0, 2, -1]}
  - {name: one element, M: 1, N: 1, K: 1, alpha: 1, beta: 1}
  - {name: three sizes, M: 3, N: 2, K: 1, alpha: 1.5, beta: -1}
  - {name: one tile, M: 16, N: 16, K: 16, alpha: 1, beta: 0}
  - {name: whole tiles, M: 32, N: 48, K: 64, alpha: -0.75, beta: 0.5}
  - {name: alpha is zero, M: 16, N: 32, K: 16, alpha: 0, beta: 1.5}
  - {name: one row, M: 1, N: 70, K: 33, alpha: 1, beta: 1}
  - {name: one column, M: 70, N: 1, K: 31, alpha: 0.3, beta: 0.7}
  - {name: either side of a tile, M: 31, N: 33, K: 17, alpha: 1.25, beta: -0.5}
  - {name: either side of a larger tile, M: 129, N: 127, K: 15, alpha: 1, beta: 1}
  - name: long sums
    M: 16
    N: 16
    K: 2048
    alpha: 1
    beta: 1
    A: {uniform: [0, 1]}
    B: {uniform: [0, 1]}
  - {name: large and ragged, device: gpu, M: 1001, N: 1537, K: 1025, alpha: 0.5, beta: 2}
ranked:
  gpu: [{M: 2048, N: 2048, K: 2048, alpha: 0.75, beta: 1.5}]
  cpu: [{M: 128, N: 128, K: 128, alpha: 0.75, beta: 1.5}]
