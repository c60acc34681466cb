#include "tune/saving.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "os/os.h"

// As in the argument's own .npy file, or else by rows, pixels and lanes.
static size_t find_shape(const argument *a, const snapshot *output, int64_t *sides) {
    const data_file *const file =
        a->expected.file && a->expected.file->is_npy ? a->expected.file : a->input.file;
    int64_t lanes = element_scalars(a->type);
    size_t count = 0;
    if (a->role == ROLE_SUM) {
        return 0;
    }
    if (file && file->is_npy) {
        count = file->header.dimensions;
        memcpy(sides, file->header.shape, count * sizeof *sides);
        lanes = file->header.type.lanes;
    } else if (argument_is_image(a)) {
        for (int d = a->image.dimensions; d-- > 0;) {
            sides[count++] = a->image.size[d];
        }
    } else {
        sides[count++] = output->count / lanes;
    }
    sides[count] = lanes;
    return count + (lanes > 1);
}

static bool write_file(const char *path, const argument *a, const snapshot *output) {
    os_draft draft;
    if (!os_draft_open(&draft, path)) {
        return false;
    }
    int64_t sides[NPY_MOST_DIMENSIONS + 1];
    text header = {0};
    npy_add_header(&header, output->type, sides, find_shape(a, output, sides));
    fwrite(header.bytes, 1, header.length, draft.stream);
    fwrite(output->data, 1, (size_t)snapshot_bytes(output), draft.stream);
    text_free(&header);
    return os_draft_commit(&draft);
}

// What tells the problem and the device from others of the run.
static void add_prefix(const binding *b, const trial *t, text *out) {
    const user_program *const program = b->program;
    const size_t start = out->length;
    if (t->device->index > 0) {
        text_printf(out, "device%" PRId64 "-", t->device->index);
    }
    for (size_t i = 0; i < program->macros.count; i++) {
        if (program->macros.items[i].states_problem) {
            text_printf(out, "%s=%s-", program->macros.items[i].name, b->which.values[i]);
        }
    }
    if (program->global_states_problem && program->globals.named > 1) {
        extent_add(out, &b->which.work_items);
        text_add(out, "-");
    }
    for (char *at = out->bytes + start; *at; at++) {
        *at = isalnum((unsigned char)*at) || strchr("=-+.", *at) ? *at : '_';
    }
}

void save_outputs(const binding *b, trial *t, const snapshot *outputs, const char *title) {
    const char *const folder = b->program->save_folder;
    text path = {0};
    bool saved = os_make_folders(folder);
    for (size_t i = 0; saved && i < b->count; i++) {
        if (outputs[i].data) {
            text_clear(&path);
            text_printf(&path, "%s/", folder);
            add_prefix(b, t, &path);
            text_printf(&path, "%s-%zu.npy", title, i + 1);
            saved = write_file(path.bytes, &b->arguments[i], &outputs[i]);
        }
    }
    if (!saved) {
        text message = {0};
        text_printf(&message, "cannot save outputs in %s: %s\n", folder, strerror(errno));
        trial_say(t, message.bytes);
        scope_fail(&t->cl, FAILURE_FILE, "%s", message.bytes);
        text_free(&message);
    }
    text_free(&path);
}
