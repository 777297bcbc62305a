foreach name : ['activity', 'courses', 'display', 'markdown', 'standings', 'store', 'template']
  test(
    'server-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [cmocka, server]),
    suite: 'unit',
  )
endforeach
