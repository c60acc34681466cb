#include "measure/sharing.h"

#include <math.h>

#include "measure/contents.h"
#include "opencl/ring.h"
#include "os/os.h"

#define TIMED_BYTES (16 * MIB)
enum { STAMP_BYTES = 16, FEWEST_TRIES = 3, MOST_TRIES = 16 };

static span store_stamp(scope *s, span range, const pattern *stamp) {
    range.bytes = MIN(range.bytes, STAMP_BYTES);
    contents_store(s, range, stamp, BY_TRANSFER);
    return range;
}

// A driver has no reason to copy anything into a mapping whose contents are to be discarded.
static bool discarding_map_shows_contents(scope *s, span range) {
    const pattern stamp = pattern_stamp((uint32_t)os_random());
    const span stamped = store_stamp(s, range, &stamp);
    contents_check(s, stamped, &stamp, BY_TRANSFER, "the start of the buffer", 0);
    const void *const seen = buffer_map(s, range, CL_MAP_WRITE_INVALIDATE_REGION);
    const bool shows = seen && pattern_mismatch(&stamp, 0, stamped.bytes, seen) == ABSENT;
    buffer_unmap(s, range.buffer);
    return shows;
}

// The shortest time of a mapping as a share of the shortest of a read. A busy host only lengthens
// times, so it goes on trying while the mapping looks slower than `hoped`.
static double map_time_over_read_time(scope *s, span range, double hoped) {
    int64_t map_ns = INT64_MAX;
    int64_t read_ns = INT64_MAX;
    void *const host = ring_memory(s, range.bytes);
    for (uint32_t tries = 0; tries < MOST_TRIES && scope_ok(s); tries++) {
        const pattern stamp = pattern_stamp(tries);
        store_stamp(s, range, &stamp); // so that no earlier copy is still current
        const int64_t start = os_now_ns();
        buffer_map(s, range, CL_MAP_READ);
        map_ns = MIN(map_ns, os_now_ns() - start);
        buffer_unmap(s, range.buffer);
        cl_event read = NULL;
        const int64_t middle = os_now_ns();
        enqueue_read(s, 0, range, host, &read);
        scope_await(s, &read);
        read_ns = MIN(read_ns, os_now_ns() - middle);
        if (tries + 1 >= FEWEST_TRIES && (double)map_ns <= hoped * (double)read_ns) {
            break;
        }
    }
    return (double)map_ns / (double)read_ns;
}

bool maps_in_place(scope *s, span range) {
    if (scope_trace(s)) {
        scope_trace(s)->may_move_nothing = true;
        return false;
    }
    const bool shows = discarding_map_shows_contents(s, range);
    if (range.bytes < TIMED_BYTES || ring_most_bytes(s->session->device) < TIMED_BYTES) {
        return shows;
    }
    // A driver may copy all the same, or wipe its own memory. Where the time is clear, it decides.
    range.bytes = TIMED_BYTES;
    return shows ? map_time_over_read_time(s, range, 0.5) <= 0.5
                 : map_time_over_read_time(s, range, INFINITY) < 0.125;
}
