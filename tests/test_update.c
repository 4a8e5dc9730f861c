/* check --update leaves the old folder whole or the new one whole, whatever stops it. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "results/baseline.h"
#include "results/result_json.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define USERS_FILES                                                                                                    \
    "mkdir -p notes/deep; echo 1 >notes/deep/why; echo 2 >.keep; echo 3 >worst-1-marked.png; ln -s notes link"

/* old/ is a baseline, new/ a run of other methods that has no charts, and updated/ what the update must make. */
static int set_up(void **state) {
    int status = sandbox_enter(state);
    write_small_scene("s.json", "", "");
    shell_ok("lodbench --scene s.json --methods dlod,full --out old" BRIEF "&& lodbench --scene s.json --methods "
             "collapse --out new" BRIEF "&& rm new/fps.* new/frametime.* new/percentiles.* && cp -r new updated && "
             "for d in old updated; do (cd $d; " USERS_FILES "); done");
    return status;
}

typedef void hindrance(long value);

/* Starts updating a fresh copy of old/ in base/, in a child that ends with the update's status. */
static pid_t start_update(hindrance *hinder, long value) {
    shell_ok("rm -rf base; cp -a old base");
    pid_t child = fork();
    if (child == 0) {
        baseline b;
        problem p = {0};
        summary result;
        if (!result_load("new/result.json", &result, &p) || !baseline_load("base", &(output_set){0}, &b, &p))
            _exit(EXIT_FAILURE);
        hinder(value);
        _exit(baseline_update(&b, "new", &result, NULL, &p) ? 0 : p.status);
    }
    return child;
}

static int finish_update(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Fails unless it is exactly one or the other. */
static bool is_updated(void) {
    return *shell_ok("if diff -r --no-dereference base updated >/dev/null; then echo yes; else diff -r "
                     "--no-dereference base old; fi")
                .out;
}

static void await_tracer(long unused) {
    (void)unused;
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
        _exit(EXIT_FAILURE);
    raise(SIGSTOP);
}

/* Returns false if the update ended before that system call. */
static bool kill_after(unsigned calls) {
    pid_t child = start_update(await_tracer, 0);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFSTOPPED(status))
        skip();                                                                  /* This system allows no tracing. */
    for (unsigned stops = 0; stops < 2 * calls && WIFSTOPPED(status); stops++) { /* On entry, and on return. */
        assert_int_equal(ptrace(PTRACE_SYSCALL, child, NULL, NULL), 0);
        assert_int_equal(waitpid(child, &status, 0), child);
    }
    if (!WIFSTOPPED(status))
        return false;
    kill(child, SIGKILL);
    finish_update(child);
    return true;
}

TEST(a_kill_after_any_system_call_leaves_one_whole_folder) {
    unsigned outcomes[2] = {0};
    for (unsigned calls = 0; kill_after(calls); calls++) {
        outcomes[is_updated()]++;
        shell_ok("rm -rf .base.lodbench-update");
    }
    assert_true(is_updated());
    assert_true(outcomes[false] > 20 && outcomes[true] > 20);
    assert_true(kill_after(outcomes[false] + 2) && path_exists(".base.lodbench-update"));
    shell_ok("lodbench check base --update && test ! -e .base.lodbench-update && test -e base/notes/deep/why");
}

static void limit_file_size(long bytes) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)bytes, (rlim_t)bytes});
}

static void fail_call(long number, unsigned error) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (unsigned)number, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(steps), steps}) != 0)
        _exit(EXIT_FAILURE);
}

static void fill_disk(long call) {
    fail_call(call, ENOSPC);
}

static void forbid_exchange(long error) {
    fail_call(SYS_renameat2, (unsigned)error);
}

TEST(a_full_disk_leaves_the_old_folder) {
    static const struct {
        hindrance *hinder;
        long value;
    } faults[] = {{limit_file_size, 0},   {limit_file_size, 1000},    {fill_disk, SYS_linkat},
                  {fill_disk, SYS_fsync}, {fill_disk, SYS_renameat2}, {forbid_exchange, EINVAL}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_int_equal(finish_update(start_update(faults[i].hinder, faults[i].value)), STATUS_MACHINE);
        assert_false(is_updated() || path_exists(".base.lodbench-update"));
    }
}

TEST(without_gnuplot_the_old_charts_go) {
    shell_ok("rm -rf base; cp -a old base; mkdir bin; ln -s \"$(command -v lodbench)\" \"$(command -v env)\" bin; "
             "PATH=$PWD/bin lodbench check base --update --out bare && test ! -e bare/fps.png && "
             "(cd bare; " USERS_FILES ") && diff -r --no-dereference base bare");
}

TEST(the_folder_stays_the_same_folder) {
    shell_ok(
        "rm -rf base; cp -a old base; chmod 750 base; before=$(stat -c '%%i %%a' base base/notes); cd base && "
        "lodbench check . --scene ../s.json --update --markdown sum.md && cmp result.json results/*/result.json && "
        "test -s sum.md && cd .. && test \"$before\" = \"$(stat -c '%%i %%a' base base/notes)\"");
    shell_ok("rm -rf base; cp -a old base; ln -s base/result.json short.json; lodbench check short.json --update --out "
             "linked && cmp base/frames.csv linked/frames.csv && cmp short.json linked/result.json");
}

TEST(a_baseline_cannot_have_other_files_deleted) {
    shell_ok("rm -rf base; cp -a old base; sed -i 's/worst-1-dlod.png/.keep/' base/result.json; "
             "lodbench check base --update && test -e base/.keep");
}

TEST(a_folder_with_charts_and_no_samples_is_updated_whole) {
    shell_ok("rm -rf base; cp -a old base; rm base/frames.csv base/worst-*-dlod.png base/worst-*-[fr]*.png; "
             "lodbench check base --update --out charted && cmp base/fps.svg charted/fps.svg");
}

TEST(a_folder_whose_result_is_a_link_is_not_updated) {
    shell_ok("rm -rf base; cp -a old base; mv base/result.json real.json; ln -s ../real.json base/result.json");
    shell_refused("link", "lodbench check base --update");
    shell_ok("cmp real.json old/result.json && cmp base/frames.csv old/frames.csv");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_after_any_system_call_leaves_one_whole_folder),
        cmocka_unit_test(a_full_disk_leaves_the_old_folder),
        cmocka_unit_test(without_gnuplot_the_old_charts_go),
        cmocka_unit_test(the_folder_stays_the_same_folder),
        cmocka_unit_test(a_baseline_cannot_have_other_files_deleted),
        cmocka_unit_test(a_folder_with_charts_and_no_samples_is_updated_whole),
        cmocka_unit_test(a_folder_whose_result_is_a_link_is_not_updated),
    };
    return cmocka_run_group_tests(tests, set_up, sandbox_leave);
}
