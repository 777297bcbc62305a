title: Prefix sum
difficulty: medium
tags: [scan]
statement: |
  Compute the inclusive prefix sum of `N` floats: `output[i]` is the sum of `input[0]` to
  `input[i]`, both included.

  For example, `input = [3, -1, 4, 0.5, -2]` gives `output = [3, 2, 6, 6.5, 4.5]`.

  Sum in any order, in single precision or better. `output` does not start as zeros. `N` runs from
  1 to 8,000,000, so the totals of your blocks may not fit in one block themselves.
signature: void solve(const float* input, float* output, int N)
buffers:
  input: {shape: [N], uniform: [-1, 1]}
  output: {shape: [N]}
# The sums wander through zero, so the test is absolute. One serial float sum is typically off by
# 1e-8 * N, and rarely by ten times that; a serial sum of warps' totals by a sixth as much. The cap
# keeps the error below a typical input at every size. rtol is for the cases of one sign.
tolerance: {atol: "1e-6 + min(3e-7 * N, 0.3)", rtol: 2e-5}
work: {bytes: 8 * N, flops: N}
cases:
  - {name: example, example: true, N: 5, input: {values: [3, -1, 4, 0.5, -2]}}
  - {name: one element, N: 1}
  - {name: two elements, N: 2}
  - {name: three elements, N: 3}
  - {name: one short of a warp, N: 31}
  - {name: one past a warp, N: 33}
  - {name: one short of a block, N: 255}
  - {name: one block, N: 256}
  - {name: one past a block, N: 257}
  - {name: one short of the largest block, N: 1023}
  - {name: one past the largest block, N: 1025}
  - {name: one past two of the largest blocks, N: 2049}
  - {name: all ones, N: 4100, input: {constant: 1}}
  - {name: all negative and large, N: 5002, input: {uniform: [-1000, 0]}}
  - {name: more than 256 blocks of 256, N: 70_003}
  - {name: more than 2048 blocks of 2048, device: gpu, N: 4_200_001}
ranked:
  gpu: [{N: 8_000_000}]
  cpu: [{N: 131_072}]
