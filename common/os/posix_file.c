#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *os_take_stdout(void) {
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0) {
        return NULL;
    }
    // A result file would take the number of a closed stream, and with it that stream's traffic.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            return NULL;
        }
    }
    FILE *const results = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return results;
}

int os_mute_errors(void) {
    const int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    const int nowhere = kept < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return kept;
}

void os_unmute_errors(int kept) {
    if (kept >= 0) {
        dup2(kept, STDERR_FILENO);
        close(kept);
    }
}

int os_terminal_columns(FILE *stream) {
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0) {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : 80;
}

int os_open_for_reading(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC);
}

size_t os_folder_length(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

void os_add_to_file_name(text *out, const char *part) {
    for (; *part; part++) {
        text_add_bytes(out, *part == '/' ? "_" : part, 1);
    }
}

bool os_is_absolute(const char *path) {
    return path[0] == '/';
}

void os_plain_name(const char *path, text *out) {
    text_printf(out, "/proc/%d/fd/%d", getpid(), open(path, O_PATH | O_CLOEXEC));
}

int64_t os_file_bytes(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

int64_t os_stream_bytes(FILE *stream) {
    return os_file_bytes(fileno(stream));
}

bool os_append(int descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)MAX(written, 0);
    }
    return true;
}

void os_cut_back(int descriptor, int64_t bytes) {
    const int cause = errno;
    (void)!ftruncate(descriptor, bytes);
    errno = cause;
}

FILE *os_read_from_start(int descriptor) {
    return lseek(descriptor, 0, SEEK_SET) == 0 ? fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 3), "r")
                                               : NULL;
}

// One call moves under 2 GiB, and may move less than it was asked to.
static bool move_at(int descriptor, char *into, const char *from, size_t length, int64_t offset) {
    for (size_t done = 0; done < length;) {
        const off_t at = offset + (off_t)done;
        const ssize_t moved = from ? pwrite(descriptor, from + done, length - done, at)
                                   : pread(descriptor, into + done, length - done, at);
        if (moved <= 0) {
            return false;
        }
        done += (size_t)moved;
    }
    return true;
}

bool os_read_at(int descriptor, void *bytes, size_t length, int64_t offset) {
    return move_at(descriptor, bytes, NULL, length, offset);
}

bool os_write_at(int descriptor, const void *bytes, size_t length, int64_t offset) {
    return move_at(descriptor, NULL, bytes, length, offset);
}

const char *os_temporary_folder(void) {
    const char *const folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

// Not $TMPDIR, which schedulers make private to each job.
const char *os_shared_folder(void) {
    return "/tmp";
}

int os_scratch_file(void) {
    text name = {0};
    text_printf(&name, "%s/clsweep-XXXXXX", os_temporary_folder());
    const int created = mkostemp(name.bytes, O_CLOEXEC);
    int descriptor = -1;
    if (created >= 0) {
        unlink(name.bytes);
        descriptor = fcntl(created, F_DUPFD_CLOEXEC, 3); // never that of a closed standard stream
        close(created);
    }
    text_free(&name);
    return descriptor;
}

FILE *os_scratch_stream(void) {
    const int descriptor = os_scratch_file();
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+");
}

void os_close(int descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
    }
}

int os_open_lock(const char *path) {
    // In a sticky folder O_CREAT is refused on another user's file, so create it separately.
    const int created = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (created >= 0) {
        fchmod(created, 0666);
        return created;
    }
    return errno == EEXIST ? open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
}

bool os_lock(int descriptor, bool wait) {
    return flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

static bool is_file_at(int descriptor, const char *path) {
    struct stat opened;
    struct stat named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool os_is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool os_hold(os_held_file *file, const char *path) {
    *file = (os_held_file){-1, -1};
    if (os_is_stream(path)) {
        file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return file->descriptor >= 0;
    }
    do {
        os_close(file->descriptor);
        file->descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
        // A file system without locks still gets each row in a single appending write.
        while (file->descriptor >= 0 && !os_lock(file->descriptor, true) && errno == EINTR) {
        }
    } while (file->descriptor >= 0 && !is_file_at(file->descriptor, path));
    return file->descriptor >= 0;
}

void os_let_go(os_held_file *file) {
    const int cause = errno;
    os_close(file->descriptor);
    file->descriptor = -1;
    errno = cause;
}
