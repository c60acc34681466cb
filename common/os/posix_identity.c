#include "os/identity.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/os.h"

enum { SECRET_BYTES = 32 };

static bool read_secret(const char *path, char *secret) {
    const int file = os_open_for_reading(path);
    const bool found = os_read_at(file, secret, SECRET_BYTES, 0);
    os_close(file);
    return found;
}

// It is the target of a link, which is made whole or not at all, so runs that start together agree.
static bool keep_own_secret(char *secret) {
    const char *const home = getenv("HOME");
    text path = {0};
    text_printf(&path, "%s/.local/state/clsweep", home ? home : "");
    bool kept = home && os_make_folders(path.bytes);
    snprintf(secret, SECRET_BYTES + 1, "%016" PRIx64 "%016" PRIx64, os_random(), os_random());
    text_add(&path, "/host-secret");
    kept = kept && (symlink(secret, path.bytes) == 0 || errno == EEXIST) &&
           readlink(path.bytes, secret, SECRET_BYTES) > 0;
    text_free(&path);
    return kept;
}

// Containers often have no machine-id, and some have no home either. The last resort changes at
// each boot.
void os_host_secret(text *out) {
    char secret[SECRET_BYTES + 1] = "";
    if (!read_secret("/etc/machine-id", secret) && !keep_own_secret(secret)) {
        read_secret("/proc/sys/kernel/random/boot_id", secret);
    }
    text_add(out, secret);
}
