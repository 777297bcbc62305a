title: Vector addition
difficulty: easy
tags: [elementwise]
statement: |
  Add two vectors of `N` floats: `C[i] = A[i] + B[i]`.

  For example, `A = [1, 2, 3, 4]` and `B = [10, -20, 0.5, 0]` give `C = [11, -18, 3.5, 4]`.

  `N` can be as small as 1, and need not be a multiple of your block's size.
signature: void solve(const float* A, const float* B, float* C, int N)
buffers:
  A: {shape: [N], uniform: [-1000, 1000]}
  B: {shape: [N], uniform: [-1000, 1000]}
  C: {shape: [N]}
# One float addition is correctly rounded; this allows any other route to within two units.
tolerance: {atol: 0, rtol: 2.4e-7}
work: {bytes: 12 * N, flops: N}
cases:
  - {name: example, example: true, N: 4, A: {values: [1, 2, 3, 4]}, B: {values: [10, -20, 0.5, 0]}}
  - {name: one element, N: 1}
  - {name: two elements, N: 2}
  - {name: three elements, N: 3}
  - {name: one short of a warp, N: 31}
  - {name: one warp, N: 32}
  - {name: one past a warp, N: 33}
  - {name: one short of a block, N: 255}
  - {name: one block, N: 256}
  - {name: one past a block, N: 257}
  - {name: one short of the largest block, N: 1023}
  - {name: one past the largest block, N: 1025}
  - {name: all negative, N: 5002, A: {uniform: [-1, 0]}, B: {uniform: [-1e6, 0]}}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 1_048_576}]
