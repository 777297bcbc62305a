title: Matrix multiplication
difficulty: medium
tags: [linear-algebra]
sibling: matmul-mnk
statement: |
  Compute `C = A × B`, where `A` is `M × K`, `B` is `K × N` and `C` is `M × N`. All three are
  row-major, so `C[row * N + column]` is the sum over `k` of `A[row * K + k] * B[k * N + column]`.

  For example, with `M = 2`, `N = 2` and `K = 3`:

      | 1  2  3 |     |  1  0 |     | -2   7 |
      | 4  5  6 |  ×  |  0  2 |  =  | -2  16 |
                      | -1  1 |

  The sizes differ from each other, and need not be multiples of your tile's size. `C` does not
  start as zeros. Work in single precision: half and TF32 are not accurate enough.
signature: void solve(const float* A, const float* B, float* C, int M, int N, int K)
buffers:
  A: {shape: [M, K], uniform: [-1, 1]}
  B: {shape: [K, N], uniform: [-1, 1]}
  C: {shape: [M, N]}
# A serial float sum of K products in [-1, 1] is off by up to about 1.2e-7 * K. Inputs rounded to
# half are off by about 4e-4 * sqrt(K), which is over ten times the tolerance at every size here.
tolerance: {atol: 1e-6 + 4e-7 * K, rtol: 1e-5}
work: {bytes: 4 * (M * K + K * N + M * N), flops: 2 * M * N * K}
cases:
  - name: example
    example: true
    M: 2
    N: 2
    K: 3
    A: {values: [1, 2, 3, 4, 5, 6]}
    B: {values: [1, 0, 0, 2, -1, 1]}
  - {name: one element, M: 1, N: 1, K: 1}
  - {name: two by two, M: 2, N: 2, K: 2}
  - {name: three sizes, M: 2, N: 3, K: 1}
  - {name: one row, M: 1, N: 70, K: 33}
  - {name: one column, M: 70, N: 1, K: 31}
  - {name: one tile, M: 32, N: 32, K: 32}
  - {name: either side of a tile, M: 31, N: 33, K: 17}
  - {name: either side of a larger tile, M: 129, N: 127, K: 15}
  - {name: all negative, M: 17, N: 40, K: 65, A: {uniform: [-1, 0]}, B: {uniform: [-1, 0]}}
  - {name: long sums, M: 9, N: 13, K: 1025}
  - {name: wide, M: 3, N: 1025, K: 5}
  - {name: tall, M: 1025, N: 3, K: 6}
  - {name: large and ragged, device: gpu, M: 1001, N: 1537, K: 2049}
ranked:
  gpu: [{M: 4096, N: 4096, K: 4096}]
  cpu: [{M: 256, N: 256, K: 256}]
