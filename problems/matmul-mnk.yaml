title: Matrix multiplication (M × N by N × K)
difficulty: medium
tags: [linear-algebra]
sibling: matmul
statement: |
  Compute `C = A × B`, where `A` is `M × N`, `B` is `N × K` and `C` is `M × K`. All three are
  row-major, so `C[row * K + column]` is the sum over `n` of `A[row * N + n] * B[n * K + column]`.

  **The inner size is `N`**, as on LeetGPU. The problem `matmul` is the same but for its inner size,
  which is `K`.

  For example, with `M = 2`, `N = 3` and `K = 2`:

      | 2  0  1 |     | 1  4 |     |  7   6 |
      | 3 -1  2 |  ×  | 2  0 |  =  | 11   8 |
                      | 5 -2 |

  The sizes can be as small as 1, and need not be multiples of your tile's size. `C` does not start
  as zeros. Work in single precision: half and TF32 are not accurate enough.
signature: void solve(const float* A, const float* B, float* C, int M, int N, int K)
buffers:
  A: {shape: [M, N], uniform: [-1, 1]}
  B: {shape: [N, K], uniform: [-1, 1]}
  C: {shape: [M, K]}
# A serial float sum of N products in [-1, 1] is off by up to about 1.2e-7 * N. Inputs rounded to
# half are off by about 4e-4 * sqrt(N), which is over ten times the tolerance at every size here.
tolerance: {atol: 1e-6 + 4e-7 * N, rtol: 1e-5}
work: {bytes: 4 * (M * N + N * K + M * K), flops: 2 * M * N * K}
cases:
  - name: example
    example: true
    M: 2
    N: 3
    K: 2
    A: {values: [2, 0, 1, 3, -1, 2]}
    B: {values: [1, 4, 2, 0, 5, -2]}
  - {name: one element, M: 1, N: 1, K: 1}
  - {name: two by two, M: 2, N: 2, K: 2}
  - {name: three sizes, M: 2, N: 1, K: 3}
  - {name: one row, M: 1, N: 33, K: 70}
  - {name: one column, M: 70, N: 31, K: 1}
  - {name: one tile, M: 32, N: 32, K: 32}
  - {name: either side of a tile, M: 31, N: 17, K: 33}
  - {name: either side of a larger tile, M: 129, N: 15, K: 127}
  - {name: all negative, M: 17, N: 65, K: 40, A: {uniform: [-1, 0]}, B: {uniform: [-1, 0]}}
  - {name: long sums, M: 9, N: 1025, K: 13}
  - {name: wide, M: 3, N: 5, K: 1025}
  - {name: tall, M: 1025, N: 6, K: 3}
  - {name: large and ragged, device: gpu, M: 1001, N: 2049, K: 1537}
ranked:
  gpu: [{M: 4096, N: 3072, K: 2048}]
  cpu: [{M: 192, N: 256, K: 128}]
