title: Sparse matrix times vector
difficulty: medium
tags: [linear-algebra, reduction]
statement: |
  Compute `y = A × x`, where `A` is `M × N`, `x` has `N` elements and `y` has `M`. Most of `A` is
  zeros, but it is stored in full, row-major: `y[row]` is the sum over `n` of
  `A[row * N + n] * x[n]`. Exactly `nnz` elements of `A` are not zero, and they can be anywhere.

  For example, with `M = 3`, `N = 4` and `nnz = 4`:

      | 0  3  0 -1 |     | 1 |     |  2 |
      | 0  0  0  0 |  ×  | 2 |  =  |  0 |
      | 5  0  3  0 |     | 3 |     | 14 |
                         | 4 |

  A row can be all zeros, and so can the whole matrix. `y` does not start as zeros, so write every
  element of it.
signature: void solve(const float* A, const float* x, float* y, int M, int N, int nnz)
requires: [nnz <= M * N]
generator: thin_out
buffers:
  # The generator keeps nnz of these, and zeroes the rest.
  A: {shape: [M, N], uniform: [-1, 1]}
  x: {shape: [N], uniform: [-1, 1]}
  y: {shape: [M]}
# A serial float sum of n products in [-1, 1] is off by up to about 1.2e-7 * n, and a row has about
# nnz / M of them. Inputs rounded to half are off by 4e-4 * sqrt(n), over ten times the tolerance.
tolerance: {atol: 2e-6 + 4e-7 * nnz / M, rtol: 1e-5}
work: {bytes: 4 * (M * N + N + M), flops: 2 * nnz}
cases:
  - name: example
    example: true
    generator: none
    M: 3
    N: 4
    nnz: 4
    A: {values: [0, 3, 0, -1, 0, 0, 0, 0, 5, 0, 3, 0]}
    x: {values: [1, 2, 3, 4]}
  - {name: one element, M: 1, N: 1, nnz: 1}
  - {name: two by three, M: 2, N: 3, nnz: 2}
  - {name: all zeros, M: 5, N: 7, nnz: 0}
  - {name: one row, M: 1, N: 1025, nnz: 400}
  - {name: one column, M: 1025, N: 1, nnz: 400}
  - {name: one warp, M: 32, N: 32, nnz: 340}
  - {name: either side of a warp, M: 31, N: 33, nnz: 350}
  - {name: either side of a block, M: 257, N: 255, nnz: 22_000}
  - {name: mostly empty rows, M: 130, N: 67, nnz: 40}
  - {name: long rows, M: 7, N: 4099, nnz: 10_000}
  - {name: large and ragged, device: gpu, M: 3001, N: 2051, nnz: 2_000_003}
ranked:
  gpu: [{M: 2500, N: 10_000, nnz: 8_750_000}]
  cpu: [{M: 128, N: 1024, nnz: 45_000}]
