#include "tune/saving.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "formats/output.h"

// As in the argument's own .npy file, or else by rows, pixels and lanes. Structs are rows of bytes.
static size_t find_shape(const argument *a, const snapshot *output, int64_t *sides) {
    const data_file *const file =
        a->expected.file && a->expected.file->is_npy ? a->expected.file : a->input.file;
    int64_t lanes = element_scalars(a->type);
    size_t count = 0;
    if (a->layout.is_struct) {
        sides[1] = output->layout.bytes;
        sides[0] = output->bytes / sides[1];
        return 2;
    }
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
        sides[count++] = output->bytes / a->element_bytes;
    }
    sides[count] = lanes;
    return count + (lanes > 1);
}

static bool write_file(const char *path, const argument *a, const snapshot *output, text *problem) {
    os_draft draft;
    if (output_open(&draft, path, problem) != EXIT_OK) {
        return false;
    }
    int64_t sides[NPY_MOST_DIMENSIONS + 1];
    text header = {0};
    npy_add_header(&header, a->layout.is_struct ? a->type.scalar : output->layout.fields->type,
                   sides, find_shape(a, output, sides));
    fwrite(header.bytes, 1, header.length, draft.stream);
    fwrite(output->data, 1, (size_t)output->bytes, draft.stream);
    text_free(&header);
    return output_commit(&draft, path, problem) == EXIT_OK;
}

// What tells the problem and the device from others of the run.
static void add_prefix(const binding *b, const trial *t, text *out) {
    const kernel_case *const c = b->which.of;
    const size_t start = out->length;
    if (c->number > 0) {
        text_printf(out, "case%" PRIu64 "-", c->number + 1);
    }
    if (t->device->index > 0) {
        text_printf(out, "device%" PRId64 "-", t->device->index);
    }
    for (size_t i = 0; i < c->macros.count; i++) {
        if (c->macros.items[i].states_problem) {
            text_printf(out, "%s=%s-", c->macros.items[i].name, b->which.values[i]);
        }
    }
    if (c->global_states_problem && c->tuned.launches->globals.named > 1) {
        extent_add(out, &b->which.work_items);
        text_add(out, "-");
    }
    for (char *at = out->bytes + start; *at; at++) {
        *at = isalnum((unsigned char)*at) || strchr("=-+.", *at) ? *at : '_';
    }
}

void save_outputs(const binding *b, trial *t, const snapshot *outputs, const char *title) {
    const char *const folder = b->which.of->save_folder;
    text path = {0};
    text problem = {0};
    // A worker opens data files as its points need them, so only now are they known.
    const file_store *const inputs = b->which.of->files;
    for (size_t i = 0; i < inputs->data_count; i++) {
        output_protect(inputs->data[i]->path);
    }
    bool saved = true;
    for (size_t i = 0; saved && i < b->count; i++) {
        const operand *const o = &b->which.of->operands[i];
        if (outputs[i].data) {
            text_clear(&path);
            text_printf(&path, "%s/", folder);
            add_prefix(b, t, &path);
            text_printf(&path, "%s-%s", title, o->name ? o->name : "");
            if (!o->name) {
                text_printf(&path, "%zu", i + 1);
            }
            text_add(&path, ".npy");
            saved = write_file(path.bytes, &b->slots[i].is, &outputs[i], &problem);
        }
    }
    if (!saved) {
        text_clear(&path);
        text_printf(&path, "cannot save outputs in %s: %s\n", folder, text_string(&problem));
        trial_say(t, path.bytes);
        scope_fail(&t->cl, FAILURE_FILE, "%s", path.bytes);
    }
    text_free(&problem);
    text_free(&path);
}
