#include "program/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "job/files.h"
#include "job/resume.h"
#include "job/row.h"
#include "os/os.h"
#include "view/view.h"

typedef struct listing listing;
struct listing {
    const settings *settings;
    bool (*show)(listing *l, const sweep *from, const plan *planned); // false: cannot write
    int64_t runnable;
    row_maker rows;
    view view;
    earlier_rows earlier;
    uint64_t sources_shown[1024]; // a sweep with more kernels than this may show one twice
    text first_skip;
};

static bool show_all(listing *l, const job_list *jobs) {
    bool written = true;
    for (size_t i = 0; i < jobs->count * l->settings->benchmark_count; i++) {
        const size_t count = l->settings->benchmark_count;
        const sweep *const from = &jobs->items[i / count].sweeps[i % count];
        for (int64_t index = 0; written && index < from->count && !os_caught_signal(); index++) {
            if (!sweep_admits(from, index)) {
                continue;
            }
            plan planned = plan_make(from, index);
            l->runnable += planned.skip.length == 0;
            if (l->first_skip.length == 0) {
                text_add(&l->first_skip, text_string(&planned.skip));
            }
            written = l->show(l, from, &planned);
            plan_free(&planned);
        }
    }
    return written;
}

static exit_status conclude(listing *l, bool written) {
    if (!written && errno != EPIPE) {
        complain("cannot write standard output: %s", strerror(errno));
    } else if (written && l->runnable == 0) {
        complain("no point can run: %s", text_string(&l->first_skip));
    }
    text_free(&l->first_skip);
    return !written ? EXIT_UNAVAILABLE : l->runnable > 0 ? EXIT_OK : EXIT_NOTHING_TO_SHOW;
}

// Begins the row of the first repeat that the file lacks. False if it has them all.
static bool begin_missing_row(listing *l, const plan *planned) {
    for (int64_t repeat = 1; repeat <= l->settings->repeats; repeat++) {
        const earlier_row *const found =
            earlier_rows_find(&l->earlier, row_begin(&l->rows, planned, repeat));
        if (!earlier_row_stands(found, planned, l->settings->retry_failed)) {
            return true;
        }
    }
    return false;
}

static bool show_point(listing *l, const sweep *from, const plan *planned) {
    if (!begin_missing_row(l, planned)) {
        return true;
    }
    const outcome untried = outcome_failed(FAILURE_UNSUPPORTED, "%s", text_string(&planned->skip));
    return view_row(&l->view, from, row_finish(&l->rows, &untried));
}

exit_status list_points(const settings *s, const job_list *jobs) {
    listing l = {.settings = s, .show = show_point};
    row_maker_open(&l.rows, s);
    view_open(&l.view, s, jobs);
    if (s->resume) {
        text path = {0};
        add_file_name(&path, s->output, text_string(&l.rows.host));
        earlier_rows_load(&l.earlier, text_string(&path), s);
        text_free(&path);
    }
    const bool shown = show_all(&l, jobs);
    const bool written = view_close(&l.view) && shown;
    if (written && !s->quiet) {
        complain("%" PRId64 " points, of which %" PRId64 " can run", jobs->rows / s->repeats,
                 l.runnable);
    }
    earlier_rows_free(&l.earlier);
    row_maker_close(&l.rows);
    return conclude(&l, written);
}

static bool show_source(listing *l, const sweep *from, const plan *planned) {
    if (planned->skip.length > 0 || from->benchmark->variants[planned->p.variant].on_host) {
        return true;
    }
    text source = {0};
    from->benchmark->source(planned, &source);
    const uint64_t hash = hash_string(0, text_string(&source));
    size_t slot = 0;
    while (slot + 1 < COUNT_OF(l->sources_shown) && l->sources_shown[slot] &&
           l->sources_shown[slot] != hash) {
        slot++;
    }
    if (l->sources_shown[slot] != hash) {
        l->sources_shown[slot] = hash;
        text command = {0};
        plan_add_command(planned, &command);
        fprintf(l->settings->results, "%s// %s\n%s", slot > 0 ? "\n" : "", command.bytes,
                source.bytes);
        text_free(&command);
    }
    text_free(&source);
    return !ferror(l->settings->results);
}

exit_status list_sources(const settings *s, const job_list *jobs) {
    listing l = {.settings = s, .show = show_source};
    const bool written = show_all(&l, jobs) && fflush(s->results) == 0;
    return conclude(&l, written);
}
