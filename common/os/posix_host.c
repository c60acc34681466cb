#include "os/os.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "os/arm.h"
#include "os/test_clock.h"

int64_t os_now_ns(void) {
    static const volatile test_clock *in_test;
    static bool looked;
    if (!looked) {
        in_test = test_clock_open(getpid());
        looked = true;
    }
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec + (in_test ? in_test->skipped_ns : 0);
}

uint64_t os_random(void) {
    uint64_t value = 0;
    return getentropy(&value, sizeof value) == 0 ? value : (uint64_t)os_now_ns();
}

// Adds what follows `key` on the first line that starts with it, less separators and quotes.
static bool add_file_value(text *out, const char *path, const char *key) {
    FILE *const file = fopen(path, "re");
    if (!file) {
        return false;
    }
    char line[512];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        found = strncmp(line, key, strlen(key)) == 0;
    }
    fclose(file);
    if (found) {
        const char *value = line + strlen(key);
        value += strspn(value, " \t:=\"");
        text_add_bytes(out, value, strcspn(value, "\"\n"));
    }
    return found;
}

// ABSENT when the file, the key or a number is missing; a limit of "max" is no number.
static int64_t file_number(const char *folder, const char *name, const char *key) {
    text path = {0};
    text value = {0};
    text_printf(&path, "%s/%s", folder, name);
    add_file_value(&value, text_string(&path), key);
    char *end = NULL;
    const int64_t number = strtoll(text_string(&value), &end, 10);
    const bool found = end != text_string(&value);
    text_free(&path);
    text_free(&value);
    return found ? number : ABSENT;
}

void os_host_name(text *out) {
    struct utsname system;
    uname(&system);
    text_add(out, system.nodename);
}

void os_description(text *out) {
    struct utsname system;
    uname(&system);
    const bool named = add_file_value(out, "/etc/os-release", "PRETTY_NAME");
    text_printf(out, "%s%s %s %s", named ? ", " : "", system.sysname, system.release,
                system.machine);
}

#if defined(__aarch64__) || defined(__arm__)
#define IS_ARM true
#else
#define IS_ARM false
#endif

void os_cpu_name(text *out) {
    const size_t before = out->length;
    // A large machine takes long to give every line, and others have their name in the first ones.
    FILE *const cpuinfo = IS_ARM ? fopen("/proc/cpuinfo", "re") : NULL;
    if (cpuinfo) {
        text board = {0};
        add_file_value(&board, "/proc/device-tree/model", "");
        arm_add_name(out, cpuinfo, text_string(&board));
        text_free(&board);
        fclose(cpuinfo);
    }
    if (out->length == before && !add_file_value(out, "/proc/cpuinfo", "model name")) {
        struct utsname system;
        uname(&system);
        text_printf(out, "%s CPU", system.machine);
    }
}

int64_t os_processor_count(void) {
    cpu_set_t allowed[8192 / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed)
                                                              : 1;
}

int64_t os_cache_bytes(void) {
    int64_t largest_kib = 0;
    for (int level = 0; level < 5; level++) {
        char name[32];
        snprintf(name, sizeof name, "index%d/size", level);
        const int64_t kib = file_number("/sys/devices/system/cpu/cpu0/cache", name, "");
        largest_kib = MAX(largest_kib, kib);
    }
    return largest_kib * KIB;
}

typedef struct {
    const char *controller; // as /proc/self/cgroup spells it, with its colons
    const char *root;
    const char *limit;
    const char *usage;
    const char *reclaimable;
} cgroup_layout;

// The least room left in a control group and in each one above it.
static int64_t cgroup_room(const cgroup_layout *layout, const char *group) {
    text folder = {0};
    text_printf(&folder, "%s%s", layout->root, group);
    int64_t room = INT64_MAX;
    while (strlen(folder.bytes) >= strlen(layout->root)) {
        const int64_t limit = file_number(folder.bytes, layout->limit, "");
        const int64_t usage = file_number(folder.bytes, layout->usage, "");
        if (limit != ABSENT && usage != ABSENT) {
            const int64_t cache = file_number(folder.bytes, "memory.stat", layout->reclaimable);
            room = MIN(room, limit - MAX(0, usage - MAX(0, cache)));
        }
        *strrchr(folder.bytes, '/') = '\0';
    }
    text_free(&folder);
    return room;
}

int64_t os_available_memory_bytes(void) {
    static const cgroup_layout LAYOUTS[] = {
        {"::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
         "total_inactive_file"},
    };
    const int64_t kib = file_number("/proc", "meminfo", "MemAvailable");
    int64_t available = kib == ABSENT ? INT64_MAX : kib * KIB;
    FILE *const groups = fopen("/proc/self/cgroup", "re");
    char line[1024];
    while (groups && fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++) {
            const char *const at = strstr(line, LAYOUTS[i].controller);
            if (at) {
                const int64_t room = cgroup_room(&LAYOUTS[i], at + strlen(LAYOUTS[i].controller));
                available = MIN(available, room);
            }
        }
    }
    if (groups) {
        fclose(groups);
    }
    return MAX(available, 0);
}

void *os_map_memory(size_t bytes) {
    void *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void os_unmap_memory(void *memory, size_t bytes) {
    munmap(memory, bytes);
}

void os_return_freed_memory(void) {
#ifdef __GLIBC__ // musl returns it by itself
    malloc_trim(0);
#endif
}

os_function os_loaded_function(const char *library, const char *name) {
    (void)library; // one that is preloaded, such as Oclgrind, takes its place
    return (os_function)dlsym(RTLD_DEFAULT, name);
}

os_function os_nvml_function(const char *name) {
    void *const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    return library ? (os_function)dlsym(library, name) : NULL;
}
