title: Argmax
statement: Write the index of a largest element of `x`. Of several, any will do.
signature: void solve(const float* x, int* index, int N)
reference: argmax.cu
generator: few_values
checker: is_a_largest
buffers:
  x: {shape: [N], uniform: [0, 4]}
  index: {shape: [1]}
cases:
  - {name: example, example: true, N: 3, x: {values: [0.5, 0.75, 0.25]}}
  - {name: ties, N: 70}
  - {name: no ties, N: 33, generator: none}
  - {name: ascending, N: 65, generator: ascending}
ranked:
  gpu: [{N: 1000, generator: none}]
  cpu: [{N: 1000, generator: none}]
