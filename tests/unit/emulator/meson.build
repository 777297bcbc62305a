emulator_rig = declare_dependency(
  link_with: static_library('emulator-rig', 'rig.c', runner_common, dependencies: base),
  dependencies: [base, emulator],
)

emulator_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false, disabler: true)
emulator_to_ptx = [
  emulator_nvcc,
  ['-O3', '-lineinfo', '-arch=compute_80', '-ptx', '@INPUT@', '-o', '@OUTPUT@'],
]

everyday_ptx = custom_target(
  input: '../../bench/emulator.cu',
  output: 'everyday.ptx',
  command: emulator_to_ptx,
)

benchmark(
  'emulator',
  executable(
    'bench-emulator',
    '../../bench/emulator.c',
    dependencies: emulator_rig,
    build_by_default: false,
  ),
  args: everyday_ptx,
  timeout: 300,
)
