#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/test_clock.h"

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t caught_signal;

static const char CHANNEL_VARIABLE[] = "CLSWEEP_CHANNEL";

static _Noreturn void become_worker(pid_t parent, int channel, const os_launch *launch) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _Exit(EXIT_FAILURE);
    }
    // In a session of its own, the child misses the terminal's Ctrl-C, which drivers would catch,
    // and one signal reaches every compiler and linker that it starts.
    setsid();
    // A scheduler signals every process of a job, in any order. Blocked signals stay so even when a
    // driver sets its own handlers.
    sigset_t stops;
    sigemptyset(&stops);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        sigaddset(&stops, STOP_SIGNALS[i]);
    }
    sigprocmask(SIG_BLOCK, &stops, NULL);
    // Should memory run out after all, the worker is the one to lose.
    FILE *const score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
    for (size_t i = 0; i < launch->environment->count; i++) {
        putenv(launch->environment->items[i]);
    }
    char number[16];
    snprintf(number, sizeof number, "%d", channel);
    setenv(CHANNEL_VARIABLE, number, 1);
    os_share_with_children(channel);
    // This name leads to the running program even after an upgrade has replaced its file.
    execv(launch->path ? launch->path : "/proc/self/exe", launch->arguments);
    die(EXIT_UNAVAILABLE, "cannot start a worker process: %s", strerror(errno));
}

int os_channel_to_parent(void) {
    const char *const number = getenv(CHANNEL_VARIABLE);
    const int channel = number ? (int)strtol(number, NULL, 10) : -1;
    if (number) {
        unsetenv(CHANNEL_VARIABLE);
        fcntl(channel, F_SETFD, FD_CLOEXEC);
        prctl(PR_SET_NAME, program_invocation_short_name);
    }
    return channel;
}

void os_share_with_children(int descriptor) {
    fcntl(descriptor, F_SETFD, 0);
}

bool os_start(os_process *child, const os_launch *launch) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    signal(SIGCHLD, SIG_DFL); // if inherited as ignored, exit statuses would be lost
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t id = fork();
    if (id == 0) {
        become_worker(parent, ends[1], launch);
    }
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return false;
    }
    *child = (os_process){.id = id, .channel = ends[0]};
    return true;
}

// Looks without reaping, so that the process id cannot be reused before the group is killed.
static bool peek_at_end(const os_process *child, siginfo_t *end) {
    end->si_pid = 0;
    return waitid(P_PID, (id_t)child->id, end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           end->si_pid != 0;
}

bool os_has_ended(const os_process *child) {
    siginfo_t end;
    return peek_at_end(child, &end);
}

int64_t os_hung_in_test_ns(const os_process *child) {
    test_clock *const clock = test_clock_open(child->id);
    const int64_t hung_ns = clock ? clock->hung_ns : 0;
    test_clock_close(clock);
    return hung_ns;
}

static bool await_end(const os_process *child, int64_t patience_ns, bool killed, siginfo_t *end) {
    const int64_t start = os_now_ns();
    while (!peek_at_end(child, end)) {
        if (os_now_ns() - start + (killed ? 0 : os_hung_in_test_ns(child)) >= patience_ns) {
            return false;
        }
        poll(NULL, 0, 1);
    }
    return true;
}

// The C library has these names only from glibc 2.32 on, and clusters run older ones.
static void add_signal(text *out, int number) {
    static const char *const NAMES[] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGILL] = "SIGILL",   [SIGFPE] = "SIGFPE",
        [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP", [SIGKILL] = "SIGKILL", [SIGTERM] = "SIGTERM",
        [SIGSYS] = "SIGSYS",   [SIGXCPU] = "SIGXCPU", [SIGINT] = "SIGINT",   [SIGHUP] = "SIGHUP",
    };
    if ((size_t)number < COUNT_OF(NAMES) && NAMES[number]) {
        text_printf(out, "%s (%s)", NAMES[number], strsignal(number));
    } else {
        text_printf(out, "signal %d (%s)", number, strsignal(number));
    }
}

bool os_stop(os_process *child, int64_t patience_ns, text *how) {
    if (child->id == 0) {
        return true;
    }
    close(child->channel);
    siginfo_t end = {0};
    const bool by_itself = await_end(child, patience_ns, false, &end);
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL);
    // A process stuck inside a kernel driver ignores even SIGKILL, and is left behind.
    if (await_end(child, 5 * SECOND, true, &end)) {
        waitpid(child->id, NULL, 0);
    }
    *child = (os_process){0};
    const bool ended_well = by_itself && end.si_code == CLD_EXITED && end.si_status == 0;
    if (!how) {
        return ended_well;
    }
    if (!by_itself) {
        text_add(how, "stopped answering");
    } else if (end.si_code == CLD_EXITED) {
        text_printf(how, "exited with status %d", end.si_status);
    } else {
        text_add(how, "was killed by ");
        add_signal(how, end.si_status);
    }
    return ended_well;
}

bool os_send(int channel, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        const ssize_t sent = send(channel, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

int64_t os_receive(int descriptor, void *bytes, size_t capacity, int64_t patience_ns) {
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    if (poll(&wanted, 1, (int)MIN(MAX(patience_ns, 0) / MILLISECOND + 1, INT_MAX)) <= 0) {
        return -1;
    }
    const ssize_t got = read(descriptor, bytes, capacity);
    return got < 0 && errno != EINTR ? 0 : got;
}

bool os_is_stalled(FILE *stream) {
    return poll(&(struct pollfd){.fd = fileno(stream), .events = POLLOUT}, 1, 0) == 0;
}

static void note_signal(int signal_number) {
    caught_signal = signal_number;
}

void os_catch_signals(void) {
    const struct sigaction once = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        struct sigaction before;
        sigaction(STOP_SIGNALS[i], &once, &before);
        if (STOP_SIGNALS[i] == SIGHUP && before.sa_handler == SIG_IGN) {
            signal(SIGHUP, SIG_IGN); // nohup
        }
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTTIN, SIG_IGN); // in the background, the terminal reads as ended
}

int os_caught_signal(void) {
    return caught_signal;
}

void os_forget_signal(void) {
    caught_signal = 0;
}

_Noreturn void os_die_of_signal(int signal_number) {
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    _Exit(128 + signal_number);
}

bool os_program_folder(text *out) {
    char *const path = realpath("/proc/self/exe", NULL);
    if (!path) {
        return false;
    }
    text_add_bytes(out, path, (size_t)(strrchr(path, '/') - path));
    free(path);
    return true;
}

void os_replace_process(const char *path, char *const *arguments) {
    execv(path, arguments);
}
