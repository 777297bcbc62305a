fuzz_files = custom_target(
  input: 'module.ptx',
  output: 'fuzz_files.c',
  command: [embed, '@OUTPUT@', 'fuzz_files', meson.current_source_dir(), '@INPUT@'],
)

executable('fuzz-seeds', 'seeds.c', dependencies: base, build_by_default: false)

# Only clang has libFuzzer, so these are built by `./dev fuzz`, in a folder of its own.
foreach name : ['commands', 'ptx']
  executable(
    'fuzz-' + name,
    [name + '.c', fuzz_files],
    dependencies: runner,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
