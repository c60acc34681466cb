#include "run/turns.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

static void add_lock_path(text *out, const device_info *device) {
    // Not $TMPDIR, which schedulers make private to each job.
    const char *const folder = getenv("CLSWEEP_LOCK_DIR");
    text_printf(out, "%s/clsweep-", folder && *folder ? folder : "/tmp");
    if (device_is_processor(device)) {
        text_add(out, "cpu"); // every CPU runtime uses the same cores
    } else if (*device->bus) {
        text_add(out, device->bus);
    } else {
        text_printf(out, "%016" PRIx64, hash_string(device->slot, device->name));
    }
    text_add(out, ".lock");
}

int take_turn(const device_info *device, bool quiet) {
    text path = {0};
    add_lock_path(&path, device);
    const int lock = os_open_lock(text_string(&path));
    bool taken = lock >= 0 && os_lock(lock, false);
    if (!taken && lock >= 0 && errno == EWOULDBLOCK) {
        if (!quiet) {
            complain("waiting for another run on %s (--no-lock would not)", device->name);
        }
        taken = os_caught_signal() || os_lock(lock, true);
    }
    if (!taken && !os_caught_signal()) {
        complain("cannot lock %s: %s. Other runs on this device may disturb the figures.",
                 text_string(&path), strerror(errno));
    }
    text_free(&path);
    return lock;
}
