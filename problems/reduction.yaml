title: Sum of an array
difficulty: medium
tags: [reduction]
statement: |
  Write the sum of the `N` floats of `input` to `output[0]`.

  For example, `input = [1, -2, 3.5, 4, 0.25]` gives `output = [6.75]`.

  `output[0]` starts as zero, so you may add into it. Sum in any order, in single precision or
  better. `N` runs from 1 to 25,000,000, and need not be a power of two.
signature: void solve(const float* input, float* output, int N)
buffers:
  # Centred on zero, so the sum is a random walk: neither a guess nor a sample comes near it.
  input: {shape: [N], uniform: [-1, 1]}
  output: {shape: [1], constant: 0}
# The worst order, one serial float sum, is typically off by 1e-8 * N, and rarely by ten times that.
# At the GPU's ranked size this allows 7.5 in a sum of about 3000. rtol is for the cases of one
# sign; half precision (5e-4) is refused in the smaller cases.
tolerance: {atol: 1e-6 + 3e-7 * N, rtol: 2e-5}
work: {bytes: 4 * N, flops: N}
cases:
  - {name: example, example: true, N: 5, input: {values: [1, -2, 3.5, 4, 0.25]}}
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
  - {name: all zeros, N: 700, input: {constant: 0}}
  - {name: all negative, N: 5002, input: {uniform: ["random(-2, -1)", 0]}}
  - {name: all large, N: 4100, input: {uniform: [0, "random(500, 1000)"]}}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 262_144}]
