cmocka = dependency('cmocka', required: false, disabler: true)

subdir('unit/base')
subdir('unit/sandbox')
subdir('unit/runner')
subdir('unit/emulator')
subdir('unit/server')
subdir('unit/cli')
subdir('fuzz')
subdir('differential')

# `./dev test` goes the other way round: pytest runs the unit tests too.
test(
  'end-to-end',
  find_program('pytest', 'pytest-3', required: false, disabler: true),
  args: ['--all', '--ignore', 'tests/e2e/test_unit.py'],
  env: {'JUDGE_BINARY': judge.full_path()},
  depends: judge,
  workdir: meson.project_source_root(),
  suite: 'e2e',
  timeout: 3600,
)
