#include "run/precompile.h"

#include <stdlib.h>

#include "run/builders.h"

// A program comes out of the cache in about 2 ms, and out of a compiler in 50 or more.
#define COLD_BUILD_NS (20 * MILLISECOND)
#define POLL_NS MILLISECOND
enum { MOST_WORKERS = 6, PROGRAMS_FOR_EACH = 3, MOST_SIFTED = 4096 };

typedef struct {
    request *items;
    size_t count;
} request_list;

static size_t room_for_workers(const device_info *device) {
    const int64_t on_host =
        MIN(os_processor_count(), os_available_memory_bytes() / 2 / COMPILER_BYTES);
    return (size_t)MIN(MIN(on_host, device->memory_bytes / 4 / CONTEXT_BYTES), MOST_WORKERS);
}

bool precompile_pays(const pass *p, const outcome *measured) {
    const settings *const s = p->all->settings;
    // A processor's driver does most of its compiling at the first launch.
    return measured->status == STATUS_OK && measured->build_ns >= COLD_BUILD_NS && s->is_suite &&
           s->build_jobs == 0 && !s->in_process && !device_is_processor(&p->job->device) &&
           p->job->points <= MOST_SIFTED;
}

// One point for each program that is still needed.
static request_list list_programs(const pass *p, size_t first_sweep) {
    request_list list = {0};
    numbering programs = {0};
    for (choice c = {.sweep = first_sweep, .repeat = 1};
         c.sweep < p->all->settings->benchmark_count; c.sweep++) {
        for (c.index = 0; c.index < MIN(p->job->sweeps[c.sweep].count, MOST_SIFTED); c.index++) {
            pending_point due;
            pending_open(&due, p, c);
            const uint64_t program = plan_program_hash(&due.planned);
            if (program && !earlier_row_stands(&p->all->earlier, &due.row.record, &due.planned) &&
                numbering_of(&programs, program) == list.count) {
                list.items = room_for_one_more(list.items, list.count, sizeof *list.items);
                list.items[list.count++] = pass_request(p, REQUEST_BUILD, c);
            }
            pending_close(&due);
        }
    }
    numbering_free(&programs);
    return list;
}

// A build's log is shown when its point has its turn.
static void ignore_lines(void *context, const char *lines) {
    (void)context;
    (void)lines;
}

// Hands out the list from its end, where the slowest programs are. A worker that fails gets no
// more.
static void share_out(request_list list, worker_link *links, size_t count) {
    bool is_busy[MOST_WORKERS];
    for (size_t i = 0; i < count; i++) {
        link_send(&links[i], &list.items[--list.count]);
        is_busy[i] = true;
    }
    for (size_t busy = count, i = 0; busy > 0 && !os_caught_signal(); i = (i + 1) % count) {
        if (is_busy[i] && !links[i].answered) {
            link_listen(&links[i], POLL_NS, 1);
        } else if (is_busy[i] && list.count > 0 && links[i].answer.status == STATUS_OK) {
            link_send(&links[i], &list.items[--list.count]);
        } else if (is_busy[i]) {
            link_dismiss(&links[i]);
            is_busy[i] = false;
            busy--;
        }
    }
}

void precompile(const pass *p, size_t first_sweep) {
    const size_t room = room_for_workers(&p->job->device);
    const request_list list = room > 1 ? list_programs(p, first_sweep) : (request_list){0};
    const size_t count = MIN(room, list.count / PROGRAMS_FOR_EACH);
    if (count > 1) {
        worker_link *const links = allocate(count, sizeof *links);
        for (size_t i = 0; i < count; i++) {
            links[i] = settings_link(p->all->settings, p->terms.environment);
            links[i].work.device = p->job->device;
            links[i].on_lines = ignore_lines;
        }
        progress_show(&p->all->progress, "compiling ahead");
        share_out(list, links, count);
        for (size_t i = 0; i < count; i++) {
            link_dismiss(&links[i]);
            link_stop(&links[i]);
        }
        free(links);
    }
    free(list.items);
}
