#include "checker/runner.h"

#include <errno.h>
#include <stdlib.h>

#include "measure/contents.h"
#include "opencl/discover.h"
#include "opencl/session.h"
#include "tune/binding.h"
#include "tune/planning.h"

#define WORKER_ARGUMENT "--be-the-runner"
#define ENDING_PATIENCE_NS (2 * SECOND)

// The path and the case follow.
typedef struct {
    device_info device;
    bool is_wrapped;
    size_t path_bytes, json_bytes;
} order;

// The answer is a `run`, and then one of these for each memory, with the data of its snapshots. The
// pointers in it mean nothing to the supervisor, other than NULL.
typedef struct {
    remains memory;
    scalar_type types[MOST_FIELDS]; // of its layout
} parcel;

static snapshot *snapshot_of(remains *m, size_t which) {
    return which == 0 ? &m->before : which == 1 ? &m->found : &m->expected;
}
enum { SNAPSHOTS = 3 };

void run_free(run *self) {
    for (size_t i = 0; i < SNAPSHOTS * self->count; i++) {
        snapshot_free(snapshot_of(&self->memories[i / SNAPSHOTS], i % SNAPSHOTS));
    }
    free(self->memories);
    *self = (run){0};
}

typedef enum { RECEIVED, CLOSED, SILENT } reception;

static reception receive(int channel, void *bytes, size_t length, int64_t deadline_ns) {
    for (size_t got = 0; got < length;) {
        const int64_t left_ns = deadline_ns - os_now_ns();
        const int64_t more = os_receive(channel, (char *)bytes + got, length - got, left_ns);
        if (more == 0 || (more < 0 && left_ns <= 0)) {
            return more == 0 ? CLOSED : SILENT;
        }
        got += (size_t)MAX(more, 0);
    }
    return RECEIVED;
}

// ---- In the worker

static void check_guards(const binding *b, trial *t, size_t index) {
    span where;
    pattern data;
    for (band which = BAND_BEFORE; which <= BAND_AFTER && scope_ok(&t->cl) &&
                                   binding_find_guard(b, index, which, false, &where, &data);
         which++) {
        contents_check(&t->cl, where, &data, BY_TRANSFER, "a guard band", USER_POISON);
        if (t->cl.failure.status == STATUS_WRONG) {
            t->cl.failure = outcome_failed(FAILURE_OUT_OF_BOUNDS, "it writes %s %s",
                                           which == BAND_AFTER ? "past the end of" : "ahead of",
                                           b->slots[index].is.title);
        }
    }
}

static void add_remains(run *out, const binding *b, trial *t, size_t index) {
    const argument *const a = &b->slots[index].is;
    out->memories = room_for_one_more(out->memories, out->count, sizeof *out->memories);
    remains *const m = &out->memories[out->count++];
    *m = (remains){.operand = index, .is_input = a->role == ROLE_IN};
    m->is_bytes = !argument_is_image(a) && !a->layout.is_struct && a->element_bytes == 1 &&
                  a->type.scalar->kind == KIND_UNSIGNED;
    copy_line(m->name, sizeof m->name, a->title);
    m->found = binding_fetch(b, t, index);
    if (a->role == ROLE_IN || a->role == ROLE_INOUT) {
        m->before = binding_original(b, t, index);
    }
    if (argument_is_output(a) && !argument_needs_reference(a)) {
        m->expected = binding_expected(b, t, index);
    }
}

static run run_here(session *on, const instance *which) {
    static const variant ONLY[] = {{.name = "check"}, {0}};
    static const benchmark WITHOUT_AXES = {.variants = ONLY};
    plan planned = {.benchmark = &WITHOUT_AXES, .device = on->device};
    plan_instance(&planned, *which);
    trial t = {.cl = {.session = on}, .planned = &planned, .p = &planned.p, .device = on->device};
    if (planned.skip.length > 0) {
        scope_fail(&t.cl, FAILURE_UNSUPPORTED, "%s", planned.skip.bytes);
    }
    run made = {0};
    binding b = {0};
    session_open(&t.cl);
    if (scope_ok(&t.cl)) {
        binding_open(&b, &t, which);
    }
    if (scope_ok(&t.cl)) {
        binding_poison(&b, &t, USER_POISON);
        binding_run(&b, &t);
    }
    for (size_t i = 0; i < b.count && scope_ok(&t.cl); i++) {
        if (b.slots[i].memory) {
            add_remains(&made, &b, &t, i);
            check_guards(&b, &t, i);
        }
    }
    scope_close(&t.cl);
    plan_free(&planned);
    if (!scope_ok(&t.cl)) {
        run_free(&made);
    }
    made.end = t.cl.failure;
    return made;
}

static void send_run(int channel, const run *made) {
    os_send(channel, made, sizeof *made);
    for (remains *m = made->memories; WITHIN(m, made->memories, made->count); m++) {
        parcel sent = {.memory = *m};
        for (size_t i = 0; i < m->found.layout.count; i++) {
            sent.types[i] = *m->found.layout.fields[i].type;
        }
        os_send(channel, &sent, sizeof sent);
        for (size_t which = 0; which < SNAPSHOTS; which++) {
            const snapshot *const s = snapshot_of(m, which);
            os_send(channel, s->data, s->data ? (size_t)s->bytes : 0);
        }
    }
}

static void ignore_phase(void *context, phase now) {
    (void)context, (void)now;
}

