title: Mean squared error
difficulty: medium
tags: [reduction]
statement: |
  Given `N` floats in each of `predictions` ($p$) and `targets` ($t$), write the mean of their
  squared differences to `mse[0]`:

  $$\frac{1}{N} \sum_{i=0}^{N-1} (p_i - t_i)^2$$

  For example, `predictions = [1, 2, 3, 4]` and `targets = [1, 4, 2, 4.5]` give `mse = [1.3125]`,
  from (0 + 4 + 1 + 0.25) / 4.

  `mse[0]` starts as zero, so you may add into it. `N` runs from 1 to 25,000,000. Adding millions
  of squares to one float, one at a time, rounds the small ones away and gives a wrong answer: sum
  within each warp or block first.
signature: void solve(const float* predictions, const float* targets, float* mse, int N)
buffers:
  # The mean of many squares hardly varies, so the spread is drawn afresh for each round.
  predictions: {shape: [N], normal: ["random(-0.5, 0.5)", "random(1, 3)"]}
  targets: {shape: [N], normal: [0, "random(0.5, 2)"]}
  mse: {shape: [1], constant: 0}
# A serial float sum is off by up to 4e-5 at the emulator's ranked size. At the GPU's, one atomicAdd
# for each warp is typically off by 1.3e-5, and one for each element by several percent, which is
# refused. The cap keeps out a mean of half the elements (3e-4), and half precision (5e-4).
tolerance: {atol: 0, rtol: "1e-5 + min(1e-9 * N, 1e-4)"}
work: {bytes: 8 * N, flops: 3 * N}
cases:
  - name: example
    example: true
    N: 4
    predictions: {values: [1, 2, 3, 4]}
    targets: {values: [1, 4, 2, 4.5]}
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
  - {name: no error, N: 700, predictions: {constant: 2.5}, targets: {constant: 2.5}}
  - name: large values with small errors
    N: 2050
    predictions: {uniform: [999, 1000]}
    targets: {uniform: [999, 1000]}
  - name: large errors
    N: 5002
    predictions: {uniform: [-1000, 0]}
    targets: {uniform: [0, 1000]}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 131_072}]
