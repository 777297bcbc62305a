title: Half-precision matmul
statement: C = A times the transpose of B.
signature: void solve(const half* A, const half* B, float* C, int M, int N, int K)
reference: half-matmul.cu
buffers:
  A: {shape: [M, K], uniform: [-1, 1]}
  B: {shape: [N, K], uniform: [-1, 1]}
  C: {shape: [M, N]}
tolerance: {atol: 2e-3, rtol: 1e-4}
work: {flops: 2 * M * N * K}
cases:
  - {name: one tile, M: 64, N: 16, K: 64}
  - {name: ragged, M: 100, N: 50, K: 136}
ranked:
  gpu: [{M: 1024, N: 1024, K: 1024}]
  cpu: [{M: 64, N: 64, K: 64}]
