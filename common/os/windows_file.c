#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows_api.h"

enum { POLL_MS = 2 };

FILE *os_take_stdout(void) {
    FILE *const results = _fdopen(_dup(1), "wb");
    if (results) {
        SetHandleInformation(handle_of_stream(results), HANDLE_FLAG_INHERIT, 0);
        _dup2(2, 1);
    }
    return results;
}

int os_mute_errors(void) {
    const int kept = _dup(2);
    const int nowhere = kept < 0 ? -1 : _open("NUL", _O_WRONLY);
    if (nowhere >= 0) {
        _dup2(nowhere, 2);
        _close(nowhere);
    }
    return kept;
}

void os_unmute_errors(int kept) {
    if (kept >= 0) {
        _dup2(kept, 2);
        _close(kept);
    }
}

int os_terminal_columns(FILE *stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of_stream(stream), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

size_t os_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr("/\\:", path[length - 1])) {
        length--;
    }
    return length;
}

// NTFS takes what follows a colon for a hidden stream of the file before it.
void os_add_to_file_name(text *out, const char *part) {
    for (; *part; part++) {
        const bool refused = (unsigned char)*part < ' ' || strchr("<>:\"/\\|?*", *part);
        text_add_bytes(out, refused ? "_" : part, 1);
    }
}

bool os_is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

void os_plain_name(const char *path, text *out) {
    char brief[MAX_PATH];
    const DWORD length = strpbrk(path, " '") ? GetShortPathNameA(path, brief, sizeof brief) : 0;
    const char *const name = length > 0 && length < sizeof brief ? brief : path;
    // A disk may have no short names, and then quotes are all that is left to try.
    const char *const quote = strchr(name, ' ') ? "\"" : "";
    const size_t start = out->length;
    text_printf(out, "%s%s%s", quote, name, quote);
    for (char *slash = out->bytes + start; (slash = strchr(slash, '\\'));) {
        *slash = '/';
    }
}

int os_open_for_reading(const char *path) {
    return descriptor_of(CreateFileA(path, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL));
}

static int64_t handle_bytes(HANDLE file) {
    LARGE_INTEGER size;
    return GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size) ? size.QuadPart : 0;
}

int64_t os_file_bytes(int descriptor) {
    return handle_bytes(handle_of(descriptor));
}

int64_t os_stream_bytes(FILE *stream) {
    return handle_bytes(handle_of_stream(stream));
}

// Windows takes this offset for the end of the file.
#define AT_END INT64_C(-1)

static bool move_at(int descriptor, char *into, const char *from, size_t length, int64_t offset) {
    for (size_t done = 0; done < length;) {
        const uint64_t at = (uint64_t)offset + (offset == AT_END ? 0 : done);
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        const DWORD piece = (DWORD)MIN(length - done, (size_t)GIB);
        DWORD moved = 0;
        if (!succeeded(from
                           ? WriteFile(handle_of(descriptor), from + done, piece, &moved, &place)
                           : ReadFile(handle_of(descriptor), into + done, piece, &moved, &place)) ||
            moved == 0) {
            return false;
        }
        done += moved;
    }
    return true;
}

bool os_read_at(int descriptor, void *bytes, size_t length, int64_t offset) {
    return move_at(descriptor, bytes, NULL, length, offset);
}

bool os_write_at(int descriptor, const void *bytes, size_t length, int64_t offset) {
    return move_at(descriptor, NULL, bytes, length, offset);
}

bool os_append(int descriptor, const void *bytes, size_t length) {
    return move_at(descriptor, NULL, bytes, length, AT_END);
}

void os_cut_back(int descriptor, int64_t bytes) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = bytes};
    SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end);
}

FILE *os_read_from_start(int descriptor) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    SetFilePointer(handle_of(descriptor), 0, NULL, FILE_BEGIN);
    DuplicateHandle(self, handle_of(descriptor), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return stream_of(copy, "rb");
}

const char *os_temporary_folder(void) {
    static char folder[MAX_PATH + 1];
    GetTempPathA(sizeof folder, folder);
    return folder;
}

const char *os_shared_folder(void) {
    const char *const folder = getenv("ProgramData");
    return folder ? folder : os_temporary_folder();
}

int os_scratch_file(void) {
    char name[MAX_PATH];
    return succeeded(GetTempFileNameA(os_temporary_folder(), "cls", 0, name) != 0)
               ? descriptor_of(
                     CreateFileA(name, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_ALWAYS,
                                 FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL))
               : -1;
}

FILE *os_scratch_stream(void) {
    const int descriptor = os_scratch_file();
    return descriptor < 0 ? NULL : stream_of(handle_of(descriptor), "w+b");
}

void os_close(int descriptor) {
    if (descriptor >= 0) {
        CloseHandle(handle_of(descriptor));
    }
}

int os_open_lock(const char *path) {
    return descriptor_of(CreateFileA(path, GENERIC_READ, SHARE_ALL, NULL, OPEN_ALWAYS, 0, NULL));
}

// Unlike a call that blocks, polling notices Ctrl-C.
bool os_lock(int descriptor, bool wait) {
    while (!succeeded(LockFile(handle_of(descriptor), 0, 0, 1, 0))) {
        if (!wait || errno != EWOULDBLOCK || os_caught_signal()) {
            return false;
        }
        Sleep(10 * POLL_MS);
    }
    return true;
}

bool os_is_stream(const char *path) {
    char full[MAX_PATH] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

// Windows cannot replace a file that is open, so the lock is a file beside it, which one process
// at a time can open and which goes when it is closed.
static int lock_beside(const char *path) {
    enum { MOST_REFUSALS = 50 };
    text name = {0};
    add_real_path(&name, path);
    text_add(&name, ".lock");
    int lock = -1;
    // Access is denied for a moment while a lock goes, and for good in a folder that is read-only.
    for (int refusals = 0; refusals < MOST_REFUSALS; Sleep(POLL_MS)) {
        lock = descriptor_of(CreateFileA(name.bytes, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                                         FILE_FLAG_DELETE_ON_CLOSE, NULL));
        if (lock >= 0 || (errno != EBUSY && errno != EACCES)) {
            break;
        }
        refusals = errno == EACCES ? refusals + 1 : 0;
    }
    text_free(&name);
    return lock;
}

bool os_hold(os_held_file *file, const char *path) {
    const bool is_stream = os_is_stream(path);
    const DWORD access = is_stream ? GENERIC_WRITE : GENERIC_READ | GENERIC_WRITE;
    file->lock = is_stream ? -1 : lock_beside(path);
    // A spreadsheet lets nobody write to the file that it shows, and a virus scanner does briefly.
    for (int tries = 1;; tries++) {
        file->descriptor = descriptor_of(CreateFileA(
            path, access, SHARE_ALL, NULL, is_stream ? OPEN_EXISTING : OPEN_ALWAYS, 0, NULL));
        if (file->descriptor >= 0 || errno != EBUSY || os_caught_signal()) {
            return file->descriptor >= 0;
        }
        if (tries == 100) {
            complain("waiting for another program to close %s", path);
        }
        Sleep(10 * POLL_MS);
    }
}

void os_let_go(os_held_file *file) {
    os_close(file->descriptor);
    os_close(file->lock);
    *file = (os_held_file){-1, -1};
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    if (strcmp(path, "/dev/stdout") == 0) {
        return GetFileInformationByHandle(handle_of(1), identity);
    }
    HANDLE file =
        CreateFileA(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    const bool found = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return found;
}

bool os_same_path(const char *a, const char *b) {
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    return identify(a, &first) && identify(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}
