emulator_rig = declare_dependency(
  link_with: static_library('emulator-rig', 'rig.c', runner_common, dependencies: base),
  dependencies: [base, emulator],
)

emulator_fixture = static_library('emulator-fixture', 'fixture.c', dependencies: [base, cmocka])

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

submission_ptx = custom_target(
  input: 'submission.cu',
  output: 'submission.ptx',
  command: emulator_to_ptx,
)

explained_ptx = custom_target(
  input: 'explained.cu',
  output: 'explained.ptx',
  command: emulator_to_ptx,
)

hazards_ptx = custom_target(
  input: 'hazards.cu',
  output: 'hazards.ptx',
  command: emulator_to_ptx,
)

litmus_ptx = custom_target(
  input: 'litmus.cu',
  output: 'litmus.ptx',
  command: emulator_to_ptx,
  depend_files: 'options.h',
)

registers_ptx = custom_target(
  input: 'registers.cu',
  output: 'registers.ptx',
  command: emulator_to_ptx,
)

registers_cubin = custom_target(
  input: registers_ptx,
  output: 'registers.cubin',
  command: [emulator_nvcc, '-arch=sm_80', '-cubin', '@INPUT@', '-o', '@OUTPUT@'],
)

spread_ptx = custom_target(input: 'spread.cu', output: 'spread.ptx', command: emulator_to_ptx)

here = meson.current_source_dir()
emulator_inputs = {
  'CONTROL_PTX': here / 'control.ptx',
  'EVERYDAY_PTX': meson.current_build_dir() / 'everyday.ptx',
  'EXPLAINED_PTX': meson.current_build_dir() / 'explained.ptx',
  'EXPLAINED_SOURCE': here / 'explained.cu',
  'HAZARDS_PTX': meson.current_build_dir() / 'hazards.ptx',
  'HAZARDS_SOURCE': here / 'hazards.cu',
  'LITMUS_PTX': meson.current_build_dir() / 'litmus.ptx',
  'LITMUS_SOURCE': here / 'litmus.cu',
  'ONE_INSTRUCTION_PTX': here / 'one_instruction.ptx',
  'REGISTERS_CUBIN': meson.current_build_dir() / 'registers.cubin',
  'REGISTERS_PTX': meson.current_build_dir() / 'registers.ptx',
  'SPREAD_PTX': meson.current_build_dir() / 'spread.ptx',
  'SUBMISSION_PTX': meson.current_build_dir() / 'submission.ptx',
  'SUBMISSION_SOURCE': here / 'submission.cu',
  'VARIETY_PTX': here / 'variety.ptx',
}

# Each test, and the kernels that nvcc must compile for it.
emulator_tests = {
  'control': [],
  'cores': spread_ptx,
  'explanations': explained_ptx,
  'faults': submission_ptx,
  'hazards': hazards_ptx,
  'hostile': [],
  'instructions': [],
  'model': everyday_ptx,
  'orders': litmus_ptx,
  'profile': everyday_ptx,
  'races': litmus_ptx,
  'registers': registers_cubin,
  'trace': hazards_ptx,
}

foreach name, compiled : emulator_tests
  test(
    'emulator-' + name,
    executable(
      'test-' + name,
      'test_@0@.c'.format(name),
      dependencies: [cmocka, emulator_rig],
      link_with: emulator_fixture,
      link_args: name == 'cores' ? '-Wl,--wrap=pthread_create' : [],
    ),
    depends: compiled,
    env: emulator_inputs,
    suite: 'unit',
    timeout: 180,
  )
endforeach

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

benchmark(
  'emulator-budget',
  executable(
    'bench-budget',
    '../../bench/budget.c',
    dependencies: emulator_rig,
    build_by_default: false,
  ),
  args: custom_target(
    input: '../../bench/endless.cu',
    output: 'endless.ptx',
    command: emulator_to_ptx,
  ),
  timeout: 300,
)
