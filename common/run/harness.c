#include "run/harness.h"

#include "os/os.h"
#include "run/listing.h"
#include "run/supervisor.h"

int harness_main(const benchmark *const *available, int argc, char **argv) {
    settings s;
    settings_parse(&s, available, argc, argv);
    FILE *const results = os_take_stdout();
    if (!results) {
        die(EXIT_UNAVAILABLE, "standard output is closed");
    }
    os_catch_signals();
    job_list jobs = jobs_make(&s);
    const exit_status status = s.request.sources ? list_sources(&s, &jobs, results)
                               : s.dry_run       ? list_points(&s, &jobs, results)
                                                 : supervise(&s, &jobs, results);
    jobs_free(&jobs, &s);
    settings_free(&s);
    fclose(results);
    if (os_caught_signal()) {
        os_die_of_signal(os_caught_signal()); // so that a shell loop stops too
    }
    return (int)status;
}