static void ignore_text(void *context, const char *lines) {
    (void)context, (void)lines;
}

// With no guard bands, the simulator knows where each buffer really ends.
static void take_unguarded(void *context, const device_info *found) {
    device_info *const device = context;
    *device = *found;
    device->guard_bytes = 0;
}

static _Noreturn void serve(int channel) {
    // What kernels print and compilers chatter is not for the user of `check`.
    os_mute_errors();
    os_take_stdout();
    static device_info device;
    session on = {.device = &device, .observer = {.progress = ignore_phase, .say = ignore_text}};
    for (order o; receive(channel, &o, sizeof o, INT64_MAX) == RECEIVED;) {
        char *const path = allocate(o.path_bytes + o.json_bytes, 1);
        receive(channel, path, o.path_bytes + o.json_bytes, INT64_MAX);
        if (!o.is_wrapped) {
            device = o.device;
        } else if (!on.context) {
            discover_devices(&(discovery){.platform = ignore_text,
                                          .device = take_unguarded,
                                          .problem = ignore_text,
                                          .context = &device});
        }
        subject *const s = allocate(1, sizeof *s);
        text problem = {0};
        run made = subject_open(s, path, path + o.path_bytes, &problem)
                       ? run_here(&on, &s->first)
                       : (run){.end = outcome_failed(FAILURE_FILE, "%s", problem.bytes)};
        send_run(channel, &made);
        run_free(&made);
        text_free(&problem);
        subject_close(s);
        free(s);
        free(path);
    }
    session_close(&on);
    exit(EXIT_OK);
}

void runner_serve_if_asked(int argc, char **argv) {
    const int channel =
        argc == 2 && strcmp(argv[1], WORKER_ARGUMENT) == 0 ? os_channel_to_parent() : -1;
    if (channel >= 0) {
        serve(channel);
    }
}

// ---- In its supervisor

static void start(runner *self) {
    text own = {0};
    os_program_folder(&own);
    text_add(&own, "/clsweep-check");
    char **const words = allocate(self->wrapper.count + 3, sizeof *words);
    for (size_t i = 0; i < self->wrapper.count; i++) {
        words[i] = self->wrapper.items[i];
    }
    words[self->wrapper.count] = own.bytes;
    words[self->wrapper.count + 1] = (char[]){WORKER_ARGUMENT};
    const os_launch launch = {.path = self->wrapper.count > 0 ? words[0] : NULL,
                              .arguments = words,
                              .environment = &self->settings};
    if (!os_start(&self->process, &launch)) {
        die(EXIT_UNAVAILABLE, "cannot start a worker process: %s", strerror(errno));
    }
    free(words);
    text_free(&own);
}

static reception receive_run(int channel, run *out, int64_t patience_ns) {
    run head = {0};
    reception state =
        receive(channel, &head, sizeof head, saturating_sum(os_now_ns(), patience_ns));
    out->end = head.end;
    out->memories = state == RECEIVED ? allocate(head.count, sizeof *out->memories) : NULL;
    for (parcel sent; state == RECEIVED && out->count < head.count &&
                      (state = receive(channel, &sent, sizeof sent, INT64_MAX)) == RECEIVED;) {
        remains *const m = &out->memories[out->count++];
        *m = sent.memory;
        layout own = m->found.layout;
        for (size_t i = 0; i < own.count; i++) {
            own.fields[i].type = scalar_type_of(sent.types[i].kind, sent.types[i].bytes);
        }
        for (size_t which = 0; which < SNAPSHOTS; which++) {
            const snapshot *const far = snapshot_of(&sent.memory, which);
            snapshot *const near = snapshot_of(m, which);
            *near = far->data ? snapshot_make(&own, far->bytes) : (snapshot){0};
            state = state == RECEIVED ? receive(channel, near->data, (size_t)near->bytes, INT64_MAX)
                                      : state;
        }
    }
    return state;
}

run runner_run(runner *self, const char *path, const text *json, int64_t patience_ns) {
    if (self->process.id == 0) {
        start(self);
    }
    const int channel = self->process.channel;
    const order o = {.device = self->device,
                     .is_wrapped = self->wrapper.count > 0,
                     .path_bytes = strlen(path) + 1,
                     .json_bytes = json->length + 1};
    os_send(channel, &o, sizeof o);
    os_send(channel, path, o.path_bytes);
    os_send(channel, json->bytes, o.json_bytes);
    run made = {0};
    const reception state = receive_run(channel, &made, patience_ns);
    if (state != RECEIVED) {
        text how = {0};
        os_stop(&self->process, state == CLOSED ? ENDING_PATIENCE_NS : 0, &how);
        run_free(&made);
        made.end = state == CLOSED ? outcome_failed(FAILURE_CRASH, "its process %s", how.bytes)
                                   : outcome_failed(FAILURE_TIMEOUT, "it did not end within %s",
                                                    readable_time(patience_ns).s);
        text_free(&how);
    } else if (status_is_failure((row_status)made.end.status) && !made.end.nothing_ran) {
        runner_stop(self); // a driver may silently do nothing from here on
    }
    return made;
}

void runner_stop(runner *self) {
    os_stop(&self->process, ENDING_PATIENCE_NS, NULL);
}

void runner_free(runner *self) {
    runner_stop(self);
    string_list_free(&self->wrapper);
    string_list_free(&self->settings);
}
