title: Batch normalisation
difficulty: medium
tags: [reduction]
statement: |
  `input` and `output` are `N × C` and row-major: `N` samples of `C` channels. Normalise each
  **column** by its own mean and variance, then scale and shift it:

  $$\mu_c = \frac{1}{N} \sum_n x_{n,c} \qquad \sigma_c^2 = \frac{1}{N} \sum_n (x_{n,c} - \mu_c)^2$$

  $$\text{output}_{n,c} = \gamma_c \, \frac{x_{n,c} - \mu_c}{\sqrt{\sigma_c^2 + \varepsilon}} + \beta_c$$

  Here $x$ is `input`, $\varepsilon$ is `eps`, and `gamma` and `beta` have `C` elements each. The
  variance is divided by `N`, not by `N - 1`.

  For example, with `gamma = [1, 10]`, `beta = [0, 5]` and `eps = 9`:

      input = | 1   2 |     output = | -0.8  5 |
              | 9   2 |              |  0.8  5 |

  The first column has mean 5 and variance 16, so it is divided by 5. The second has variance 0.

  `N` and `C` can be as small as 1, and `C` is at most 1024. `eps` differs from test to test.
signature: void solve(const float* input, const float* gamma, const float* beta, float* output, int N, int C, float eps)
buffers:
  input: {shape: [N, C], normal: ["random(-1, 1)", "random(1, 2)"]}
  gamma: {shape: [C], uniform: [0.5, 2]}
  beta: {shape: [C], uniform: [-1, 1]}
  output: {shape: [N, C]}
# Allows for serial float sums down a column, with the variance taken as E[x²] - E[x]², which
# together are off by up to about 1e-5. Half precision is off by 5e-4. That way to the variance is
# hopeless when a column's values nearly agree, so the cases where they can have a large eps.
tolerance: {atol: 5e-5, rtol: 5e-5}
work: {bytes: 8 * N * C + 8 * C, flops: 7 * N * C}
cases:
  - name: example
    example: true
    N: 2
    C: 2
    eps: 9
    input: {values: [1, 2, 9, 2]}
    gamma: {values: [1, 10]}
    beta: {values: [0, 5]}
  - {name: one element, N: 1, C: 1, eps: 0.5}
  - {name: one sample, N: 1, C: 35, eps: 0.5}
  - {name: two samples, N: 2, C: 3, eps: 0.5}
  - {name: three samples, N: 3, C: 2, eps: 0.5}
  - {name: one channel, N: 257, C: 1, eps: 1e-5}
  - {name: one warp, N: 32, C: 32, eps: 1e-5}
  - {name: either side of a warp, N: 31, C: 33, eps: 1e-5}
  - {name: one channel past a block, N: 33, C: 257, eps: 1e-5}
  - {name: the most channels, N: 6, C: 1024, eps: 0.5}
  - {name: more samples than a block, N: 1025, C: 7, eps: 1e-5}
  - {name: no variance, N: 16, C: 5, eps: 1e-3, input: {constant: 0.5}}
  - {name: a variance near eps, N: 50, C: 9, eps: 1e-5, input: {uniform: [-0.005, 0.005]}}
  - {name: large and positive, N: 100, C: 12, eps: 1e-5, input: {uniform: [0, 100]}}
  - {name: large and ragged, device: gpu, N: 9001, C: 777, eps: 1e-5}
ranked:
  gpu: [{N: 8192, C: 1024, eps: 1e-5}]
  cpu: [{N: 512, C: 256, eps: 1e-5}]
