foreach name : ['problem', 'referee']
  test(
    'runner-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [cmocka, runner]),
    suite: 'unit',
  )
endforeach
