title: Layer normalisation
difficulty: medium
tags: [reduction]
statement: |
  `input` and `output` are `N × C` and row-major: `N` samples of `C` features. Normalise each
  **row** by its own mean and variance, then scale and shift each feature:

  $$\mu_n = \frac{1}{C} \sum_c x_{n,c} \qquad \sigma_n^2 = \frac{1}{C} \sum_c (x_{n,c} - \mu_n)^2$$

  $$\text{output}_{n,c} = w_c \, \frac{x_{n,c} - \mu_n}{\sqrt{\sigma_n^2 + \varepsilon}} + b_c$$

  Here $x$ is `input` and $\varepsilon$ is `eps`; $w$ is `weight` and $b$ is `bias`, which have `C`
  elements each. The variance is divided by `C`, not by `C - 1`.

  For example, with `weight = [1, 10]`, `bias = [0, 5]` and `eps = 16`:

      input = | 2   8 |     output = | -0.6  11 |
              | 3   3 |              |  0     5 |

  The first row has mean 5 and variance 9, so it is divided by 5. The second has variance 0.

  `N` and `C` can be as small as 1, and a row can be longer than a block: `C` is at most 4096. `eps`
  differs from test to test.
signature: void solve(const float* input, const float* weight, const float* bias, float* output, int N, int C, float eps)
buffers:
  input: {shape: [N, C], normal: ["random(-1, 1)", "random(1, 2)"]}
  weight: {shape: [C], uniform: [-2, 2]}
  bias: {shape: [C], uniform: [-1, 1]}
  output: {shape: [N, C]}
# Allows for serial float sums along a row, with the variance taken as E[x²] - E[x]², which together
# are off by up to about 1e-5. Half precision is off by 5e-4. That way to the variance is hopeless
# when a row's values nearly agree, so the cases where they can have a large eps.
tolerance: {atol: 5e-5, rtol: 5e-5}
work: {bytes: 8 * N * C + 8 * C, flops: 7 * N * C}
cases:
  - name: example
    example: true
    N: 2
    C: 2
    eps: 16
    input: {values: [2, 8, 3, 3]}
    weight: {values: [1, 10]}
    bias: {values: [0, 5]}
  - {name: one element, N: 1, C: 1, eps: 0.5}
  - {name: one feature, N: 35, C: 1, eps: 0.5}
  - {name: two features, N: 3, C: 2, eps: 0.5}
  - {name: three features, N: 2, C: 3, eps: 0.5}
  - {name: one row, N: 1, C: 255, eps: 1e-5}
  - {name: one warp, N: 32, C: 32, eps: 1e-5}
  - {name: either side of a warp, N: 31, C: 33, eps: 1e-5}
  - {name: one row past a block, N: 257, C: 31, eps: 1e-5}
  - {name: one past the largest block, N: 5, C: 1025, eps: 1e-5}
  - {name: the longest rows, N: 2, C: 4096, eps: 1e-5}
  - {name: no variance, N: 5, C: 16, eps: 1e-3, input: {constant: 0.5}}
  - {name: a variance near eps, N: 9, C: 50, eps: 1e-5, input: {uniform: [-0.005, 0.005]}}
  - {name: large and positive, N: 12, C: 100, eps: 1e-5, input: {uniform: [0, 100]}}
  - {name: large and ragged, device: gpu, N: 9001, C: 777, eps: 1e-5}
ranked:
  gpu: [{N: 16_384, C: 1024, eps: 1e-5}]
  cpu: [{N: 256, C: 512, eps: 1e-5}]
