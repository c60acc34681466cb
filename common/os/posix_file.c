#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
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

void os_plain_name(const char *path, text *out) {
    text_printf(out, "/proc/%d/fd/%d", getpid(), open(path, O_PATH | O_CLOEXEC));
}

int os_open_for_append(const char *path) {
    return open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
}

int64_t os_file_bytes(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

bool os_append_whole(int descriptor, const void *bytes, size_t length) {
    const int64_t before = os_file_bytes(descriptor);
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            const int cause = errno;
            // A pipe or a device cannot be cut back; the cause to report is the same either way.
            (void)!ftruncate(descriptor, before);
            errno = cause;
            return false;
        }
    }
    return true;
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

int os_scratch_file(void) {
    FILE *const file = tmpfile();
    if (!file) {
        return -1;
    }
    const int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 3);
    fclose(file);
    return descriptor;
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

void os_unlock(int descriptor) {
    flock(descriptor, LOCK_UN);
}
