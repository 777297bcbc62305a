emulator_sources = files(
  'cost/ledger.c',
  'cost/parts.c',
  'cost/tally.c',
  'cost/timing.c',
  'cost/values.c',
  'cost/walk.c',
  'decode/bind.c',
  'decode/body.c',
  'decode/flow.c',
  'decode/link.c',
  'decode/opcodes.c',
  'decode/operands.c',
  'decode/registers.c',
  'decode/statement.c',
  'decode/video.c',
  'records/traffic.c',
  'emulator.c',
  'explain/exits.c',
  'explain/faults.c',
  'explain/marks.c',
  'explain/origins.c',
  'explain/overflow.c',
  'explain/profile.c',
  'explain/trace.c',
  'explain/unset.c',
  'grid/batch.c',
  'grid/grid.c',
  'machine/barrier.c',
  'machine/block.c',
  'machine/call.c',
  'machine/collective.c',
  'machine/printf.c',
  'machine/warp.c',
  'operations/async.c',
  'operations/atomic.c',
  'operations/bits.c',
  'operations/compare.c',
  'operations/convert.c',
  'operations/copy.c',
  'operations/integer.c',
  'operations/matrix.c',
  'operations/memory.c',
  'operations/product.c',
  'operations/real.c',
  'operations/scalar.c',
  'operations/state.c',
  'operations/video.c',
  'program/arrays.c',
  'program/fates.c',
  'program/loops.c',
  'ptx/cubin.c',
  'ptx/declaration.c',
  'ptx/demangle.c',
  'ptx/lexer.c',
  'ptx/module.c',
  'ptx/names.c',
  'ptx/types.c',
  'races/atomics.c',
  'races/cursor.c',
  'races/global.c',
  'races/race.c',
  'races/shadow.c',
  'races/transfers.c',
  'records/history.c',
  'records/journal.c',
  'records/ordering.c',
  'records/timeline.c',
  'records/touch.c',
  'records/warnings.c',
  'state/accesses.c',
  'state/fragment.c',
  'state/report.c',
  'state/view.c',
)
vector_sources = files('vector/access.c', 'vector/integer.c', 'vector/real.c')

# A multiply and an add are never fused behind our back: every build must give the same bits.
emulator_args = ['-ffp-contract=off', '-fno-math-errno']

# The loops' arrays are indexed by lane alone, and a stack guard costs as much as a short loop.
vector_args = emulator_args + ['-O3', '-fno-trapping-math', '-fno-stack-protector']
vector_builds = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  # With this tuning, a copy that the compiler makes moves 32 bytes at a time and not 16.
  vector_builds += {
    'avx2': ['-DVECTOR_AVX2', '-mavx2', '-mfma', '-mpopcnt', '-mtune=icelake-server'],
  }
  emulator_args += '-DEMULATOR_HAS_AVX2'
endif

vector_libraries = []
foreach name, args : vector_builds
  vector_libraries += static_library(
    'emulator-' + name,
    vector_sources,
    c_args: vector_args + args,
    dependencies: base,
  )
endforeach

emulator = declare_dependency(
  link_with: static_library(
    'emulator',
    emulator_sources + model_sources,
    c_args: emulator_args + '-frounding-math',
    link_whole: vector_libraries,
    dependencies: [base, dependency('threads')],
  ),
  dependencies: base,
)
