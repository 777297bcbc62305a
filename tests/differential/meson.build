differential = declare_dependency(
  link_with: static_library(
    'differential',
    files('agreement.c', 'answers.c', 'operands.c', 'question.c', 'variants.c'),
    c_args: '-ffp-contract=off',
    dependencies: base,
  ),
  dependencies: base,
)

test(
  'differential',
  executable('check-answers', 'check.c', dependencies: [differential, emulator_rig]),
  args: [meson.current_source_dir(), files('answers.txt')],
  suite: 'unit',
  timeout: 180,
)

test(
  'differential-rules',
  executable('test-rules', 'test_rules.c', dependencies: [cmocka, differential]),
  suite: 'unit',
)

recorder = executable(
  'record-answers',
  files('../../runner/gpu/driver.c', 'card.c', 'record.c'),
  dependencies: [differential, dl],
)

run_target(
  'record-answers',
  command: [recorder, 'gpu', meson.current_source_dir(), meson.current_build_dir() / 'full.txt'],
)
