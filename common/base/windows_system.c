#include "base/system.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

// Tells the C runtime to expand *.csv, which the shells of Windows leave to the program.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier): the runtime chose the name

void os_start_program(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetConsoleOutputCP(CP_UTF8);
    for (int stream = 0; stream <= 2; stream++) {
        _setmode(stream, _O_BINARY);
    }
    DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode)) {
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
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
