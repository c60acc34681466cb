#include "worker/link.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "opencl/watchdog.h"
#include "worker/resets.h"

#define TICK_NS (200 * MILLISECOND)

static void pass_on_lines(worker_link *link, const char *piece) {
    text *const waiting = &link->unfinished_line;
    text_add(waiting, piece);
    const char *const last = strrchr(waiting->bytes, '\n');
    if (last) {
        char *const rest = duplicate(last + 1);
        waiting->bytes[last + 1 - waiting->bytes] = '\0';
        text lines = {0};
        text_add_clean(&lines, waiting->bytes);
        link->on_lines(link->context, text_string(&lines));
        text_free(&lines);
        text_clear(waiting);
        text_add(waiting, rest);
        free(rest);
    }
}

static void show_progress(const worker_link *link) {
    if (link->on_progress) {
        link->on_progress(link->context, link->now);
    }
}

static void take_message(void *context, const message *m, size_t bytes) {
    (void)bytes;
    worker_link *const link = context;
    const size_t samples = m->length / sizeof(sample);
    switch (m->kind) {
    case MESSAGE_PROGRESS:
        link->now = (phase)m->body.phase;
        show_progress(link);
        break;
    case MESSAGE_SAY:
        pass_on_lines(link, m->body.lines);
        break;
    case MESSAGE_SAMPLES:
        link->samples = reallocate(link->samples, link->sample_count + samples, sizeof(sample));
        memcpy(link->samples + link->sample_count, m->body.samples, m->length);
        link->sample_count += samples;
        break;
    case MESSAGE_FIT:
        if (link->fits) {
            fits_put(link->fits, link->asked.benchmark, link->asked.index, m->body.fit);
        }
        break;
    case MESSAGE_PLATFORM:
        copy_line(link->platform, sizeof link->platform, m->body.lines);
        break;
    case MESSAGE_DEVICE:
        device_list_add(&link->devices, &m->body.device);
        break;
    default:
        link->answer = m->kind == MESSAGE_OUTCOME ? m->body.outcome : (outcome){0};
        link->answered = true;
    }
}

static void give_up(worker_link *link, failure_kind kind, const char *what) {
    os_stop(&link->process, 0, NULL);
    text where = {0};
    if (link->now != PHASE_LIST) {
        text_printf(&where, " while %s", PHASE_NAMES[link->now]);
    }
    last_words_add(&where, link->words);
    link->answer = outcome_failed(kind, "the worker %s%s", what, text_string(&where));
    text_free(&where);
    link->answered = true;
}

static void take_bytes(worker_link *link, const char *bytes, size_t length) {
    text_add_bytes(&link->inbox, bytes, length);
    message m;
    decode_result decoded = DECODE_INCOMPLETE;
    while (!link->answered && (decoded = message_decode(&link->inbox, &m)) == DECODE_MESSAGE) {
        take_message(link, &m, 0);
    }
    if (decoded == DECODE_GARBLED) {
        give_up(link, FAILURE_CRASH, "sent a garbled message");
    }
}

void link_listen(worker_link *link, int64_t patience_ns, int64_t sharing) {
    char bytes[8192];
    const int64_t got = os_receive(link->process.channel, bytes, sizeof bytes, patience_ns);
    // Time spent suspended, by Ctrl-Z or a job scheduler, is no silence of the worker's.
    // Nor is time in which it may be waiting for a reader of standard error.
    const int64_t now_ns = os_now_ns();
    link->silent_ns =
        got > 0 || os_is_stalled(stderr)
            ? 0
            : link->silent_ns + MIN(now_ns - link->listened_ns, 2 * TICK_NS) / sharing;
    link->listened_ns = now_ns;
    text how = {0};
    if (got > 0) {
        take_bytes(link, bytes, (size_t)got);
    } else if (got == 0 || os_has_ended(&link->process)) {
        os_stop(&link->process, SECOND, &how);
        give_up(link, FAILURE_CRASH, text_string(&how));
        if (last_words_are_a_wait(link->words)) { // some drivers answer a reset with abort()
            suspect_watchdog(&link->answer, &link->work.device, link->silent_ns);
        }
    } else if (link->silent_ns + os_hung_in_test_ns(&link->process) >
               link->timeout_ns + PROGRESS_INTERVAL_NS) {
        text_printf(&how, "made no progress for %s", readable_time(link->timeout_ns).s);
        give_up(link, FAILURE_TIMEOUT, text_string(&how));
    } else {
        show_progress(link);
    }
    text_free(&how);
}

