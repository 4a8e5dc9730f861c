#include "platform/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/list.h"
#include "base/text.h"
#include "platform/clock.h"

enum {
    REFUSED = 42, /* The child's exit status when what it wrote is a message. Sanitizers use 1. */
    WATCH_MS = 10,
    WAIT_FACTOR = 10,
    CHUNK_BYTES = 1 << 16
};

typedef enum ending {
    ENDED,
    TOO_SLOW,
    TOO_LARGE,
    NO_MEMORY
} ending;

typedef struct footprint {
    double mapped, resident; /* Bytes; 0 where the system does not say. */
} footprint;

static footprint measure(pid_t process) {
    char text[128];
    snprintf(text, sizeof text, "/proc/%ld/statm", (long)process);
    FILE *file = fopen(text, "r");
    footprint f = {0};
    if (file && fgets(text, sizeof text, file)) {
        char *rest;
        f.mapped = (double)strtoull(text, &rest, 10) * (double)sysconf(_SC_PAGESIZE);
        f.resident = (double)strtoull(rest, NULL, 10) * (double)sysconf(_SC_PAGESIZE);
    }
    if (file)
        fclose(file);
    return f;
}

static void limit(int resource, double soft, double hard) {
    setrlimit(resource, &(struct rlimit){(rlim_t)soft, (rlim_t)hard});
}

static void confine(const subprocess_job *job, pid_t parent) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    /* Interruptions stay blocked, for the parent to deal with. These must end the child, whoever was handling them. */
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS, SIGPIPE, SIGALRM, SIGXCPU};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        signal(fatal[i], SIG_DFL);
        sigaddset(&set, fatal[i]);
    }
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    double seconds = ceil(job->cpu_seconds);
    alarm((unsigned)(WAIT_FACTOR * seconds));
    limit(RLIMIT_CORE, 0, 0);
    limit(RLIMIT_CPU, seconds, seconds + 1);
    /* Twice the limit, since not all that is mapped is used. Under a sanitizer, which maps terabytes, there is only the
     * parent's watch on resident memory. */
    double mapped = measure(getpid()).mapped;
    if (mapped > 0 && mapped < 1e12)
        limit(RLIMIT_AS, mapped + 2 * job->memory_bytes, mapped + 2 * job->memory_bytes);
}

static _Noreturn void be_child(const subprocess_job *job, pid_t parent, int pipe_end) {
    confine(job, parent);
    FILE *answer = fdopen(fcntl(pipe_end, F_DUPFD, STDERR_FILENO + 1), "wb");
    int nowhere = open("/dev/null", O_WRONLY);
    if (!answer || nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        _exit(EXIT_FAILURE);
    limit(RLIMIT_NOFILE, 0, 0); /* It is handed its bytes, and cannot open a file that they name. */
    problem p = {0};
    bool ok = job->run(job->context, answer, &p);
    if (!ok)
        fputs(p.message, answer);
    _exit(fflush(answer) != 0 || ferror(answer) ? EXIT_FAILURE : ok ? EXIT_SUCCESS : REFUSED);
}

static ending collect(const subprocess_job *job, pid_t child, int pipe_end, file_data *answer) {
    LIST(char) bytes = {0};
    double max_resident = measure(getpid()).resident + job->memory_bytes;
    int64_t start = clock_ns(), watched = start;
    ending end = ENDED;
    for (ssize_t size = -1; size != 0 && end == ENDED;) {
        if (!LIST_RESERVE(bytes, CHUNK_BYTES + 1)) {
            end = NO_MEMORY;
            break;
        }
        if (poll(&(struct pollfd){.fd = pipe_end, .events = POLLIN}, 1, WATCH_MS) > 0) {
            size = read(pipe_end, bytes.items + bytes.count, CHUNK_BYTES);
            bytes.count += size > 0 ? (size_t)size : 0;
        }
        bytes.items[bytes.count] = '\0';
        if (clock_seconds_since(watched) * 1000 < WATCH_MS)
            continue;
        watched = clock_ns();
        if ((double)bytes.count > job->memory_bytes || measure(child).resident > max_resident)
            end = TOO_LARGE;
        else if (clock_seconds_since(start) > WAIT_FACTOR * ceil(job->cpu_seconds))
            end = TOO_SLOW;
    }
    *answer = (file_data){bytes.items, bytes.count};
    return end;
}

static bool explain_ending(const subprocess_job *job, ending end, int status, const file_data *answer, problem *p) {
    if (end == NO_MEMORY)
        return FAIL_MEMORY(p);
    if (end == TOO_LARGE)
        return FAIL(p, STATUS_BAD_INPUT, "%s needed more than %s of memory for it", job->name,
                    text_bytes(job->memory_bytes).text);
    if (end == TOO_SLOW || (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM)))
        return FAIL(p, STATUS_BAD_INPUT, "%s did not finish it in %.0f s", job->name, ceil(job->cpu_seconds));
    if (WIFEXITED(status) && WEXITSTATUS(status) == REFUSED)
        return FAIL(p, STATUS_BAD_INPUT, "%.500s", answer->bytes);
    return (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) ||
           FAIL(p, STATUS_BAD_INPUT, "%s crashed on it", job->name);
}

bool subprocess_run(const subprocess_job *job, file_data *answer, problem *p) {
    *answer = (file_data){0};
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        return FAIL(p, STATUS_MACHINE, "cannot make a pipe for %s", job->name);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        be_child(job, parent, ends[1]);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return FAIL(p, STATUS_MACHINE, "cannot start a process for %s", job->name);
    }
    ending end = collect(job, child, ends[0], answer);
    if (end != ENDED)
        kill(child, SIGKILL);
    close(ends[0]);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (explain_ending(job, end, status, answer, p))
        return true;
    free(answer->bytes);
    *answer = (file_data){0};
    return false;
}
