// When a silent worker has timed out. The test plays the worker, and sets the clock.
#include "unit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/test_clock.h"
#include "worker/link.h"

// The longest wait that the link counts in full, so the real time that passes adds nothing.
#define STEP_NS (400 * MILLISECOND)
enum { STEPS_ALLOWED = 10 };

static test_clock *own_clock;
static worker_link supervising;
static int workers_end;

static int connect_worker(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    const pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        _Exit((int)read(ends[1], &(char){0}, 1));
    }
    workers_end = ends[1];
    supervising = (worker_link){.process = {.id = id, .channel = ends[0]},
                                .timeout_ns = STEPS_ALLOWED * STEP_NS,
                                .listened_ns = os_now_ns()};
    return 0;
}

static int disconnect_worker(void **state) {
    (void)state;
    link_stop(&supervising);
    return close(workers_end);
}

static void listen_often(int times, int64_t apart_ns, int64_t sharing) {
    for (int i = 0; i < times; i++) {
        own_clock->skipped_ns += apart_ns;
        link_listen(&supervising, 0, sharing);
        assert_false(supervising.answered);
    }
}

static void next_step_times_out(int64_t sharing) {
    own_clock->skipped_ns += STEP_NS;
    link_listen(&supervising, 0, sharing);
    assert_true(supervising.answered);
    assert_int_equal(supervising.answer.kind, FAILURE_TIMEOUT);
}

static void progress_starts_the_wait_anew(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        listen_often(STEPS_ALLOWED, STEP_NS, 1);
        message m;
        const uint32_t now = PHASE_SAMPLE;
        assert_true(os_send(workers_end, &m, message_make(&m, MESSAGE_PROGRESS, &now, sizeof now)));
        listen_often(1, STEP_NS, 1);
    }
    listen_often(STEPS_ALLOWED, STEP_NS, 1);
    next_step_times_out(1);
    assert_string_equal(supervising.answer.detail,
                        "the worker made no progress for 4.00 s while sampling");
}

static void an_hour_suspended_is_one_step(void **state) {
    (void)state;
    listen_often(STEPS_ALLOWED, 3600 * SECOND, 1);
    next_step_times_out(1);
}

static void two_workers_have_twice_as_long(void **state) {
    (void)state;
    listen_often(2 * STEPS_ALLOWED, STEP_NS, 2);
    next_step_times_out(2);
}

static void a_stalled_standard_error_stops_the_wait(void **state) {
    (void)state;
    int full[2];
    assert_int_equal(pipe2(full, O_NONBLOCK), 0);
    for (const char page[4096] = ""; write(full[1], page, sizeof page) > 0;) {
    }
    const int real = dup(STDERR_FILENO);
    dup2(full[1], STDERR_FILENO);
    listen_often(2 * STEPS_ALLOWED, STEP_NS, 1);
    dup2(real, STDERR_FILENO);
    listen_often(STEPS_ALLOWED, STEP_NS, 1);
    next_step_times_out(1);
}

#define WITH_WORKER(test) cmocka_unit_test_setup_teardown(test, connect_worker, disconnect_worker)

int main(void) {
    char folder[] = "clocks-XXXXXX";
    setenv("CLSWEEP_TEST_CLOCKS", mkdtemp(folder), 1);
    own_clock = test_clock_open(getpid());
    const struct CMUnitTest tests[] = {
        WITH_WORKER(progress_starts_the_wait_anew),
        WITH_WORKER(an_hour_suspended_is_one_step),
        WITH_WORKER(two_workers_have_twice_as_long),
        WITH_WORKER(a_stalled_standard_error_stops_the_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
