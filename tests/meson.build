cmocka = dependency('cmocka', required: false, disabler: true)

subdir('unit/emulator')
subdir('unit/server')
