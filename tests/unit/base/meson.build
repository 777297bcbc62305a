test('base', executable('test_base', 'test_base.c', dependencies: [cmocka, base]), suite: 'unit')
