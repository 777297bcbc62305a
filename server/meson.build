server = declare_dependency(
  link_with: static_library('server', files('display.c'), dependencies: [base, runner]),
  dependencies: [base, runner],
)
