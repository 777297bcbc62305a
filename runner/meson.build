runner_common = files('executor/occupancy.c', 'executor/region.c', 'fault.c', 'verdict.c')

    subdir('model') subdir('emulator')

#Compiled by the judge itself, with the toolkit that it finds at run time.
        guest_sources = files('guest/channel.c', 'guest/device.c', 'guest/driver.c',
                              'guest/failure.c', 'guest/kernels.c', 'guest/memory.c',
                              'guest/order.c', 'guest/pinned.c', 'guest/site.c', 'guest/streams.c',
                              'guest/transfers.c', )

            support_files = custom_target(
                input
                : guest_sources +
                      files('compile/build.sh', 'compile/prelude.sh', 'executor/kernel.h',
                            'gpu/signals.h', 'gpu/timing_kernels.cu', 'guest/protocol.h',
                            'guest/runtime.h', 'host_site.h', 'referee/element_type.h',
                            'referee/fill_kind.h', 'referee/kernels.cu', 'referee/tasks.h', ),
                  output
                : 'support_files.c', command
                : [ embed, '@OUTPUT@', 'support_files', meson.project_source_root(), '@INPUT@' ], )

                doctor_files = custom_target(input
                                             : files('doctor/kernel.cu', 'doctor/problem.yaml'),
                                               output
                                             : 'doctor_files.c', command
                                             :
                                             [
                                                 embed, '@OUTPUT@', 'doctor_files',
                                                 meson.current_source_dir() / 'doctor', '@INPUT@'
                                             ], )

                    runner_sources = files(
                        'audit/attempts.c', 'audit/audit.c', 'audit/emulated.c',
                        'audit/forgeries.c', 'audit/samples.c', 'audit/sizes.c', 'compile/cache.c',
                        'compile/causes.c', 'compile/compile.c', 'compile/disassembler.c',
                        'compile/entry.c', 'compile/listing.c', 'compile/messages.c',
                        'compile/outline.c', 'compile/passes.c', 'compile/sass.c',
                        'compile/support.c', 'compile/toolkit.c', 'device.c', 'doctor.c',
                        'executor/backlog.c', 'executor/channel.c', 'executor/commands.c',
                        'executor/emulated.c', 'executor/emulated_facts.c', 'executor/heap.c',
                        'executor/host_race.c', 'executor/launch_check.c', 'executor/main.c',
                        'executor/recording.c', 'executor/stream_order.c', 'gpu/backend.c',
                        'gpu/driver.c', 'gpu/launch.c', 'gpu/limits.c', 'gpu/monitor.c',
                        'gpu/replay.c', 'gpu/status.c', 'gpu/stopwatch.c', 'gpu/streams.c',
                        'gpu/surveyor.c', 'gpu/turn.c', 'grader.c', 'grading/arguments.c',
                        'grading/attribution.c', 'grading/blame.c', 'grading/confinement.c',
                        'grading/crew.c', 'grading/diagnostics.c', 'grading/forecast.c',
                        'grading/guest_exit.c', 'grading/host_lines.c', 'grading/instance.c',
                        'grading/larger.c', 'grading/launch_rows.c', 'grading/match.c',
                        'grading/reference.c', 'grading/result.c', 'grading/rounds.c',
                        'grading/second_opinion.c', 'grading/sibling.c', 'grading/stand_in.c',
                        'grading/survey_round.c', 'grading/timing.c', 'grading/variations.c',
                        'internal.c', 'job.c', 'problem/between.c', 'problem/cases.c',
                        'problem/describe.c', 'problem/element.c', 'problem/expression.c',
                        'problem/guess.c', 'problem/library.c', 'problem/problem.c',
                        'problem/requirements.c', 'problem/resize.c', 'problem/routines.c',
                        'problem/signature.c', 'problem/spec.c', 'problem/trial.c',
                        'problem/version.c', 'referee/check.c', 'referee/cpu_engine.c',
                        'referee/deal.c', 'referee/forge.c', 'referee/gpu_engine.c',
                        'referee/layout.c', 'referee/map.c', 'referee/mismatch.c',
                        'referee/pattern.c', 'referee/pattern_words.c', 'referee/process.c',
                        'referee/referee.c', 'source.c', 'worker.c', 'worker_process.c', )

                        runner_dependencies = [ base, sandbox, emulator, dl, sodium ] runner =
                            declare_dependency(link_with
                                               : static_library('runner',
                                                                runner_common + runner_sources +
                                                                    [ support_files, doctor_files ],
                                                                dependencies
                                                                : runner_dependencies, ),
                                                 dependencies
                                               : runner_dependencies, )
