#include "run/supervisor.h"

#include <errno.h>
#include <string.h>

#include "os/os.h"
#include "run/pass.h"

exit_status supervise(const settings *s, job_list *jobs, FILE *results) {
    supervisor all = {.settings = s};
    const int64_t start = os_now_ns();
    row_maker_open(&all.rows, s);
    view_open(&all.view, results, s, jobs);
    files_open(&all.files, s, text_string(&all.rows.host));
    if (s->resume) {
        earlier_rows_load(&all.earlier, all.files.results.path);
    }
    all.progress = progress_for(jobs->rows, s->quiet);
    for (int64_t repeat = 1; repeat <= s->repeats; repeat++) {
        for (size_t i = 0; i < jobs->count && !should_stop(&all); i++) {
            if (jobs->items[i].points > 0) {
                run_pass(&all, &jobs->items[i], repeat);
            }
        }
    }
    if (!view_close(&all.view) && !all.view_error) {
        all.view_error = errno;
    }
    exit_status status = tally_exit_status(&all.tally);
    if (all.view_error && !(all.view_error == EPIPE && all.files.results.path)) {
        if (all.view_error != EPIPE) {
            complain("cannot write standard output: %s", strerror(all.view_error));
        }
        status = EXIT_UNAVAILABLE;
    } else if (!s->quiet) {
        summary_print(s, jobs, &all.tally, os_now_ns() - start, all.files.results.path);
    }
    tally_free(&all.tally);
    earlier_rows_free(&all.earlier);
    files_close(&all.files);
    row_maker_close(&all.rows);
    return status;
}
