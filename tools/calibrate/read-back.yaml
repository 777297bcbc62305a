title: Copies to the host
statement: Set `data[0]` to 1, and copy `count` floats to the host `copies` times.
signature: void solve(float* data, int copies, int count)
reference: read-back.cu
buffers:
  data: {shape: [count], uniform: [-1, 1]}
tolerance: {atol: 0, rtol: 0}
cases:
  - {name: example, example: true, copies: 1, count: 1}
ranked:
  gpu:
    - {copies: 0, count: 1}
    - {copies: 1, count: 1}
    - {copies: 21, count: 1}
    - {copies: 1, count: 4_000_001}
  cpu: [{copies: 1, count: 1}]
