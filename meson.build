project(
  'judge',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DJUDGE_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wno-missing-field-initializers',
    '-Wno-format-truncation',
    '-fstack-protector-strong',
  ),
  language: 'c',
)

root = include_directories('.')
embed = find_program('tools/embed.py')

cjson = dependency('libcjson')
csv = cc.find_library('csv', has_headers: 'csv.h')
curl = dependency('libcurl')
dl = dependency('dl')
glib = dependency('glib-2.0', version: '>=2.68')
icu = dependency('icu-i18n')
maths = cc.find_library('m')
microhttpd = dependency('libmicrohttpd')
nats = dependency('libnats')
seccomp = dependency('libseccomp')
sodium = dependency('libsodium')
sqlite = dependency('sqlite3', version: '>=3.37')
threads = dependency('threads')
yaml = dependency('yaml-0.1')
zip = dependency('libzip')

# Dependencies point one way: each folder uses only those above it.
subdir('base')
subdir('sandbox')
subdir('runner')
subdir('web')
subdir('server')
subdir('cli')

judge = executable(
  'judge',
  cli_sources,
  dependencies: cli_dependencies,
  install: true,
  install_rpath: '$ORIGIN/../lib/judge',
)

# For the tarball. ICU's shared libraries would bring along libstdc++, which needs a newer glibc than
# anything else that the judge uses.
executable(
  'judge-portable',
  cli_sources,
  dependencies: cli_dependencies,
  link_args: ['-l:libicui18n.a', '-l:libicuuc.a', '-l:libicudata.a', '-l:libstdc++.a'],
  build_rpath: '$ORIGIN/../lib/judge',
  build_by_default: false,
)

# The binary writes its own man page, from the tables that its help comes from.
if meson.can_run_host_binaries()
  custom_target(
    output: 'judge.1',
    command: [judge, 'manual'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
install_data(
  'cli/help/judge.bash',
  rename: 'judge',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_data(
  'cli/help/judge.zsh',
  rename: '_judge',
  install_dir: get_option('datadir') / 'zsh/site-functions',
)

# Read at run time; base/paths.c finds them beside the installed binary.
foreach folder : ['problems', 'reference', 'examples']
  install_subdir(folder, install_dir: 'share/judge')
endforeach

subdir('tests')
