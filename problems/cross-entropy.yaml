title: Cross-entropy loss
difficulty: medium
tags: [reduction]
statement: |
  `logits` is `N × C` and row-major: one row for each sample, with a score for each of `C` classes.
  `true_labels[n]` is the right class of sample `n`, from 0 to `C - 1`. Write the mean loss to
  `loss[0]`:

  $$\text{loss} = \frac{1}{N} \sum_{n} \left( \ln \sum_{c} e^{z_{n,c}} - z_{n,y_n} \right)$$

  Here $z$ is `logits` and $y$ is `true_labels`.

  For example, `logits = [[1, 2, 3], [0, 0, 0]]` and `true_labels = [2, 0]` give losses of about
  0.4076 and 1.0986, so `loss` is about 0.7531.

  `loss[0]` starts as zero, so you may add into it. `C` is from 2 to 1000. The logits are between
  -60 and 60, so a float holds their exponentials, but those can be very large or very small.
signature: void solve(const float* logits, const int* true_labels, float* loss, int N, int C)
buffers:
  # The mean loss follows the deviation, so a fixed one would leave it open to a guess.
  logits: {shape: [N, C], normal: ["random(-2, 2)", "random(1, 3)"]}
  true_labels: {shape: [N], uniform: [0, C - 1]}
  loss: {shape: [1], constant: 0}
# atol allows for rounding a row's logarithm when the logits are near 55. rtol allows for adding
# the rows into one float in any order, which is off by up to about 5e-6 at N = 10,000.
tolerance: {atol: 2e-5, rtol: 1e-5 + 2e-9 * N}
work: {bytes: 4 * (N * C + N + 1), flops: 4 * N * C}
cases:
  - name: example
    example: true
    N: 2
    C: 3
    logits: {values: [1, 2, 3, 0, 0, 0]}
    true_labels: {values: [2, 0]}
  - {name: one sample, N: 1, C: 2}
  - {name: three samples, N: 3, C: 5}
  - {name: one warp, N: 32, C: 32}
  - {name: either side of a warp, N: 31, C: 33}
  - {name: one sample past a block, N: 257, C: 31}
  - {name: one class past a block, N: 5, C: 257}
  - {name: the most classes, N: 3, C: 1000}
  - {name: one past the largest block, N: 1025, C: 3}
  - {name: many samples, N: 9001, C: 3}
  - {name: always the last class, N: 9, C: 70, true_labels: {constant: C - 1}}
  - {name: all near 55, N: 7, C: 50, logits: {uniform: [50, 60]}}
  - {name: all near -55, N: 7, C: 50, logits: {uniform: [-60, -50]}}
  - {name: widely spread, N: 11, C: 40, logits: {uniform: [-30, 30]}}
  - {name: large and ragged, device: gpu, N: 9001, C: 777}
ranked:
  gpu: [{N: 10_000, C: 1000}]
  cpu: [{N: 256, C: 500}]
