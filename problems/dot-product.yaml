title: Dot product
difficulty: medium
tags: [reduction, linear-algebra]
statement: |
  Write the dot product of two vectors of `N` floats to `result[0]`:

  $$\sum_{i=0}^{N-1} A_i B_i$$

  For example, `A = [1, 2, 3]` and `B = [4, -5, 0.5]` give `result = [-4.5]`, from 4 - 10 + 1.5.

  `result[0]` starts as zero, so you may add into it. Sum in any order, in single precision or
  better. `N` runs from 1 to 25,000,000, and need not be a power of two.
signature: void solve(const float* A, const float* B, float* result, int N)
buffers:
  # Centred on zero, so the sum is a random walk: neither a guess nor a sample comes near it.
  A: {shape: [N], uniform: [-1, 1]}
  B: {shape: [N], uniform: [-1, 1]}
  result: {shape: [1], constant: 0}
# The worst order, one serial float sum, is typically off by 6e-9 * N, and rarely by ten times that.
# At the GPU's ranked size this allows 5 in a sum of about 1700. rtol is for the cases of one sign;
# half precision (5e-4) is refused in the smaller cases.
tolerance: {atol: 1e-6 + 2e-7 * N, rtol: 2e-5}
work: {bytes: 8 * N, flops: 2 * N}
cases:
  - {name: example, example: true, N: 3, A: {values: [1, 2, 3]}, B: {values: [4, -5, 0.5]}}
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
  - {name: one vector of zeros, N: 700, B: {constant: 0}}
  - {name: opposite signs, N: 5002, A: {uniform: ["random(-2, -1)", 0]}, B: {uniform: [0, 1]}}
  - {name: all large, N: 4100, A: {uniform: [0, 1000]}, B: {uniform: [0, "random(500, 1000)"]}}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 262_144}]
