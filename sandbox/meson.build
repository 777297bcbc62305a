sandbox = declare_dependency(
  link_with: static_library(
    'sandbox',
    files(
      'bubblewrap.c',
      'capture.c',
      'cgroup.c',
      'detect.c',
      'filter.c',
      'landlock.c',
      'sandbox.c',
      'reaper.c',
      'file_view.c',
    ),
    dependencies: [base, glib, seccomp],
  ),
  dependencies: [base, seccomp],
)
