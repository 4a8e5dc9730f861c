#include "platform/process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/problem.h"

extern char **environ; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): POSIX's own.

enum {
    NOT_FOUND = 127 /* The status of env. */
};

/* The child inherits blocked interruptions, so it finishes its work and the program then stops tidily. */
static bool spawn(const char *program, int input, int result, pid_t *child) {
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool started = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) == 0 &&
                   posix_spawn_file_actions_adddup2(&actions, result, STDOUT_FILENO) == 0 &&
                   posix_spawnp(child, "env", &actions, NULL,
                                (char *const[]){"env", "LC_ALL=C.UTF-8", (char *)program, NULL}, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

int process_run(const char *program, FILE *input, FILE *result) {
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        return -1;
    pid_t child = 0;
    bool started = spawn(program, fileno(input), ends[1], &child);
    close(ends[1]);
    char buffer[4096];
    for (ssize_t size = 0; started && (size = read(ends[0], buffer, sizeof buffer)) > 0;)
        fwrite(buffer, 1, (size_t)size, result);
    close(ends[0]);
    if (!started || waitpid(child, &status, 0) != child || (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND))
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL + WTERMSIG(status);
}

bool process_reader_has_left(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
}

bool process_has_terminal(void) {
    return isatty(STDERR_FILENO);
}
