#include "checker/simulator.h"

#include <stdlib.h>

// It simulates a few tens of thousands of small work-items a second.
#define LEAST_NS_PER_ITEM (10 * MICROSECOND)
enum { MOST_LOG_BYTES = 16384 };

// Its limits are raised to those of any real device.
static const char *const SETTINGS[] = {
    "OCLGRIND_DATA_RACES=1",
    "OCLGRIND_MAX_ERRORS=1",
    "OCLGRIND_MAX_WGSIZE=8192",
    "OCLGRIND_GLOBAL_MEM_SIZE=2147483647",
    "OCLGRIND_LOCAL_MEM_SIZE=16777216",
    "OCLGRIND_CONSTANT_MEM_SIZE=268435456",
};

static bool find_program(const char *name, text *path) {
    string_list folders = {0};
    const char *const all = getenv("PATH");
    string_list_split(&folders, all ? all : "", ":");
    bool found = false;
    for (size_t i = 0; !found && i < folders.count; i++) {
        text_clear(path);
        text_printf(path, "%s/%s", folders.items[i], name);
        found = os_same_path(path->bytes, path->bytes);
    }
    string_list_free(&folders);
    return found;
}

bool simulator_open(simulator *self, int64_t patience_ns) {
    text word = {0};
    if (find_program("oclgrind", &word) && (self->log = os_scratch_file()) >= 0) {
        self->patience_ns = patience_ns;
        os_share_with_children(self->log);
        string_list_add(&self->runner.wrapper, word.bytes);
    }
    text_free(&word);
    return self->runner.wrapper.count > 0;
}

void simulator_close(simulator *self) {
    if (self->runner.wrapper.count > 0) {
        os_close(self->log);
    }
    runner_free(&self->runner);
}

// A report's first line says what happened, at an address that helps nobody. A later one is
// "At line 7 (column 5) of kernel.cl:".
static void describe_report(text *out, const char *log) {
    log += strspn(log, " \t\n");
    const size_t title = strcspn(log, "\n");
    const char *const address = strstr(log, " address 0x");
    text_add_bytes(out, log, address && address < log + title ? (size_t)(address - log) : title);
    const char *const place = strstr(log, "At line ");
    const char *const file = place ? strstr(place, " of ") : NULL;
    if (file) {
        text_printf(out, ", at line %ld%.*s", strtol(place + strlen("At line "), NULL, 10),
                    (int)strcspn(file, ":\n"), file);
    }
}

// Its settings are read when it starts.
static void choose_manner(simulator *self, bool only_ends, bool unoptimised) {
    string_list *const settings = &self->runner.settings;
    if (settings->count > 0 && only_ends == self->only_ends && unoptimised == self->unoptimised) {
        return;
    }
    runner_stop(&self->runner);
    self->only_ends = only_ends;
    self->unoptimised = unoptimised;
    string_list_free(settings);
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        string_list_add(settings, SETTINGS[i]);
    }
    char log[64];
    snprintf(log, sizeof log, "OCLGRIND_LOG=/dev/fd/%d", self->log);
    string_list_add(settings, log);
    string_list_add(settings, only_ends ? "OCLGRIND_QUICK=1" : "OCLGRIND_QUICK=0");
    string_list_add(settings, unoptimised ? "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable"
                                          : "OCLGRIND_BUILD_OPTIONS=");
}

static simulation attempt(simulator *self, const char *path, const text *json) {
    simulation made = {.ran = runner_run(&self->runner, path, json, self->patience_ns)};
    char log[MOST_LOG_BYTES + 1] = "";
    os_read_at(self->log, log, (size_t)MIN(os_file_bytes(self->log), MOST_LOG_BYTES), 0);
    if (*log) {
        runner_stop(&self->runner); // it reports only its first error
        os_cut_back(self->log, 0);
    }
    const bool gave_up = strstr(log, "OCLGRIND FATAL ERROR") != NULL;
    if (*log && !gave_up) {
        made.how = SIMULATED_UNDEFINED;
        describe_report(&made.words, log);
    } else if (gave_up || made.ran.end.status != STATUS_OK) {
        made.how = SIMULATED_NOT;
        text_add(&made.words, gave_up ? "it uses what Oclgrind lacks" : made.ran.end.detail);
    } else {
        made.how = self->only_ends ? SIMULATED_ENDS : SIMULATED_WHOLE;
    }
    const outcome end = made.ran.end;
    if (made.how != SIMULATED_WHOLE) {
        run_free(&made.ran);
        made.ran.end = end;
    }
    return made;
}

simulation simulator_run(simulator *self, const subject *s, const char *path, const text *json) {
    if (s->whole.number != self->subject_number) {
        self->subject_number = s->whole.number;
        choose_manner(self,
                      extent_total(&s->first.lead.global) > self->patience_ns / LEAST_NS_PER_ITEM,
                      false);
    }
    for (;;) {
        simulation made = attempt(self, path, json);
        const bool is_slow = made.ran.end.status == STATUS_TIMEOUT;
        if (made.how != SIMULATED_NOT || made.ran.end.status == STATUS_SKIPPED ||
            (is_slow ? self->only_ends : self->unoptimised)) {
            return made;
        }
        // Its optimiser makes some instructions that it cannot run.
        choose_manner(self, self->only_ends || is_slow, self->unoptimised || !is_slow);
        simulation_free(&made);
    }
}

void simulation_free(simulation *self) {
    run_free(&self->ran);
    text_free(&self->words);
}
