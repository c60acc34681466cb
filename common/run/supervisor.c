#include "run/supervisor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "device/turns.h"
#include "os/activity.h"
#include "os/os.h"

static void begin_resuming(supervisor *all) {
    const settings *const s = all->settings;
    const char *const path = all->files.results.path;
    all->resume_turns = allocate(all->jobs->count, sizeof *all->resume_turns);
    for (size_t i = 0; i < all->jobs->count; i++) {
        // Runs on different devices go side by side, although both may measure the host.
        const job *const j = &all->jobs->items[i];
        const bool waits = j->points > 0 && (i > 0 || j->points * s->repeats == all->jobs->rows);
        all->resume_turns[i] =
            waits ? take_turn_to_resume(path, &j->device, s->label ? s->label : "", s->quiet) : -1;
    }
    earlier_rows_load(&all->earlier, path, s, &all->facts);
}

void supervisor_open(supervisor *all, const settings *s, const job_list *jobs) {
    *all = (supervisor){.settings = s, .jobs = jobs, .started_ns = os_now_ns()};
    run_facts_open(&all->facts, s);
    view_open(&all->view, s, jobs);
    files_open(&all->files, s, text_string(&all->facts.host_name));
    if (s->resume) {
        begin_resuming(all);
    }
    all->progress = progress_for(jobs->rows);
}

bool supervisor_must_stop(const supervisor *all) {
    // A reader that went away is no reason to abandon the file.
    return os_caught_signal() || all->finished || (all->view_error && !all->files.results.path);
}

void supervisor_record(supervisor *all, job *j, const sweep *from, const result *row,
                       const sample *samples, size_t sample_count) {
    activity_hide();
    files_add(&all->files, row, samples, sample_count);
    if (!all->view_error && !view_row(&all->view, from, row)) {
        all->view_error = errno;
    }
    tally_row(&all->tally, row);
    if (!all->settings->quiet) {
        findings_add(&j->found, row);
    }
}

exit_status supervisor_close(supervisor *all) {
    const char *const file = all->files.results.path;
    if (!view_close(&all->view) && !all->view_error) {
        all->view_error = errno;
    }
    exit_status status = tally_exit_status(&all->tally);
    if (all->view_error && !(all->view_error == EPIPE && file)) {
        if (all->view_error != EPIPE) {
            complain("cannot write standard output: %s", strerror(all->view_error));
        }
        status = EXIT_UNAVAILABLE;
    } else if (!all->settings->quiet) {
        if (all->tally.resumed > 0 && !os_caught_signal()) {
            earlier_rows_add_findings(&all->earlier);
        }
        summary_print(all->settings, all->jobs, &all->tally, os_now_ns() - all->started_ns, file);
    }
    for (size_t i = 0; all->resume_turns && i < all->jobs->count; i++) {
        os_close(all->resume_turns[i]);
    }
    free(all->resume_turns);
    tally_free(&all->tally);
    numbering_free(&all->shown_lines);
    earlier_rows_free(&all->earlier);
    files_close(&all->files);
    run_facts_close(&all->facts);
    return status;
}
