title: Self-check
statement: |
  Run kernels, compare what they give with host code, print each difference, and count them.
signature: void solve(int* differences, int seed)
reference: self-check.cu
buffers:
  differences: {shape: [1]}
tolerance: {atol: 0, rtol: 0}
cases:
  - {name: example, example: true, seed: 1}
ranked:
  gpu: [{seed: 2}]
  cpu: [{seed: 2}]
