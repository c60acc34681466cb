#include "os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/filter.h"

static mode_t new_file_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static const char *volatile open_draft_path;

static void remove_draft_and_die(int signal_number) {
    if (open_draft_path) {
        unlink(open_draft_path);
    }
    raise(signal_number);
}

static void remove_on_fatal_signal(const char *path) {
    static const int FATAL[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    const struct sigaction once = {.sa_handler = remove_draft_and_die,
                                   .sa_flags = (int)SA_RESETHAND};
    open_draft_path = path;
    for (size_t i = 0; i < COUNT_OF(FATAL); i++) {
        struct sigaction before;
        if (sigaction(FATAL[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
            sigaction(FATAL[i], &once, NULL);
        }
    }
}

bool os_draft_open(os_draft *draft, const char *path) {
    *draft = (os_draft){0};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    // /dev/stdout may lead to a regular file, which its opener still expects to be written.
    if (exists && (!S_ISREG(old.st_mode) || strcmp(path, "/dev/stdout") == 0)) {
        draft->stream = fopen(path, "ae");
        return draft->stream != NULL;
    }
    if (exists && access(path, W_OK) != 0) {
        return false;
    }
    // A symbolic link stays, and its target is replaced.
    draft->path = exists ? realpath(path, NULL) : duplicate(path);
    if (!draft->path) {
        return false;
    }
    text name = {0};
    text_printf(&name, "%s.part-XXXXXX", draft->path);
    const int descriptor = mkstemp(name.bytes);
    if (descriptor < 0) {
        text_free(&name);
        os_draft_discard(draft);
        return false;
    }
    remove_on_fatal_signal(name.bytes);
    // Only root can keep the owner, but any member of the group can keep that.
    if (exists && fchown(descriptor, old.st_uid, old.st_gid) != 0) {
        (void)!fchown(descriptor, (uid_t)-1, old.st_gid);
    }
    fchmod(descriptor, exists ? old.st_mode & 0777 : new_file_mode());
    draft->draft_path = name.bytes;
    draft->stream = fdopen(descriptor, "w+");
    return draft->stream != NULL;
}

void os_draft_discard(os_draft *draft) {
    const int cause = errno;
    if (draft->stream) {
        fclose(draft->stream);
    }
    if (draft->draft_path) {
        unlink(draft->draft_path);
    }
    open_draft_path = NULL;
    free(draft->path);
    free(draft->draft_path);
    *draft = (os_draft){0};
    errno = cause;
}

bool os_draft_commit(os_draft *draft) {
    // Without the fsync, a power cut could keep the new name and lose the contents.
    const bool sound = fflush(draft->stream) == 0 && !ferror(draft->stream) &&
                       (!draft->path || fsync(fileno(draft->stream)) == 0);
    const bool closed = fclose(draft->stream) == 0;
    draft->stream = NULL;
    const bool done =
        sound && closed && (!draft->path || rename(draft->draft_path, draft->path) == 0);
    if (done) {
        open_draft_path = NULL;
        free(draft->draft_path);
        draft->draft_path = NULL;
    }
    os_draft_discard(draft);
    return done;
}

bool os_draft_commit_over(os_draft *draft, os_held_file *old) {
    const bool done = os_draft_commit(draft);
    os_let_go(old);
    return done;
}

bool os_make_folders(const char *path) {
    char *const parent = duplicate(path);
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777); // a failure that matters shows in the last step
        *slash = '/';
    }
    free(parent);
    struct stat status;
    return mkdir(path, 0777) == 0 ||
           (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

bool os_same_path(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool os_list_folder(const char *path, string_list *names) {
    DIR *const folder = opendir(path);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        string_list_add(names, entry->d_name);
    }
    return folder && closedir(folder) == 0;
}

// Starts a child that cannot outlive this process. Its pipe stays empty unless exec fails.
static pid_t start_on_files(const char *const *arguments, const int files[3]) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return -1;
    }
    signal(SIGCHLD, SIG_DFL); // if inherited as ignored, the exit status would be lost
    const pid_t parent = getpid();
    const pid_t id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int i = 0; i < 3; i++) {
            dup2(files[i], i);
        }
        if (getppid() == parent) {
            execvp(arguments[0], (char *const *)arguments);
        }
        _Exit(write(ends[1], &errno, sizeof errno) < 0);
    }
    int error = id < 0 ? errno : 0;
    close(ends[1]);
    if (id > 0 && read(ends[0], &error, sizeof error) > 0) {
        waitpid(id, NULL, 0);
    }
    close(ends[0]);
    errno = error;
    return error == 0 ? id : -1;
}

int run_on_files(const char *const *arguments, const int files[3], int64_t patience_ns) {
    const pid_t id = start_on_files(arguments, files);
    if (id < 0) {
        return OS_NOT_STARTED;
    }
    int status = 0;
    const int64_t start = os_now_ns();
    pid_t ended = 0;
    while ((ended = waitpid(id, &status, patience_ns == INT64_MAX ? 0 : WNOHANG)) == 0) {
        if (os_now_ns() - start > patience_ns) {
            kill(id, SIGKILL); // one that is stuck in a driver ignores it, so do not wait
            return OS_TOO_SLOW;
        }
        poll(NULL, 0, 2);
    }
    if (ended < 0) {
        return OS_NOT_STARTED;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
