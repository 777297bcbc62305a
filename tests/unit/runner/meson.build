foreach name : [
  'attribution', 'occupancy', 'outline', 'pattern', 'problem', 'referee', 'result', 'streams',
  'timing',
]
  test(
    'runner-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [cmocka, runner]),
    suite: 'unit',
  )
endforeach

mock_monitor = shared_module('mock_monitor', 'mock_monitor.c')
test(
  'runner-card',
  executable('test_card', 'test_card.c', dependencies: [cmocka, runner]),
  args: mock_monitor.full_path(),
  depends: mock_monitor,
  suite: 'unit',
)
