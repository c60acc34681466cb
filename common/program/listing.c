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
    bool is_cut_off;
    run_facts facts;
    view view;
    earlier_rows earlier;
    uint64_t sources_shown[1024]; // a sweep with more kernels than this may show one twice
    text first_skip;
};

static bool show_one(const sweep *from, const plan *planned, void *context) {
    listing *const l = context;
    l->runnable += planned->skip.length == 0;
    if (l->first_skip.length == 0) {
        text_add(&l->first_skip, text_string(&planned->skip));
    }
    l->is_cut_off = !l->show(l, from, planned);
    return !l->is_cut_off;
}

static bool show_all(listing *l, const job_list *jobs) {
    jobs_visit_plans(jobs, l->settings, show_one, l);
    return !l->is_cut_off;
}

static exit_status conclude(listing *l, bool written) {
    if (!written && errno != EPIPE) {
        complain("cannot write standard output: %s", strerror(errno));
    } else if (written && l->runnable == 0 && !os_caught_signal()) {
        complain("no point can run: %s", text_string(&l->first_skip));
    }
    text_free(&l->first_skip);
    return !written ? EXIT_UNAVAILABLE : l->runnable > 0 ? EXIT_OK : EXIT_NOTHING_TO_SHOW;
}

// Shows the row of the first repeat that the file lacks, if any.
static bool show_point(listing *l, const sweep *from, const plan *planned) {
    bool written = true;
    bool found = false;
    for (int64_t repeat = 1; !found && repeat <= l->settings->repeats; repeat++) {
        point_row row;
        row_open(&row, &l->facts, l->settings->label, planned, repeat);
        found = !earlier_row_stands(&l->earlier, &row.record, planned);
        if (found) {
            const outcome untried =
                outcome_failed(FAILURE_UNSUPPORTED, "%s", text_string(&planned->skip));
            written = view_row(&l->view, from, row_finish(&row, &untried));
        }
        row_close(&row);
    }
    return written;
}

exit_status list_points(const settings *s, const job_list *jobs) {
    listing l = {.settings = s, .show = show_point};
    run_facts_open(&l.facts, s);
    view_open(&l.view, s, jobs);
    if (s->resume) {
        text path = {0};
        add_file_name(&path, s->output, text_string(&l.facts.host_name));
        earlier_rows_load(&l.earlier, text_string(&path), s, &l.facts);
        text_free(&path);
    }
    const bool shown = show_all(&l, jobs);
    const bool written = view_close(&l.view) && shown;
    if (written && !s->quiet && !os_caught_signal()) {
        complain("%" PRId64 " points, of which %" PRId64 " can run", jobs->rows / s->repeats,
                 l.runnable);
    }
    earlier_rows_free(&l.earlier);
    run_facts_close(&l.facts);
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
