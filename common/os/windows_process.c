#include <conio.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "os/test_clock.h"
#include "os/windows_api.h"

static const char CHANNEL_VARIABLE[] = "CLSWEEP_CHANNEL";

static volatile LONG caught_signal;
static HANDLE signal_event; // cuts one wait short

static DWORD milliseconds(int64_t ns) {
    return (DWORD)MIN(MAX(ns, 0) / MILLISECOND + 1, INT32_MAX);
}

static void add_own_path(text *out) {
    char path[4 * KIB] = "";
    GetModuleFileNameA(NULL, path, sizeof path);
    text_add(out, path);
}

// Only a named pipe goes both ways and can be read with a time limit.
static bool open_channel(int ends[2]) {
    enum { BUFFER_BYTES = 256 * KIB };
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\clsweep-%016" PRIx64, os_random());
    ends[0] = descriptor_of(CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_BYTES, BUFFER_BYTES, 0, NULL));
    ends[1] = descriptor_of(CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                        FILE_FLAG_OVERLAPPED, NULL));
    return ends[0] >= 0 && ends[1] >= 0;
}

// Sets each NAME=VALUE, and adds to `undo` what sets it back. An empty value removes a name.
static void set_variables(const string_list *settings, string_list *undo) {
    text old = {0};
    for (size_t i = 0; i < settings->count; i++) {
        text_clear(&old);
        text_add_bytes(&old, settings->items[i], strcspn(settings->items[i], "="));
        const char *const value = getenv(old.bytes);
        text_printf(&old, "=%s", value ? value : "");
        string_list_add(undo, old.bytes);
        _putenv(settings->items[i]);
    }
    text_free(&old);
}

static bool start_with_channel(os_process *child, const os_launch *launch, int channel) {
    text path = {0};
    if (launch->path) {
        text_printf(&path, "%s.exe", launch->path);
    } else {
        add_own_path(&path);
    }
    char number[16];
    snprintf(number, sizeof number, "%d", channel);
    SetEnvironmentVariableA(CHANNEL_VARIABLE, number);
    string_list undo = {0};
    set_variables(launch->environment, &undo);
    os_share_with_children(channel);
    HANDLE process = NULL;
    HANDLE job = NULL;
    const bool started = start_in_job(path.bytes, (const char *const *)launch->arguments,
                                      (int[]){0, 2, 2}, &process, &job);
    child->id = HandleToLong(process);
    child->family = HandleToLong(job);
    for (size_t i = undo.count; i-- > 0;) {
        _putenv(undo.items[i]);
    }
    SetEnvironmentVariableA(CHANNEL_VARIABLE, NULL);
    string_list_free(&undo);
    text_free(&path);
    return started;
}

bool os_start(os_process *child, const os_launch *launch) {
    int ends[2];
    const bool started = open_channel(ends) && start_with_channel(child, launch, ends[1]);
    os_close(ends[1]);
    if (!started) {
        os_close(ends[0]);
        return false;
    }
    child->channel = ends[0];
    return true;
}

static BOOL WINAPI leave_to_another(DWORD event) {
    (void)event;
    return TRUE;
}

