#include "os/identity.h"

#include "os/windows_api.h"

void os_host_secret(text *out) {
    char secret[64];
    DWORD size = sizeof secret;
    const LSTATUS error = RegGetValueA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Microsoft\\Cryptography",
                                       "MachineGuid", RRF_RT_REG_SZ, NULL, secret, &size);
    text_add(out, error ? "" : secret);
}
