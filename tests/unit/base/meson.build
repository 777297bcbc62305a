test('base', executable('test_base', 'test_base.c', dependencies: [cmocka, base]), suite: 'unit')
test('yaml', executable('test_yaml', 'test_yaml.c', dependencies: [cmocka, base]), suite: 'unit')
