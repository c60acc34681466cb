#include "library/recipes.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "library/link.h"

typedef struct {
    recipe *made;
    uint64_t binary_hash; // if it was loaded from one
} program_note;

// A recipe that is being written. Starts as {0}.
typedef struct {
    char *parts;
    size_t bytes;
    uint64_t hash;
    bool lacks_source;
} draft;

static recipe *recipes;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add_bytes(draft *d, const void *bytes, size_t length) {
    char *const grown = board->keeps_contents ? realloc(d->parts, d->bytes + length + 1) : NULL;
    if (grown) {
        d->parts = grown;
        memcpy(grown + d->bytes, bytes, length);
        d->bytes += length;
    }
    d->lacks_source |= !grown;
}

static void add_part(draft *d, part_kind kind, const char *string) {
    string = string ? string : "";
    const part_head head = {.kind = kind, .bytes = strlen(string) + 1};
    add_bytes(d, &head, sizeof head);
    add_bytes(d, string, head.bytes);
    // A launch stays the same one when the application runs in another folder.
    d->hash = kind == PART_FOLDER ? d->hash : mix_bytes(d->hash + kind, string, head.bytes);
}

static void add_source(draft *d, part_kind kind, cl_program program) {
    size_t bytes = 0;
    char *const source = PASS(clGetProgramInfo, program, CL_PROGRAM_SOURCE, 0, NULL, &bytes) == 0
                             ? calloc(bytes + 1, 1)
                             : NULL;
    if (source && PASS(clGetProgramInfo, program, CL_PROGRAM_SOURCE, bytes, source, NULL) == 0 &&
        (*source || kind == PART_HEADER)) {
        add_part(d, kind, source);
    } else {
        const program_note *const note = handle_find(program, NOTED_PROGRAM);
        char hash[WORD_BYTES];
        snprintf(hash, sizeof hash, "%" PRIx64, note ? note->binary_hash : 0);
        add_part(d, PART_OPAQUE, hash);
        d->lacks_source = true;
    }
    free(source);
}

static draft begin_unit(const char *options) {
    draft d = {0};
    char *const folder = getcwd(NULL, 0);
    add_part(&d, PART_FOLDER, folder);
    add_part(&d, PART_OPTIONS, options);
    free(folder);
    return d;
}

static program_note *note_of(cl_program program) {
    program_note *const note = handle_find(program, NOTED_PROGRAM);
    return note ? note : handle_note(program, NOTED_PROGRAM, sizeof *note);
}

// Frees the draft.
static void finish(draft *d, cl_program program) {
    pthread_mutex_lock(&lock);
    recipe *r = recipes;
    while (r && r->hash != d->hash) {
        r = r->next;
    }
    const size_t bytes = d->lacks_source ? 0 : d->bytes;
    if (!r && (r = malloc(sizeof *r + bytes))) {
        *r = (recipe){.next = recipes, .hash = d->hash, .has_source = bytes > 0, .bytes = bytes};
        memcpy(r->parts, bytes > 0 ? d->parts : "", bytes);
        recipes = r;
    }
    pthread_mutex_unlock(&lock);
    program_note *const note = note_of(program);
    if (note) {
        note->made = r;
    }
    free(d->parts);
}

recipe *recipe_of(cl_program program) {
    const program_note *const note = handle_find(program, NOTED_PROGRAM);
    return note ? note->made : NULL;
}

const char *recipe_next(const recipe *r, size_t *at, part_kind *kind) {
    if (*at >= r->bytes) {
        return NULL;
    }
    part_head head;
    memcpy(&head, r->parts + *at, sizeof head);
    *kind = (part_kind)head.kind;
    *at += sizeof head + head.bytes;
    return r->parts + *at - head.bytes;
}

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

static cl_program from_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *code) {
    cl_program program = PASS(clCreateProgramWithSource, context, count, strings, lengths, code);
    handle_note(program, NOTED_PROGRAM, sizeof(program_note));
    return program;
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *lengths, const unsigned char **binaries,
                              cl_int *statuses, cl_int *code) {
    cl_program program =
        PASS(clCreateProgramWithBinary, context, count, devices, lengths, binaries, statuses, code);
    program_note *const note = handle_note(program, NOTED_PROGRAM, sizeof *note);
    if (note) {
        note->binary_hash = mix_bytes(0, binaries[0], lengths[0]);
    }
    return program;
}

// The recipe comes first, since the callback may already make kernels.
static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, build_callback callback, void *context) {
    draft d = begin_unit(options);
    add_source(&d, PART_SOURCE, program);
    finish(&d, program);
    return PASS(clBuildProgram, program, count, devices, options, callback, context);
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, build_callback callback, void *context) {
    draft d = begin_unit(options);
    for (cl_uint i = 0; headers && names && i < header_count && headers[i]; i++) {
        add_part(&d, PART_HEADER_NAME, names[i]);
        add_source(&d, PART_HEADER, headers[i]);
    }
    add_source(&d, PART_SOURCE, program);
    finish(&d, program);
    return PASS(clCompileProgram, program, count, devices, options, header_count, headers, names,
                callback, context);
}

static cl_program link_units(cl_context context, cl_uint count, const cl_device_id *devices,
                             const char *options, cl_uint unit_count, const cl_program *units,
                             build_callback callback, void *callback_context, cl_int *code) {
    draft d = {0};
    for (cl_uint i = 0; units && i < unit_count; i++) {
        const recipe *const unit = recipe_of(units[i]);
        add_bytes(&d, unit ? unit->parts : "", unit ? unit->bytes : 0);
        d.hash = mix_word(d.hash, unit ? unit->hash : 0);
        d.lacks_source |= !unit || !unit->has_source;
    }
    add_part(&d, PART_LINK, options);
    cl_program program = PASS(clLinkProgram, context, count, devices, options, unit_count, units,
                              callback, callback_context, code);
    finish(&d, program);
    return program;
}

COUNT_REFERENCES(program, cl_program, Program)

void recipes_install(cl_icd_dispatch *hooks) {
    hooks->clCreateProgramWithSource = from_source;
    hooks->clCreateProgramWithBinary = from_binary;
    hooks->clBuildProgram = build;
    hooks->clCompileProgram = compile;
    hooks->clLinkProgram = link_units;
    hooks->clRetainProgram = retain_program;
    hooks->clReleaseProgram = release_program;
}
