#include "layer.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_RULES = 64, MOST_DEVICES = 16, MISUSE_STATUS = 99 };

#define AS_WORD(name, word) word,
static const char *const ACTION_WORDS[] = {ACTIONS(AS_WORD)};

static const struct {
    const char *word;
    size_t offset;
} NUMBERS[] = {
    {"arg", offsetof(rule, arg)},       {"size", offsetof(rule, size)},
    {"device", offsetof(rule, device)}, {"nth", offsetof(rule, nth)},
    {"from", offsetof(rule, from)},     {"every", offsetof(rule, every)},
    {"one-in", offsetof(rule, one_in)}, {"seed", offsetof(rule, seed)},
    {"least", offsetof(rule, least)},
};

typedef struct {
    _Atomic int64_t seen, fired;
} tally;

static char source[16384]; // the rules point into it
static size_t source_bytes;
static rule rules[MOST_RULES];
static size_t rule_count;
static tally *tallies; // shared between processes
static bool fired_here[MOST_RULES];
static int fired_file, ledger_file, resets_file;
static int64_t device_in_use = ABSENT;

static _Noreturn void refuse(const char *problem, const char *what) {
    fprintf(stderr, "fault layer: %s: %s\n", problem, what);
    _Exit(MISUSE_STATUS);
}

static size_t decode_in_place(char *value) {
    size_t length = 0;
    for (const char *at = value; *at; length++) {
        const bool encoded = at[0] == '%' && at[1] && at[2];
        value[length] = (char)(encoded ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
        at += encoded ? 3 : 1;
    }
    value[length] = '\0';
    return length;
}

static void parse_action(rule *r, const char *word, char *value) {
    while (strcmp(ACTION_WORDS[r->does], word) != 0) {
        if (++r->does == ACTION_COUNT) {
            refuse("no such action", word);
        }
    }
    r->text = value;
    r->text_bytes = decode_in_place(value);
    r->number = strtod(value, NULL);
}

static void parse_condition(rule *r, const char *word, const char *value) {
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        if (strcmp(NUMBERS[i].word, word) == 0) {
            *(int64_t *)((char *)r + NUMBERS[i].offset) = strtoll(value, NULL, 10);
            return;
        }
    }
    if (strcmp(word, "on") == 0) {
        r->on = value;
    } else if (strcmp(word, "kernel") == 0) {
        r->kernel = value;
    } else if (strcmp(word, "then") == 0 && r != rules) {
        r->then = true;
    } else if (strcmp(word, "here") == 0 && r->then) {
        r->here = true;
    } else {
        refuse("no such condition", word);
    }
}

static void parse_rule(rule *r, char *words) {
    *r =
        (rule){.size = ABSENT, .device = ABSENT, .nth = ABSENT, .from = 1, .every = 1, .one_in = 1};
    for (char *word = NULL; (word = strtok_r(words, " \n", &words));) {
        char *value = word + strcspn(word, "=");
        if (*value) {
            *value++ = '\0';
        }
        if (r->text) {
            parse_condition(r, word, value);
        } else {
            parse_action(r, word, value);
        }
    }
    if (!r->text || r->every < 1 || r->one_in < 1) {
        refuse("incomplete rule", "it needs an action, and `every` and `one-in` are 1 or more");
    }
}

static int open_record(const char *name) {
    const char *const folder = getenv("CLSWEEP_FAULT_DIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    const int file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) {
        refuse("cannot open", path);
    }
    return file;
}

static char *keep_source(const char *given) {
    char *const kept = source + source_bytes;
    source_bytes += strlen(given) + 1;
    if (source_bytes > sizeof source) {
        refuse("too long", given);
    }
    return memcpy(kept, given, strlen(given) + 1);
}

static const rule *add_rule(char *words, size_t place) {
    if (rule_count == MOST_RULES) {
        refuse("too many rules", words);
    }
    rule *const r = &rules[rule_count++];
    parse_rule(r, words);
    r->place = place;
    return r;
}

static void add_profile(const char *name, size_t place) {
    if (!profile_rules(name)) {
        refuse("no such profile", name);
    }
    for (char *rest = keep_source(profile_rules(name)), *words = NULL;
         (words = strtok_r(rest, ";", &rest));) {
        add_rule(words, place);
    }
}

void rules_load(void) {
    const char *const given = getenv("CLSWEEP_FAULTS");
    size_t place = 0;
    for (char *rest = keep_source(given ? given : ""), *words = NULL;
         (words = strtok_r(rest, ";", &rest));) {
        const rule *const r = add_rule(words, ++place);
        if (r->does == PROFILE) {
            add_profile(r->text, place);
        }
    }
    fired_file = open_record("fired");
    resets_file = open_record("resets");
    ledger_file = open_record("ledger");
    const int counts = open_record("counts");
    const size_t bytes = MOST_RULES * sizeof *tallies;
    tallies = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, counts, 0);
    if (tallies == MAP_FAILED || ftruncate(counts, (off_t)bytes) != 0) {
        refuse("cannot share", "counts");
    }
    close(counts);
}

static bool names_call(const char *parts, const char *call) {
    for (size_t length = 0; *parts; parts += length + (parts[length] == ',')) {
        length = strcspn(parts, ",");
        if (memmem(call, strlen(call), parts, length)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    char s[256];
} kernel_name;

static kernel_name name_of(cl_kernel kernel) {
    kernel_name name = {""};
    if (kernel) {
        driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name.s, name.s, NULL);
    }
    return name;
}

static bool applies(size_t index, occasion at) {
    const rule *const r = &rules[index];
    return (!r->on || names_call(r->on, at.call)) &&
           (!r->kernel || strcmp(r->kernel, name_of(at.kernel).s) == 0) &&
           (r->size == ABSENT || (size_t)r->size == at.size) && at.size >= (size_t)r->least &&
           (r->device == ABSENT || r->device == device_in_use) &&
           (!r->then || tallies[index - 1].fired > 0) && (!r->here || fired_here[index - 1]);
}

static bool is_drawn(const rule *r, int64_t seen) {
    uint64_t mixed = ((uint64_t)r->seed << 32 | (uint64_t)seen) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return (mixed >> 32) % (uint64_t)r->one_in == 0;
}

const rule *fires(action does, occasion at) {
    const rule *last = NULL;
    for (size_t i = 0; i < rule_count; i++) {
        const rule *const r = &rules[i];
        if (r->does != does || !applies(i, at)) {
            continue;
        }
        const int64_t seen = ++tallies[i].seen;
        if ((r->nth == ABSENT || seen == r->nth) && seen >= r->from && seen % r->every == 0 &&
            is_drawn(r, seen)) {
            fired_here[i] = true;
            tallies[i].fired++;
            dprintf(fired_file, "%zu %s %s %d\n", r->place, ACTION_WORDS[does], at.call, getpid());
            last = r;
        }
    }
    return last;
}

void rules_concern(cl_device_id device) {
    cl_platform_id platform = NULL;
    cl_device_id all[MOST_DEVICES] = {0};
    driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, NULL);
    for (int64_t i = 0; i < MOST_DEVICES; i++) {
        device_in_use = all[i] == device ? i : device_in_use;
    }
}

void record_reset(occasion at, int64_t duration_ns) {
    dprintf(resets_file, "%s %s of size %zu: %.0f ms\n", at.call, name_of(at.kernel).s, at.size,
            (double)duration_ns / MILLISECOND);
}

void ledger_add(const char *kind, int change) {
    dprintf(ledger_file, "%s %+d\n", kind, change);
}
