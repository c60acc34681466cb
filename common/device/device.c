#include "device/device.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

const char *const DEVICE_TYPE_NAMES[DEVICE_TYPE_COUNT] = {"gpu", "cpu", "accelerator", "other",
                                                          "host"};

void device_list_add(device_list *list, const device_info *device) {
    list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = *device;
}

device_info device_for_host(void) {
    device_info host = {
        .index = ABSENT,
        .type = DEVICE_HOST,
        .traits = TRAIT_HOST_MEMORY | TRAIT_ROUNDS_TO_NEAREST,
        .memory_bytes = os_available_memory_bytes(),
        .max_buffer_bytes = INT64_MAX,
        .cache_bytes = os_cache_bytes(),
        .max_local = 1,
        .guard_bytes = LEAST_GUARD_BYTES,
        .part = ABSENT,
    };
    text name = {0};
    os_cpu_name(&name);
    copy_line(host.name, sizeof host.name, text_string(&name));
    memcpy(host.model, host.name, sizeof host.model);
    text_free(&name);
    return host;
}

bool device_is_processor(const device_info *device) {
    return device->type == DEVICE_CPU || device->type == DEVICE_HOST;
}

bool device_has_memory(const device_info *device, int64_t kind) {
    return (kind != MEMORY_SVM_COARSE || (device->traits & TRAIT_SVM_COARSE)) &&
           (kind != MEMORY_SVM_FINE || (device->traits & TRAIT_SVM_FINE));
}

int64_t device_cache_bytes(const device_info *device) {
    if (device_is_processor(device)) {
        // Some CPU runtimes report one core's L2, and some report nothing.
        static int64_t host_cache;
        host_cache = host_cache ? host_cache : MAX(os_cache_bytes(), 8 * MIB);
        return MAX(device->cache_bytes, host_cache);
    }
    // An H200 reports 4 MiB and has 60 MB. AMD's last level holds up to 256 MiB.
    return MAX(device->cache_bytes, (device->traits & TRAIT_AMD_ATTRIBUTES ? 256 : 64) * MIB);
}

int64_t device_roomy_bytes(const device_info *device) {
    // OpenCL promises a buffer of a quarter of the memory, and of at least 128 MiB.
    const int64_t buffer = device->max_buffer_bytes > 0 ? device->max_buffer_bytes
                           : device->memory_bytes > 0   ? device->memory_bytes / 4
                                                        : 128 * MIB;
    const int64_t memory = device->memory_bytes > 0 ? device->memory_bytes : buffer;
    return MIN(buffer - 2 * device->guard_bytes, memory / 5);
}

int64_t device_large_bytes(const device_info *device, bool quick) {
    if (device->traits & TRAIT_SIMULATED) {
        return 16 * KIB;
    }
    // On a GPU, 1 GiB is what it takes for the launch to vanish in the total.
    int64_t bytes = device_is_processor(device) || quick ? 256 * MIB : GIB;
    while (!quick && bytes < GIB && bytes / 4 < device_cache_bytes(device)) {
        bytes *= 2;
    }
    while (bytes > device_roomy_bytes(device) && bytes > 16 * KIB) {
        bytes /= 2;
    }
    return bytes;
}

static bool matches(const device_info *device, const char *term) {
    const size_t digits = strspn(term, "0123456789");
    if (digits > 0 && digits <= 2 && !term[digits]) {
        return device->index == strtol(term, NULL, 10);
    }
    for (size_t type = DEVICE_GPU; type <= DEVICE_ACCELERATOR; type++) {
        if (strcasecmp(term, DEVICE_TYPE_NAMES[type]) == 0) {
            return device->type == type;
        }
    }
    // PoCL's short name is in none of its strings.
    const char *const part = strcasecmp(term, "pocl") == 0 ? "Portable Computing Language" : term;
    return find_in_any_case(device->name, part) || find_in_any_case(device->model, part) ||
           find_in_any_case(device->platform, part);
}

static _Noreturn void refuse(const device_list *all, const char *term) {
    text listing = {0};
    for (size_t i = 0; i < all->count; i++) {
        const device_info *const d = &all->items[i];
        text_printf(&listing, "\n  %" PRId64 "  %s  %s (%s)", d->index, DEVICE_TYPE_NAMES[d->type],
                    d->name, d->platform);
    }
    die(EXIT_UNAVAILABLE, "no device matches '%s'. The devices are:%s", term,
        text_string(&listing));
}

device_list devices_select(const device_list *all, const string_list *wishes) {
    string_list terms = {0};
    for (size_t i = 0; i < wishes->count; i++) {
        string_list_split(&terms, wishes->items[i], ",");
    }
    bool *const wanted = allocate(all->count, sizeof *wanted);
    for (size_t t = 0; t < terms.count; t++) {
        char term[sizeof all->items->name];
        copy_line(term, sizeof term, terms.items[t]);
        bool found = !*term;
        for (size_t i = 0; *term && i < all->count; i++) {
            if (matches(&all->items[i], term)) {
                wanted[i] = found = true;
            }
        }
        if (!found) {
            refuse(all, term);
        }
    }
    device_list chosen = {0};
    const bool any_wanted = memchr(wanted, true, all->count);
    for (size_t i = 0; i < all->count; i++) {
        if (wanted[i] || !any_wanted) {
            device_list_add(&chosen, &all->items[i]);
        }
    }
    free(wanted);
    string_list_free(&terms);
    return chosen;
}
