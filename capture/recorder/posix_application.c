#include "recorder/application.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/os.h"

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127, KILLED = 128 };

// Each conversation has a thread, and they take turns at the journal.
static struct {
    journal *journal;
    int socket, scoreboard;
    pthread_mutex_t turn;
} server = {.turn = PTHREAD_MUTEX_INITIALIZER};

void application_find_library(text *path) {
    os_program_folder(path);
    text_add(path, "/" CLSWEEP_LIBRARY_FROM_PROGRAMS);
    if (access(path->bytes, R_OK) != 0) {
        die(EXIT_UNAVAILABLE, "cannot read %s: %s. It is part of clsweep, and must move with it.",
            path->bytes, strerror(errno));
    }
    if (strchr(path->bytes, ':')) {
        die(EXIT_UNAVAILABLE, "OpenCL cannot load %s, since its path has a colon", path->bytes);
    }
}

static bool receive_all(int from, void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        const ssize_t got = TEMP_FAILURE_RETRY(recv(from, (char *)bytes + done, length - done, 0));
        if (got <= 0) {
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

static bool send_reply(int to, char goes_on, bool with_scoreboard) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){.iov_base = &goes_on, .iov_len = 1},
                             .msg_iovlen = 1};
    if (with_scoreboard) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr *const header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(sizeof(int));
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(header), &server.scoreboard, sizeof(int));
    }
    return sendmsg(to, &message, MSG_NOSIGNAL) == 1;
}

static void *converse(void *context) {
    const int peer = *(int *)context;
    free(context);
    dialogue *const d = allocate(1, sizeof *d);
    part_head head;
    for (reply said = REPLY_NONE; said != REPLY_STOP && receive_all(peer, &head, sizeof head);) {
        char *const bytes = calloc(head.bytes + 1, 1);
        if (!bytes || !receive_all(peer, bytes, head.bytes)) {
            free(bytes);
            break;
        }
        pthread_mutex_lock(&server.turn);
        said = journal_hear(server.journal, d, (part_kind)head.kind, bytes, head.bytes);
        pthread_mutex_unlock(&server.turn);
        if (said != REPLY_NONE) {
            send_reply(peer, (char)(said == REPLY_GO_ON), head.kind == PART_HELLO);
        }
    }
    dialogue_free(d);
    free(d);
    close(peer);
    return NULL;
}

static bool start_thread(void *(*run)(void *), void *context) {
    pthread_t thread;
    errno = pthread_create(&thread, NULL, run, context);
    return errno == 0 && pthread_detach(thread) == 0;
}

// Should this fail, the closed socket tells the library to go on alone.
static void *listen_for_ever(void *unused) {
    for (int peer = 0; (peer = accept4(server.socket, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        struct ucred who;
        int *const context = allocate(1, sizeof *context);
        *context = peer;
        if (getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &who, &(socklen_t){sizeof who}) != 0 ||
            who.uid != geteuid() || !start_thread(converse, context)) {
            close(peer);
            free(context);
        }
    }
    close(server.socket);
    return unused;
}

static bool open_server(journal *j, const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    server.journal = j;
    server.scoreboard = memfd_create("clsweep-record", MFD_CLOEXEC);
    if (server.scoreboard < 0 || ftruncate(server.scoreboard, sizeof *j->board) != 0) {
        return false;
    }
    j->board =
        mmap(NULL, sizeof *j->board, PROT_READ | PROT_WRITE, MAP_SHARED, server.scoreboard, 0);
    if (j->board == MAP_FAILED) {
        return false;
    }
    j->board->keeps_contents = j->archive.folder != NULL;
    j->board->skipped_launches = j->skipped_launches;
    server.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return bind(server.socket, (struct sockaddr *)&address, sizeof address) == 0 &&
           listen(server.socket, SOMAXCONN) == 0;
}

// The last layer is the nearest to the application, so the user's own stay between it and the
// driver.
static const char *append_to_variable(const char *name, const char *library) {
    const char *const before = getenv(name);
    text value = {0};
    text_add(&value, before ? before : "");
    text_join(&value, ":", library);
    setenv(name, value.bytes, 1);
    return value.bytes;
}

static _Noreturn void become_application(char *const *command, const char *library,
                                         const char *socket_name, int failure_pipe) {
    setenv(SOCKET_VARIABLE, socket_name, 1);
    append_to_variable("OPENCL_LAYERS", library);
    setenv(DRIVERS_VARIABLE, append_to_variable("OCL_ICD_FILENAMES", library), 1);
    if (server.journal->archive.folder) {
        // With their caches, these would load binaries, which run on no other device.
        setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 0);
        setenv("PYOPENCL_NO_CACHE", "1", 0);
    }
    execvp(command[0], command);
    const int cause = errno;
    (void)!write(failure_pipe, &cause, sizeof cause);
    _Exit(NOT_FOUND);
}

// A terminal sends its signals to the application too. Those from a process are passed on.
static ending await_end(pid_t child, const sigset_t *watched) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sent;
        if (sigwaitinfo(watched, &sent) > 0 && sent.si_signo != SIGCHLD &&
            (sent.si_code == SI_USER || sent.si_signo == SIGHUP) && sent.si_pid != child) {
            kill(child, sent.si_signo);
        }
    }
    return WIFEXITED(status)
               ? (ending){.status = WEXITSTATUS(status)}
               : (ending){.status = KILLED + WTERMSIG(status), .signal_number = WTERMSIG(status)};
}

ending application_run(char *const *command, const char *library, journal *j) {
    static const int WATCHED[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM,
                                  SIGHUP,  SIGUSR1, SIGUSR2, SIGXFSZ};
    sigset_t watched;
    sigset_t before;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(WATCHED); i++) {
        sigaddset(&watched, WATCHED[i]);
    }
    // They stay blocked, so that a second Ctrl-C does not cost the rows.
    sigprocmask(SIG_BLOCK, &watched, &before);
    signal(SIGCHLD, SIG_DFL); // if inherited as ignored, the exit status would be lost
    char name[64];
    snprintf(name, sizeof name, "clsweep-%016" PRIx64, os_random());
    int ends[2];
    const pid_t child = open_server(j, name) && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        die(EXIT_UNAVAILABLE, "cannot start recording: %s", strerror(errno));
    }
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        become_application(command, library, name, ends[1]);
    }
    close(ends[1]);
    int cause = 0;
    if (read(ends[0], &cause, sizeof cause) > 0) {
        complain("cannot run %s: %s", command[0], strerror(cause));
        _Exit(cause == ENOENT ? NOT_FOUND : NOT_EXECUTABLE);
    }
    close(ends[0]);
    if (!start_thread(listen_for_ever, NULL)) {
        complain("cannot record: %s", strerror(errno));
        close(server.socket);
    }
    const ending end = await_end(child, &watched);
    // For good: a process that the application leaves behind is no longer heard.
    pthread_mutex_lock(&server.turn);
    return end;
}

int application_pass_on(ending end) {
    if (end.signal_number == SIGINT) {
        sigset_t interrupt;
        sigemptyset(&interrupt);
        sigaddset(&interrupt, SIGINT);
        sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
        os_die_of_signal(SIGINT);
    }
    return end.status;
}
