title: Softmax
difficulty: medium
tags: [reduction, activation]
statement: |
  Compute the softmax of one vector of `N` floats: `output[i]` is `exp(input[i])` divided by the
  sum of `exp(input[j])` over all `j`.

  For example, `input = [1, 2, 3]` gives about `output = [0.0900, 0.2447, 0.6652]`.

  Inputs can all be near 1000, where `exp` overflows, or near -1000, where it gives zero.
  Subtracting the largest input from each one first avoids both, and does not change the answer.
signature: void solve(const float* input, float* output, int N)
buffers:
  # Rare large inputs decide the sum, so it cannot be guessed, or estimated from a sample.
  input: {shape: [N], normal: ["random(-4, 4)", "random(2, 2.25)"]}
  output: {shape: [N]}
# Most outputs are tiny, so the test is relative. 1e-4 allows for fast exponentials of inputs near
# 1000, and refuses half precision (5e-4) in the smaller cases. The term in N allows for one serial
# float sum, which is off by up to 6e-4 at N = 500,000.
tolerance: {atol: 1e-30, rtol: 1e-4 + 4e-9 * N}
work: {bytes: 8 * N, flops: 5 * N}
cases:
  - {name: example, example: true, N: 3, input: {values: [1, 2, 3]}}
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
  - {name: all near 1000, N: 700, input: {uniform: [995, 1005]}}
  - {name: all near -1000, N: 700, input: {uniform: [-1005, -995]}}
  - {name: widely spread, N: 1500, input: {uniform: [-200, 200]}}
  - {name: several blocks, N: 3001}
  - {name: many blocks, device: gpu, N: 300_001}
ranked:
  gpu: [{N: 500_000}]
  cpu: [{N: 4096}]
