#include "worker/resets.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "device/host_files.h"
#include "os/activity.h"
#include "os/os.h"

enum { MOST_RESETS = 2, WINDOW_S = 60 };

static string_list reset_here; // for each reset, its device's mark of time 0

// Each reset leaves an empty file that has its second in its name, since the files of other users
// cannot be written to.
static void name_mark(text *path, const device_info *device, int64_t second, int which) {
    char ending[64];
    const uint32_t twin = *device->bus ? 0 : device->slot; // with no bus, twins have one name
    snprintf(ending, sizeof ending, "reset-%" PRIu32 "-%" PRId64 "-%d", twin, second, which);
    text_clear(path);
    add_device_file(path, device, ending);
}

static int resets_in_second(const device_info *device, int64_t second) {
    text path = {0};
    int count = 0;
    for (; count < MOST_RESETS; count++) {
        name_mark(&path, device, second, count);
        if (!os_same_path(path.bytes, path.bytes)) { // it does not exist
            break;
        }
    }
    text_free(&path);
    return count;
}

void resets_count_one(const device_info *device) {
    text path = {0};
    name_mark(&path, device, 0, 0);
    string_list_add(&reset_here, path.bytes);
    const int64_t now_s = time(NULL);
    name_mark(&path, device, now_s, resets_in_second(device, now_s));
    os_close(os_open_lock(path.bytes));
    text_free(&path);
}

bool resets_are_used_up(const device_info *device) {
    text path = {0};
    name_mark(&path, device, 0, 0);
    int count = 0;
    for (size_t i = 0; i < reset_here.count; i++) {
        count += strcmp(reset_here.items[i], path.bytes) == 0;
    }
    text_free(&path);
    return count >= MOST_RESETS;
}

// 0 when the device may be used.
static int seconds_to_calm(const device_info *device) {
    const int64_t now_s = time(NULL);
    int count = 0;
    for (int age_s = 0; age_s < WINDOW_S; age_s++) {
        count += resets_in_second(device, now_s - age_s);
        if (count >= MOST_RESETS) {
            return WINDOW_S - age_s;
        }
    }
    return 0;
}

void resets_await_calm(const device_info *device) {
    const int wait_s = device_is_processor(device) ? 0 : seconds_to_calm(device);
    if (wait_s == 0) {
        return;
    }
    activity_hide();
    complain("waiting %d s, because %s was reset twice in the last minute", wait_s, device->model);
    while (seconds_to_calm(device) > 0 && !os_caught_signal()) {
        os_receive(-1, NULL, 0, 100 * MILLISECOND);
    }
}
