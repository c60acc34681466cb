#include "base/system.h"

#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

// Tells the C runtime to expand *.csv, which the shells of Windows leave to the program.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier): the runtime chose the name

// The console belongs to the shell. Of several programs in a pipeline, only the one that changed a
// setting sets it back.
static UINT old_code_page;
static HANDLE changed_console;
static DWORD old_mode;

void os_end_program(void) {
    if (old_code_page) {
        SetConsoleOutputCP(old_code_page);
    }
    if (changed_console) {
        SetConsoleMode(changed_console, old_mode);
    }
}

static void flush_and_end(void) {
    fflush(NULL);
    os_end_program();
}

// Later handlers come first, so this one is reached only when Ctrl-C ends the program.
static BOOL WINAPI end_at_key(DWORD event) {
    (void)event;
    os_end_program();
    return FALSE;
}

static void take_console(void) {
    if (GetConsoleOutputCP() != CP_UTF8) {
        old_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(console, &old_mode) && !(old_mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING)) {
        changed_console = console;
        SetConsoleMode(console, old_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    atexit(flush_and_end);
    SetConsoleCtrlHandler(end_at_key, TRUE);
}

void os_start_program(void) {
    static bool started;
    if (started) {
        return;
    }
    started = true;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    // A folder of results that someone sent could otherwise bring a gnuplot.exe of its own.
    SetEnvironmentVariableA("NoDefaultCurrentDirectoryInExePath", "1");
    take_console();
    for (int stream = 0; stream <= 2; stream++) {
        _setmode(stream, _O_BINARY);
    }
}

size_t os_character_columns(uint32_t code) {
    const WCHAR wide = (WCHAR)code;
    WORD kind = 0;
    // Past 16 bits, nearly all that is in use is an emoji or an ideograph.
    if (code > 0xffff || !GetStringTypeW(CT_CTYPE3, &wide, 1, &kind)) {
        return 2;
    }
    const bool is_wide = (kind & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA)) &&
                         !(kind & C3_HALFWIDTH);
    return is_wide ? 2 : code >= 0x300 && (kind & C3_NONSPACING) ? 0 : 1;
}
