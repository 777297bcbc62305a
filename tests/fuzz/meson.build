fuzz_files = custom_target(
  input: 'module.ptx',
  output: 'fuzz_files.c',
  command: [embed, '@OUTPUT@', 'fuzz_files', meson.current_source_dir(), '@INPUT@'],
)

executable('fuzz-seeds', 'seeds.c', dependencies: base, build_by_default: false)

fuzz_targets = {
  'address': server,
  'commands': runner,
  'expression': runner,
  'json': base,
  'messages': runner,
  'problem': runner,
  'ptx': runner,
  'request': server,
  'result': server,
  'roster': server,
  'sass': runner,
  'signature': runner,
  'source': runner,
  'time': base,
  'zone': base,
}

# Only clang has libFuzzer, so these are built by `./dev fuzz`, in a folder of its own.
foreach name, library : fuzz_targets
  executable(
    'fuzz-' + name,
    [name + '.c', fuzz_files],
    dependencies: library,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
