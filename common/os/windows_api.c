#include "os/windows_api.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

HANDLE handle_of(int descriptor) {
    static const DWORD STANDARD[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return descriptor >= 0 && descriptor <= 2 ? GetStdHandle(STANDARD[descriptor])
                                              : LongToHandle(descriptor);
}

HANDLE handle_of_stream(FILE *stream) {
    return LongToHandle((LONG)_get_osfhandle(_fileno(stream)));
}

int descriptor_of(HANDLE handle) {
    return succeeded(handle && handle != INVALID_HANDLE_VALUE) ? HandleToLong(handle) : -1;
}

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
        return EBUSY;
    case ERROR_LOCK_VIOLATION:
        return EWOULDBLOCK;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return ENOMEM;
    case ERROR_INVALID_NAME:
        return EINVAL;
    default:
        return EIO;
    }
}

bool succeeded(BOOL done) {
    if (!done) {
        errno = errno_of(GetLastError());
    }
    return done;
}

void add_real_path(text *out, const char *path) {
    char real[4 * KIB];
    HANDLE file = CreateFileA(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    const DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, 0);
    text_add(out, length > 0 && length < sizeof real ? real : path);
    CloseHandle(file);
}

FILE *stream_of(HANDLE handle, const char *mode) {
    const int number = descriptor_of(handle) < 0
                           ? -1
                           : _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    return number < 0 ? NULL : _fdopen(number, mode);
}

// The C runtime takes backslashes literally, except before a quote.
static void add_argument(text *line, const char *argument) {
    text_join(line, " ", "\"");
    for (const char *at = argument; *at; at++) {
        const char next = at[strspn(at, "\\")];
        text_add(line, next == '"' || next == '\0' ? "\\" : "");
        text_add_bytes(line, at, 1);
    }
    text_add(line, "\"");
}

bool start_in_job(const char *path, const char *const *arguments, const int streams[3],
                  HANDLE *process, HANDLE *job) {
    text line = {0};
    for (; *arguments; arguments++) {
        add_argument(&line, *arguments);
    }
    for (int i = 0; i < 3; i++) {
        os_share_with_children(streams[i]);
    }
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = handle_of(streams[0]),
                          .hStdOutput = handle_of(streams[1]),
                          .hStdError = handle_of(streams[2])};
    PROCESS_INFORMATION started;
    fflush(NULL);
    const bool done = succeeded(CreateProcessA(path, line.bytes, NULL, NULL, TRUE, CREATE_SUSPENDED,
                                               NULL, NULL, &start, &started));
    text_free(&line);
    if (!done) {
        return false;
    }
    // The second flag keeps Windows from showing a dialog for a crash.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    *process = started.hProcess;
    *job = CreateJobObjectA(NULL, NULL);
    SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(*job, *process);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return true;
}

DWORD finish_job(HANDLE process, HANDLE job) {
    DWORD status = 0;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    CloseHandle(job);
    return status;
}
