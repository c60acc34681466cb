#include "plot/gallery.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

enum { MOST_SIDE_BY_SIDE = 6, MOST_OWNER_BYTES = 26, MOST_KIND_BYTES = 80 };

comparison overview_make(const dataset *data, const input *in, compare_settings *settings) {
    *settings =
        (compare_settings){.fixed_baseline = true, .threshold_percent = DEFAULT_THRESHOLD_PERCENT};
    comparison c = comparison_make(data, in, settings);
    size_t devices = 0;
    for (size_t g = 0; g < c.group_count; g++) {
        devices += !c.groups[g].is_host;
    }
    if (devices <= MOST_SIDE_BY_SIDE) {
        return c;
    }
    comparison_free(&c);
    settings->baseline = "median";
    return comparison_make(data, in, settings);
}

selection selection_take(selection *rest, int (*order)(const result *, const result *)) {
    selection taken = {rest->items, 0};
    while (taken.count < rest->count &&
           order(&rest->items[taken.count]->row, &rest->items[0]->row) == 0) {
        taken.count++;
    }
    rest->items += taken.count;
    rest->count -= taken.count;
    return taken;
}

const measurement *selection_best(selection s) {
    const measurement *best = s.items[0];
    for (size_t i = 1; i < s.count; i++) {
        best = measurement_beats(s.items[i], best) ? s.items[i] : best;
    }
    return best;
}

selection selection_of_benchmark(selection s, const char *benchmark) {
    while (s.count > 0) {
        const selection next = selection_take(&s, order_benchmarks);
        if (strcmp(next.items[0]->row.benchmark, benchmark) == 0) {
            return next;
        }
    }
    return s;
}

// Adds the runs of letters and digits that fit, in lower case and with hyphens between them.
static void add_slug(text *out, const char *string, size_t most_bytes) {
    const size_t start = out->length;
    while (*string) {
        size_t length = 0;
        while (isalnum((unsigned char)string[length]) && length < most_bytes) {
            length++;
        }
        if (out->length - start + length > most_bytes) {
            return;
        }
        text_add(out, length > 0 && out->length > 0 ? "-" : "");
        for (size_t i = 0; i < length; i++) {
            *text_extend(out, 1) = (char)tolower((unsigned char)string[i]);
        }
        string += MAX(length, 1);
    }
}

void gallery_add(gallery *g, picture *p, const char *owner, const char *kind) {
    text stem = {0};
    add_slug(&stem, owner, MOST_OWNER_BYTES);
    add_slug(&stem, kind, MOST_KIND_BYTES);
    text_add(&p->name, text_string(&stem));
    for (size_t n = 2; numbering_of(&g->names, hash_string(0, p->name.bytes)) < g->count; n++) {
        text_clear(&p->name);
        text_printf(&p->name, "%s-%zu", text_string(&stem), n);
    }
    text_free(&stem);
    g->items = room_for_one_more(g->items, g->count, sizeof *g->items);
    g->items[g->count++] = *p;
}

static int by_point(const void *a, const void *b) {
    return order_points(&(*(const measurement *const *)a)->row,
                        &(*(const measurement *const *)b)->row);
}

// The caller frees the items. A group that does not exist has none.
static selection select_group(const comparison *c, size_t g) {
    selection s = {allocate(g < c->group_count ? c->groups[g].points : 0, sizeof *s.items)};
    for (size_t i = 0; i < c->data->count; i++) {
        if (c->group_of[i] == g) {
            s.items[s.count++] = &c->data->items[i];
        }
    }
    qsort(s.items, s.count, sizeof *s.items, by_point);
    return s;
}

// The host variants of the same machine, from the same run if it has any.
static size_t host_group_beside(const comparison *c, const group *device) {
    size_t found = c->group_count;
    int best = -1;
    for (size_t g = 0; g < c->group_count; g++) {
        const measurement *const other = c->groups[g].first;
        const int likeness = 2 * (strcmp(other->row.label, device->first->row.label) == 0) +
                             (other->file == device->first->file);
        if (c->groups[g].is_host && strcmp(other->row.host, device->first->row.host) == 0 &&
            likeness > best) {
            best = likeness;
            found = g;
        }
    }
    return found;
}

static void add_pictures_of(gallery *pictures, const comparison *c, size_t g) {
    const group *const device = &c->groups[g];
    text title = {0};
    if (!strstr(device->name, device->first->row.device)) {
        text_printf(&title, "%s, ", device->first->row.device);
    }
    text_add(&title, device->name);
    const subject s = {title.bytes, device->name, select_group(c, g),
                       select_group(c, host_group_beside(c, device))};
    add_heat_maps(pictures, &s);
    add_fill_bars(pictures, &s);
    add_size_curves(pictures, &s);
    add_break_even(pictures, &s);
    free(s.own.items);
    free(s.host.items);
    text_free(&title);
}

gallery gallery_make(const comparison *c, size_t most_devices) {
    gallery pictures = {0};
    add_devices_picture(&pictures, c);
    for (size_t place = 0, devices = 0; place < c->group_count && devices < most_devices; place++) {
        if (!c->groups[c->order[place]].is_host) {
            add_pictures_of(&pictures, c, c->order[place]);
            devices++;
        }
    }
    return pictures;
}

void gallery_free(gallery *g) {
    for (size_t i = 0; i < g->count; i++) {
        picture_free(&g->items[i]);
    }
    free(g->items);
    numbering_free(&g->names);
}
