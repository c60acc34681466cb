#include "device/turns.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "device/host_files.h"
#include "os/os.h"

// `wait_for` completes "waiting for another run ...", and `risk` is what a failure to lock means.
static int take_lock(const char *path, const char *wait_for, const char *risk, bool quiet) {
    const int lock = os_open_lock(path);
    bool taken = lock >= 0 && os_lock(lock, false);
    if (!taken && lock >= 0 && errno == EWOULDBLOCK) {
        if (!quiet) {
            complain("waiting for another run %s", wait_for);
        }
        taken = os_caught_signal() || os_lock(lock, true);
    }
    if (!taken && !os_caught_signal()) {
        complain("cannot lock %s: %s. %s", path, strerror(errno), risk);
    }
    return lock;
}

int take_turn(const device_info *device, bool quiet) {
    text path = {0};
    text wait_for = {0};
    add_device_file(&path, device, "lock");
    text_printf(&wait_for, "on %s", device->name);
    const int lock = take_lock(path.bytes, wait_for.bytes,
                               "Other runs on this device may disturb the figures.", quiet);
    text_free(&path);
    text_free(&wait_for);
    return lock;
}

int take_turn_to_resume(const char *path, const device_info *device, const char *label,
                        bool quiet) {
    // The folder is left out, because it has many spellings.
    const uint64_t file = hash_string(hash_string(0, path + os_folder_length(path)), label);
    char name[32];
    snprintf(name, sizeof name, "resume-%016" PRIx64,
             hash_string(hash_bytes(file, &device->index, sizeof device->index), device->name));
    text lock_path = {0};
    add_host_file(&lock_path, name, "lock");
    const int lock =
        take_lock(lock_path.bytes, "that resumes the same file",
                  "Another run that resumes the same file may repeat its rows.", quiet);
    text_free(&lock_path);
    return lock;
}
