/* The subcommands; catalogue.c has their names, options and help. One that fails leaves its error
 * for main to print. One that ran to its end may set the invocation's status. */
#pragma once

#include "cli/command/invocation.h"

bool command_test(struct invocation *invocation, struct error *err);
bool command_submit(struct invocation *invocation, struct error *err);
bool command_problems(struct invocation *invocation, struct error *err);
bool command_leaderboard(struct invocation *invocation, struct error *err);
bool command_login(struct invocation *invocation, struct error *err);
bool command_logout(struct invocation *invocation, struct error *err);
bool command_whoami(struct invocation *invocation, struct error *err);
bool command_show(struct invocation *invocation, struct error *err);
bool command_start(struct invocation *invocation, struct error *err);
bool command_status(struct invocation *invocation, struct error *err);
bool command_history(struct invocation *invocation, struct error *err);
bool command_completion(struct invocation *invocation, struct error *err);
bool command_manual(struct invocation *invocation, struct error *err);
bool command_grade(struct invocation *invocation, struct error *err);
bool command_bench(struct invocation *invocation, struct error *err);
bool command_export(struct invocation *invocation, struct error *err);
bool command_problem_new(struct invocation *invocation, struct error *err);
bool command_problem_check(struct invocation *invocation, struct error *err);
bool command_problem_push(struct invocation *invocation, struct error *err);
bool command_problem_withdraw(struct invocation *invocation, struct error *err);
bool command_rejudge(struct invocation *invocation, struct error *err);
bool command_rejudge_list(struct invocation *invocation, struct error *err);
bool command_rejudge_show(struct invocation *invocation, struct error *err);
bool command_rejudge_apply(struct invocation *invocation, struct error *err);
bool command_rejudge_discard(struct invocation *invocation, struct error *err);
bool command_serve(struct invocation *invocation, struct error *err);
bool command_worker(struct invocation *invocation, struct error *err);
bool command_backup(struct invocation *invocation, struct error *err);
bool command_restore(struct invocation *invocation, struct error *err);
bool command_user_add(struct invocation *invocation, struct error *err);
bool command_user_token(struct invocation *invocation, struct error *err);
bool command_user_link(struct invocation *invocation, struct error *err);
bool command_user_reset(struct invocation *invocation, struct error *err);
bool command_doctor(struct invocation *invocation, struct error *err);
