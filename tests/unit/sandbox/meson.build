# Static and unsanitized, like a guest.
probe = executable('probe', 'probe.c', link_args: '-static', override_options: 'b_sanitize=none',
                   c_args: '-fno-sanitize=all')
test_sandbox = executable('test_sandbox', 'test_sandbox.c', dependencies: [cmocka, sandbox])

foreach method : ['bubblewrap', 'landlock']
  test(
    'sandbox-' + method,
    test_sandbox,
    args: probe,
    env: {'JUDGE_SANDBOX': method},
    suite: 'unit',
  )
endforeach
