runner_common = files('executor/region.c', 'fault.c', 'verdict.c')

subdir('emulator')

runner = declare_dependency(
  link_with: static_library('runner', runner_common, dependencies: base),
  dependencies: [base, emulator],
)