static LONG WINAPI end_with_exception(EXCEPTION_POINTERS *exception) {
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

int os_channel_to_parent(void) {
    char number[16];
    if (!GetEnvironmentVariableA(CHANNEL_VARIABLE, number, sizeof number)) {
        return -1;
    }
    const int channel = (int)strtol(number, NULL, 10);
    SetEnvironmentVariableA(CHANNEL_VARIABLE, NULL);
    SetHandleInformation(handle_of(channel), HANDLE_FLAG_INHERIT, 0);
    SetConsoleCtrlHandler(leave_to_another, TRUE);
    SetUnhandledExceptionFilter(end_with_exception);
    return channel;
}

void os_share_with_children(int descriptor) {
    SetHandleInformation(handle_of(descriptor), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
}

int64_t os_hung_in_test_ns(const os_process *child) {
    (void)child;
    const char *const folder = getenv("CLSWEEP_TEST_CLOCKS");
    if (!folder) {
        return 0;
    }
    char path[4 * KIB];
    snprintf(path, sizeof path, "%s/" TEST_HANG_FILE, folder);
    return DeleteFileA(path) ? TEST_HANG_NS : 0;
}

bool os_has_ended(const os_process *child) {
    return WaitForSingleObject(handle_of(child->id), 0) != WAIT_TIMEOUT;
}

// An exception that ends a process becomes its exit status.
static void add_end(text *out, DWORD status) {
    const char *const name = status == STATUS_ACCESS_VIOLATION      ? "an access violation"
                             : status == STATUS_STACK_OVERFLOW      ? "a stack overflow"
                             : status == STATUS_ILLEGAL_INSTRUCTION ? "an illegal instruction"
                                                                    : "an exception";
    if (status >= ERROR_SEVERITY_WARNING) {
        text_printf(out, "was killed by %s (0x%08lX)", name, status);
    } else {
        text_printf(out, "exited with status %lu", status);
    }
}

bool os_stop(os_process *child, int64_t patience_ns, text *how) {
    if (child->id == 0) {
        return true;
    }
    HANDLE process = handle_of(child->id);
    os_close(child->channel);
    const bool by_itself = WaitForSingleObject(process, milliseconds(patience_ns)) != WAIT_TIMEOUT;
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    os_close(child->family);
    // A process stuck inside a kernel driver cannot be ended, and is left behind.
    WaitForSingleObject(process, milliseconds(5 * SECOND));
    CloseHandle(process);
    *child = (os_process){0};
    if (how && by_itself) {
        add_end(how, status);
    } else if (how) {
        text_add(how, "stopped answering");
    }
    return by_itself && status == 0;
}

bool os_send(int channel, const void *bytes, size_t length) {
    OVERLAPPED sending = {0};
    DWORD sent = 0;
    return (WriteFile(handle_of(channel), bytes, (DWORD)length, NULL, &sending) ||
            GetLastError() == ERROR_IO_PENDING) &&
           GetOverlappedResult(handle_of(channel), &sending, &sent, TRUE);
}

// For `event`, if there is one, or for Ctrl-C.
static void await(HANDLE event, int64_t patience_ns) {
    signal_event = signal_event ? signal_event : CreateEventA(NULL, FALSE, FALSE, NULL);
    WaitForMultipleObjects(event ? 2 : 1, (HANDLE[]){signal_event, event}, FALSE,
                           milliseconds(patience_ns));
}

// Standard input cannot be read with a time limit, so this looks first, and waits if it is empty.
static int64_t receive_input(char *bytes, int64_t patience_ns) {
    HANDLE input = handle_of(0);
    DWORD count = 0;
    const bool is_console = GetConsoleMode(input, &count);
    if (is_console ? !_kbhit() : PeekNamedPipe(input, NULL, 0, NULL, &count, NULL) && count == 0) {
        await(NULL, patience_ns);
        return -1;
    }
    if (is_console) {
        const int key = _getch();
        *bytes = (char)(key == '\r' ? '\n' : key);
        return 1;
    }
    return ReadFile(input, bytes, 1, &count, NULL) ? count : 0;
}

int64_t os_receive(int descriptor, void *bytes, size_t capacity, int64_t patience_ns) {
    if (descriptor < 0) {
        await(NULL, patience_ns);
        return -1;
    }
    if (descriptor == 0) {
        return receive_input(bytes, patience_ns);
    }
    HANDLE channel = handle_of(descriptor);
    OVERLAPPED reading = {.hEvent = CreateEventA(NULL, TRUE, FALSE, NULL)};
    bool begun = ReadFile(channel, bytes, (DWORD)MIN(capacity, (size_t)GIB), NULL, &reading);
    if (!begun && GetLastError() == ERROR_IO_PENDING) {
        begun = true;
        await(reading.hEvent, patience_ns);
        CancelIo(channel); // what has come by now is kept
    }
    DWORD got = 0;
    const bool ended = !(begun && GetOverlappedResult(channel, &reading, &got, TRUE)) &&
                       GetLastError() != ERROR_OPERATION_ABORTED;
    CloseHandle(reading.hEvent);
    return got > 0 ? (int64_t)got : ended ? 0 : -1;
}

bool os_is_stalled(FILE *stream) {
    (void)stream;
    return false;
}

// Windows calls this on a thread of its own.
static BOOL WINAPI note_signal(DWORD event) {
    static LONG count;
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    caught_signal = is_key ? SIGINT : SIGTERM;
    SetEvent(signal_event);
    if (!is_key) {
        Sleep(INFINITE); // the window is closing, and the process ends as soon as this returns
    }
    return InterlockedIncrement(&count) == 1;
}

void os_catch_signals(void) {
    SetConsoleCtrlHandler(note_signal, TRUE);
}

int os_caught_signal(void) {
    return caught_signal;
}

void os_forget_signal(void) {
    caught_signal = 0;
}

_Noreturn void os_die_of_signal(int signal_number) {
    os_end_program();
    _Exit(128 + signal_number);
}

bool os_program_folder(text *out) {
    text path = {0};
    add_own_path(&path);
    const size_t length = os_folder_length(text_string(&path));
    text_add_bytes(out, text_string(&path), length - (length > 0));
    text_free(&path);
    return length > 0;
}

// Windows cannot replace a process, so this one stays until the other has ended.
void os_replace_process(const char *path, char *const *arguments) {
    text program = {0};
    text_printf(&program, "%s.exe", path);
    HANDLE process = NULL;
    HANDLE job = NULL;
    SetConsoleCtrlHandler(leave_to_another, TRUE);
    if (start_in_job(program.bytes, (const char *const *)arguments, (int[]){0, 1, 2}, &process,
                     &job)) {
        const DWORD status = finish_job(process, job);
        if (status == STATUS_DLL_NOT_FOUND) {
            die(EXIT_UNAVAILABLE,
                "a library is missing, most likely OpenCL.dll, which comes with a GPU's driver");
        }
        os_end_program();
        _Exit((int)status);
    }
    text_free(&program);
}