// A worker that dies meanwhile shows in the wait for its answer.
static void start_worker(worker_link *link) {
    last_words_close(link->words);
    spare_worker *const spare = link->spare;
    if (spare && spare->process.id != 0 && !os_has_ended(&spare->process)) {
        link->process = spare->process;
        link->words = spare->words;
        *spare = (spare_worker){0};
        os_send(link->process.channel, &(request){.kind = REQUEST_ASSIGN}, sizeof(request));
        os_send(link->process.channel, &link->work, sizeof link->work);
        return;
    }
    link->words = last_words_open(&link->work.last_words);
    if (!os_start(&link->process, &link->launch)) {
        die(EXIT_UNAVAILABLE, "cannot start a worker process: %s", strerror(errno));
    }
    os_close(link->work.last_words);
    link->work.keepsake_bytes = link->keepsake->length;
    os_send(link->process.channel, &link->work, sizeof link->work);
    os_send(link->process.channel, link->keepsake->bytes, link->keepsake->length);
}

void link_send(worker_link *link, const request *r) {
    if (r->kind != REQUEST_LIST && resets_are_used_up(&link->work.device)) {
        link->answer = outcome_failed(FAILURE_GIVEN_UP, "the device was given up after two resets");
        link->answered = true;
        link->sample_count = 0;
        return;
    }
    if (r->kind != REQUEST_LIST && link->process.id == 0 && !link->local) {
        resets_await_calm(&link->work.device);
    }
    link->asked = *r;
    link->asked.fit = link->fits ? fits_find(link->fits, r->benchmark, r->index) : r->fit;
    link->answered = false;
    link->silent_ns = 0;
    link->listened_ns = os_now_ns();
    link->sample_count = 0;
    link->now = r->kind == REQUEST_RELEASE ? PHASE_KEEP
                : r->kind == REQUEST_LIST  ? PHASE_LIST
                                           : PHASE_START;
    if (link->in_process) {
        link->local = link->local ? link->local
                                  : worker_open(&link->work, link->benchmarks, take_message, link);
        worker_serve(link->local, &link->asked);
    } else {
        if (link->process.id == 0) {
            start_worker(link);
        }
        os_send(link->process.channel, &link->asked, sizeof link->asked);
    }
}

bool link_collect(worker_link *link, outcome *answer) {
    while (!link->answered && !os_caught_signal()) {
        link_listen(link, TICK_NS, 1);
    }
    *answer = link->answer;
    if (link->answered && answer->kind == FAILURE_RESET) {
        resets_count_one(&link->work.device);
    }
    if (!link->answered) {
        os_stop(&link->process, 0, NULL);
    } else if (status_is_failure((row_status)answer->status) && !answer->nothing_ran) {
        link_stop(link);
    }
    return link->answered;
}

bool link_ask(worker_link *link, const request *r, outcome *answer) {
    link_send(link, r);
    return link_collect(link, answer);
}

void link_dismiss(worker_link *link) {
    if (!link->answered) {
        os_stop(&link->process, 0, NULL);
    } else if (link->process.id != 0) {
        os_send(link->process.channel, &(request){.kind = REQUEST_END}, sizeof(request));
    }
}

void link_stop(worker_link *link) {
    if (link->local) {
        worker_close(link->local);
    }
    text how = {0};
    if (!os_stop(&link->process, MIN(link->timeout_ns, 10 * SECOND), &how)) {
        text_add(&how, " while closing");
        last_words_add(&how, link->words);
        complain("the worker %s. No row is affected.", text_string(&how));
    }
    last_words_close(link->words);
    text_free(&how);
    text_free(&link->inbox);
    text_free(&link->unfinished_line);
    free(link->samples);
    link->local = NULL;
    link->words = NULL;
    link->samples = NULL;
    link->sample_count = 0;
}

static void show_listing_problem(void *context, const char *lines) {
    *(bool *)context = true;
    complain("%.*s", (int)strlen(lines) - 1, lines);
}

device_list link_list_devices(worker_link link) {
    bool had_problem = false;
    link.on_lines = show_listing_problem;
    link.context = &had_problem;
    outcome answer;
    if (!link_ask(&link, &(request){.kind = REQUEST_LIST}, &answer)) {
        os_die_of_signal(os_caught_signal());
    }
    if (link.spare && link.devices.count == 1 && !had_problem) {
        *link.spare = (spare_worker){.process = link.process, .words = link.words};
        link.process = (os_process){0};
        link.words = NULL;
    }
    link_stop(&link);
    if (answer.status != STATUS_OK) {
        die(EXIT_UNAVAILABLE,
            "an OpenCL driver %s while devices were being listed: %s.%s%s%s\nTo leave a driver "
            "out, set OCL_ICD_VENDORS to a folder with only the other files of "
            "/etc/OpenCL/vendors.",
            answer.status == STATUS_TIMEOUT ? "hung" : "crashed", answer.detail,
            *link.platform ? " The last platform reached was " : "", link.platform,
            *link.platform ? "." : "");
    }
    if (link.devices.count == 0) {
        die(EXIT_UNAVAILABLE, "no OpenCL device %s",
            had_problem ? "could be listed"
                        : "found. Install a driver: `apt install pocl-opencl-icd` runs on any CPU. "
                          "For a GPU, install nvidia-opencl-icd, intel-opencl-icd or "
                          "mesa-opencl-icd, or the vendor's own.");
    }
    return link.devices;
}
