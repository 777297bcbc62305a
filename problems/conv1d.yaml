title: 1D convolution
difficulty: easy
tags: [convolution]
statement: |
  Slide `kernel` along `input`, and at each place where it fits entirely, add up the products:

  $$\text{output}[i] = \sum_{j=0}^{\text{kernel\_size}-1} \text{input}[i+j] \cdot \text{kernel}[j]$$

  The kernel is not flipped and there is no padding, so `output` has `input_size - kernel_size + 1`
  elements.

  For example, `input = [1, 4, 2, 0, 3]` and `kernel = [2, 1, -1]` give `output = [4, 10, 1]`. The
  first is `1·2 + 4·1 + 2·(-1)`.

  `kernel_size` is from 1 to 2047, so it can be larger than a block, and is never more than
  `input_size`. `output` does not start as zeros.
signature: void solve(const float* input, const float* kernel, float* output, int input_size, int kernel_size)
requires: [kernel_size <= input_size]
buffers:
  input: {shape: [input_size], uniform: [-1, 1]}
  kernel: {shape: [kernel_size], uniform: [-1, 1]}
  output: {shape: [input_size - kernel_size + 1]}
# A serial float sum of n products in [-1, 1] is off by up to about 1.2e-7 * n. Inputs rounded to
# half are off by about 4e-4 * sqrt(n), which is over ten times the tolerance at every size here.
tolerance: {atol: 1e-6 + 4e-7 * kernel_size, rtol: 1e-5}
work: {bytes: 8 * input_size + 4, flops: 2 * (input_size - kernel_size + 1) * kernel_size}
cases:
  - name: example
    example: true
    input_size: 5
    kernel_size: 3
    input: {values: [1, 4, 2, 0, 3]}
    kernel: {values: [2, 1, -1]}
  - {name: one element, input_size: 1, kernel_size: 1}
  - {name: two outputs, input_size: 3, kernel_size: 2}
  - {name: a kernel of one, input_size: 33, kernel_size: 1}
  - {name: one output, input_size: 67, kernel_size: 67}
  - {name: one short of a block, input_size: 258, kernel_size: 4}
  - {name: one block, input_size: 287, kernel_size: 32}
  - {name: one past a block, input_size: 263, kernel_size: 7}
  - {name: one past the largest block, input_size: 1057, kernel_size: 33}
  - {name: a kernel larger than a block, input_size: 900, kernel_size: 301}
  - {name: the largest kernel, input_size: 2345, kernel_size: 2047}
  - {name: many blocks, input_size: 20_011, kernel_size: 5}
  - {name: large and ragged, device: gpu, input_size: 1_000_003, kernel_size: 1025}
ranked:
  gpu: [{input_size: 1_500_000, kernel_size: 2047}]
  cpu: [{input_size: 16_384, kernel_size: 127}]
