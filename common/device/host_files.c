#include "device/host_files.h"

#include <inttypes.h>
#include <stdlib.h>

#include "os/os.h"

void add_host_file(text *out, const char *name, const char *ending) {
    const char *const folder = getenv("CLSWEEP_LOCK_DIR");
    text_printf(out, "%s/clsweep-", folder && *folder ? folder : os_shared_folder());
    os_add_to_file_name(out, name);
    text_printf(out, ".%s", ending);
}

void add_device_file(text *out, const device_info *device, const char *ending) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, hash_string(device->slot, device->name));
    // Every CPU runtime uses the same cores.
    add_host_file(out,
                  device_is_processor(device) ? "cpu"
                  : *device->bus              ? device->bus
                                              : hash,
                  ending);
}
