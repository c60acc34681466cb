#include "tune/loading.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "case/json.h"
#include "case/making.h"
#include "formats/output.h"
#include "os/os.h"

static bool is_case_file(const char *path) {
    const char *const dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".json") == 0;
}

static int order_names(const void *a, const void *b) {
    return compare_naturally(*(char *const *)a, *(char *const *)b);
}

// False if it is no folder.
static bool add_folder(string_list *paths, const char *folder, text *problem) {
    string_list names = {0};
    const bool is_folder = os_list_folder(folder, &names);
    const size_t before = paths->count;
    if (names.count > 0) {
        qsort(names.items, names.count, sizeof *names.items, order_names);
    }
    text path = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (is_case_file(names.items[i]) && names.items[i][0] != '.') {
            text_clear(&path);
            text_printf(&path, "%s%s%s", folder, folder[os_folder_length(folder)] ? "/" : "",
                        names.items[i]);
            string_list_add(paths, path.bytes);
        }
    }
    if (is_folder && paths->count == before && problem->length == 0) {
        text_printf(problem, "the folder %s has no case file. Their names end in .json", folder);
    }
    text_free(&path);
    string_list_free(&names);
    return is_folder;
}

// Parts the operands into case files, and the sources of a case that the options describe.
static bool sort_operands(const string_list *operands, string_list *paths, description *sources,
                          text *problem) {
    const char *stray = NULL;
    for (size_t i = 0; i < operands->count; i++) {
        const char *const typed = operands->items[i];
        if (add_folder(paths, typed, problem)) {
            continue;
        }
        if (is_case_file(typed)) {
            string_list_add(paths, typed);
            continue;
        }
        description_add_option(sources, case_key_named("source", false), typed);
        stray = i > 0 && !os_same_path(typed, typed) ? typed : stray;
    }
    if (problem->length > 0) {
        return false;
    }
    if (operands->count == 0) {
        text_add(problem, "name a .cl file or a case file. `clsweep-kernel --help` has examples.");
    } else if (stray) {
        text_printf(problem,
                    "there is no file %s. Each argument needs its own --arg, and a LIST with "
                    "spaces needs quotes.",
                    stray);
    } else if (paths->count > 0 && sources->count > 0) {
        text_printf(problem, "name either case files or sources. %s is no .json file.",
                    sources->items->value);
    } else if (paths->count > MOST_CASES) {
        text_printf(problem, "the limit is %d cases in a run", MOST_CASES);
    }
    return problem->length == 0;
}

static bool add_case(case_list *out, description *said, bool quick, text *problem) {
    kernel_case *const added = &out->items[out->count];
    const bool valid = case_make(added, said, &out->files, quick, problem);
    added->number = out->count++;
    return valid;
}

static bool read_cases(case_list *out, const string_list *operands, const case_options *given,
                       bool quick, text *problem) {
    string_list paths = {0};
    description said = {0};
    file_store own = {0}; // workers have no use for the case files themselves
    bool valid = sort_operands(operands, &paths, &said, problem);
    out->items = allocate(valid ? paths.count : 0, sizeof *out->items);
    for (size_t i = 0; valid && i < MAX(paths.count, 1); i++) {
        if (paths.count > 0) {
            const text_file *const file = store_text(&own, paths.items[i], problem);
            valid = file &&
                    description_from_json(&said, file->path, text_string(&file->contents), problem);
            output_protect(paths.items[i]);
        }
        description_overlay(&said, &given->options, given->last_only);
        valid = valid && add_case(out, &said, quick, problem);
        store_free(&own);
    }
    description_free(&said);
    string_list_free(&paths);
    return valid;
}

static void keep_cases(const case_list *self, text *keepsake) {
    text_add_bytes(keepsake, &self->answers_file, sizeof self->answers_file);
    text_add_bytes(keepsake, &self->count, sizeof self->count);
    store_keep(&self->files, keepsake);
    for (size_t i = 0; i < self->count; i++) {
        description_keep(&self->items[i].said, keepsake);
    }
}

static bool recall_cases(case_list *out, const char *kept, bool quick, text *problem) {
    size_t count = 0;
    memcpy(&out->answers_file, kept, sizeof out->answers_file);
    memcpy(&count, kept + sizeof out->answers_file, sizeof count);
    kept = store_recall(&out->files, kept + sizeof out->answers_file + sizeof count);
    out->items = allocate(count, sizeof *out->items);
    bool valid = true;
    while (valid && out->count < count) {
        description said = {0};
        kept = description_recall(&said, kept);
        valid = add_case(out, &said, quick, problem);
    }
    return valid;
}

bool cases_load(case_list *out, const string_list *operands, const case_options *given,
                sweep_request *request, text *problem) {
    if (request->in_worker) {
        return recall_cases(out, request->keepsake.bytes, request->quick, problem);
    }
    if (!read_cases(out, operands, given, request->quick, problem)) {
        return false;
    }
    for (size_t i = 0; i < out->files.text_count; i++) {
        output_protect(out->files.texts[i]->path);
    }
    for (size_t i = 0; i < out->files.data_count; i++) {
        output_protect(out->files.data[i]->path);
    }
    out->answers_file = os_scratch_file();
    if (out->answers_file < 0) {
        die(EXIT_UNAVAILABLE, "cannot make a temporary file: %s", strerror(errno));
    }
    os_share_with_children(out->answers_file);
    keep_cases(out, &request->keepsake);
    return true;
}
