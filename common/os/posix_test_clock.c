#include "os/test_clock.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

test_clock *test_clock_open(int process_id) {
    const char *const folder = getenv("CLSWEEP_TEST_CLOCKS");
    if (!folder) {
        return NULL;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d", folder, process_id);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) {
        return NULL;
    }
    void *const clock =
        ftruncate(file, sizeof(test_clock)) == 0
            ? mmap(NULL, sizeof(test_clock), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
            : MAP_FAILED;
    close(file);
    return clock == MAP_FAILED ? NULL : clock;
}

void test_clock_close(test_clock *clock) {
    if (clock) {
        munmap(clock, sizeof *clock);
    }
}
