title: Batched matrix multiplication
difficulty: medium
tags: [linear-algebra]
statement: |
  Multiply `BATCH` pairs of matrices: `C[b] = A[b] × B[b]` for each `b`. Every `A[b]` is `M × K`,
  every `B[b]` is `K × N` and every `C[b]` is `M × N`. The matrices are row-major and lie one after
  another, so `A[b]` starts at `A + b * M * K`.

  For example, with `BATCH = 2`, `M = 1`, `N = 2` and `K = 3`:

                             |  1  0 |
      b = 0:  | 1  2  3 |  × |  0  1 |  =  | 7  -1 |
                             |  2 -1 |

                             |  3  1 |
      b = 1:  | 0 -1  2 |  × |  4  0 |  =  | -2  10 |
                             |  1  5 |

  Any size can be 1, and none need be a multiple of your tile's size. `BATCH` is at most 128. `C`
  does not start as zeros. Work in single precision: half and TF32 are not accurate enough.
signature: void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K)
buffers:
  A: {shape: [BATCH, M, K], uniform: [-1, 1]}
  B: {shape: [BATCH, K, N], uniform: [-1, 1]}
  C: {shape: [BATCH, M, N]}
# A serial float sum of K products in [-1, 1] is off by up to about 1.2e-7 * K. Inputs rounded to
# half are off by about 4e-4 * sqrt(K), which is over ten times the tolerance at every size here.
tolerance: {atol: 1e-6 + 4e-7 * K, rtol: 1e-5}
work: {bytes: 4 * BATCH * (M * K + K * N + M * N), flops: 2 * BATCH * M * N * K}
cases:
  - name: example
    example: true
    BATCH: 2
    M: 1
    N: 2
    K: 3
    A: {values: [1, 2, 3, 0, -1, 2]}
    B: {values: [1, 0, 0, 1, 2, -1, 3, 1, 4, 0, 1, 5]}
  - {name: one element, BATCH: 1, M: 1, N: 1, K: 1}
  - {name: two of everything, BATCH: 2, M: 2, N: 2, K: 2}
  - {name: four sizes, BATCH: 3, M: 2, N: 5, K: 1}
  - {name: one pair, BATCH: 1, M: 40, N: 24, K: 19}
  - {name: whole tiles, BATCH: 2, M: 32, N: 32, K: 32}
  - {name: either side of a tile, BATCH: 3, M: 31, N: 33, K: 17}
  - {name: either side of a larger tile, BATCH: 2, M: 129, N: 63, K: 9}
  - {name: many small pairs, BATCH: 67, M: 3, N: 4, K: 5}
  - {name: long sums, BATCH: 2, M: 5, N: 7, K: 1023}
  - {name: wide, BATCH: 2, M: 1, N: 1023, K: 6}
  - {name: tall, BATCH: 2, M: 1023, N: 1, K: 3}
  - {name: large and ragged, device: gpu, BATCH: 127, M: 257, N: 191, K: 321}
ranked:
  gpu: [{BATCH: 32, M: 512, N: 512, K: 512}]
  cpu: [{BATCH: 8, M: 64, N: 64, K: 64}]
