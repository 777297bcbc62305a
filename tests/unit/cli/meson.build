test(
  'cli-bench',
  executable('test_bench', 'test_bench.c', dependencies: [cmocka, cli]),
  suite: 'unit',
)
