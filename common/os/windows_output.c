#include <errno.h>
#include <inttypes.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/filter.h"
#include "os/windows_api.h"

// While this is set, Windows removes the draft however the program ends.
static bool remove_on_close(const os_draft *draft, bool remove) {
    FILE_DISPOSITION_INFO fate = {.DeleteFile = remove};
    HANDLE file = handle_of_stream(draft->stream);
    return succeeded(SetFileInformationByHandle(file, FileDispositionInfo, &fate, sizeof fate));
}

bool os_draft_open(os_draft *draft, const char *path) {
    *draft = (os_draft){0};
    if (os_is_stream(path)) {
        draft->stream = fopen(path, "wb");
        return draft->stream != NULL;
    }
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes != INVALID_FILE_ATTRIBUTES &&
        (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY))) {
        errno = attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
        return false;
    }
    text real = {0};
    text name = {0};
    add_real_path(&real, path);
    text_printf(&name, "%s.part-%06" PRIx64, real.bytes, os_random() >> 40);
    uint64_t rights[KIB];
    DWORD rights_bytes = 0;
    const bool has_rights = GetFileSecurityA(real.bytes, DACL_SECURITY_INFORMATION, rights,
                                             sizeof rights, &rights_bytes);
    SECURITY_ATTRIBUTES same_rights = {sizeof same_rights, has_rights ? rights : NULL, FALSE};
    HANDLE file = CreateFileA(name.bytes, GENERIC_READ | GENERIC_WRITE | DELETE, SHARE_ALL,
                              &same_rights, CREATE_NEW, 0, NULL);
    *draft = (os_draft){stream_of(file, "w+b"), real.bytes, name.bytes};
    if (!draft->stream) {
        os_draft_discard(draft);
        return false;
    }
    remove_on_close(draft, true);
    return true;
}

void os_draft_discard(os_draft *draft) {
    const int cause = errno;
    if (draft->stream) {
        fclose(draft->stream);
    }
    if (draft->draft_path) {
        DeleteFileA(draft->draft_path);
    }
    free(draft->path);
    free(draft->draft_path);
    *draft = (os_draft){0};
    errno = cause;
}

// It fails while anyone has either file open, as a virus scanner or a reader does for a moment.
static bool move_into_place(const os_draft *draft) {
    enum { TRIES = 100, PAUSE_MS = 20 };
    for (int i = 0; i < TRIES; i++, Sleep(PAUSE_MS)) {
        if (succeeded(MoveFileExA(draft->draft_path, draft->path,
                                  MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))) {
            return true;
        }
    }
    return false;
}

bool os_draft_commit(os_draft *draft) {
    const bool sound =
        fflush(draft->stream) == 0 && !ferror(draft->stream) &&
        (!draft->path || (_commit(_fileno(draft->stream)) == 0 && remove_on_close(draft, false)));
    const bool closed = fclose(draft->stream) == 0;
    draft->stream = NULL;
    const bool done = sound && closed && (!draft->path || move_into_place(draft));
    os_draft_discard(draft);
    return done;
}

bool os_draft_commit_over(os_draft *draft, os_held_file *old) {
    os_close(old->descriptor);
    old->descriptor = -1;
    const bool done = os_draft_commit(draft);
    os_let_go(old);
    return done;
}

bool os_make_folders(const char *path) {
    char *const parent = duplicate(path);
    for (char *slash = strpbrk(parent, "/\\"); slash; slash = strpbrk(slash + 1, "/\\")) {
        *slash = '\0';
        CreateDirectoryA(parent, NULL); // a failure that matters shows in the last step
        *slash = '\\';
    }
    free(parent);
    succeeded(CreateDirectoryA(path, NULL));
    const DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool os_list_folder(const char *path, string_list *names) {
    text all = {0};
    text_printf(&all, "%s\\*", path);
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(all.bytes, &entry);
    const bool opened = succeeded(search != INVALID_HANDLE_VALUE);
    for (bool more = opened; more; more = FindNextFileA(search, &entry)) {
        string_list_add(names, entry.cFileName);
    }
    text_free(&all);
    return opened && FindClose(search);
}

int run_on_files(const char *const *arguments, const int files[3], int64_t patience_ns) {
    HANDLE process = NULL;
    HANDLE job = NULL;
    SetFilePointer(handle_of(files[0]), 0, NULL, FILE_BEGIN);
    if (!start_in_job(NULL, arguments, files, &process, &job)) {
        return OS_NOT_STARTED;
    }
    const DWORD patience_ms = (DWORD)MIN(patience_ns / MILLISECOND, INFINITE);
    const bool too_slow = WaitForSingleObject(process, patience_ms) == WAIT_TIMEOUT;
    if (too_slow) {
        TerminateJobObject(job, 1);
    }
    const DWORD status = finish_job(process, job);
    return too_slow ? OS_TOO_SLOW : (int)MIN(status, 255);
}
