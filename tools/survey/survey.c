#include "survey/survey.h"

#include <stdlib.h>
#include <string.h>

comparison overview_make(const dataset *data, const input *in, compare_settings *settings) {
    enum { MOST_SIDE_BY_SIDE = 6 };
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

static void add_title(text *out, const group *device) {
    const result *const row = &device->first->row;
    if (*row->model && strcmp(row->model, row->device) != 0) {
        text_add(out, row->model);
    }
    if (!strstr(device->name, row->device)) {
        text_join(out, ", ", row->device);
    }
    text_join(out, ", ", device->name);
}

survey survey_make(const comparison *c, size_t *place, size_t most) {
    most = MIN(most, c->group_count);
    survey s = {allocate(most, sizeof *s.devices),
                .with_lines = allocate(most, sizeof *s.with_lines)};
    for (; *place < c->group_count && s.count < most; ++*place) {
        const group *const device = &c->groups[c->order[*place]];
        if (!device->is_host) {
            surveyed *const d = &s.devices[s.count];
            *d = (surveyed){c->order[*place], host_group_beside(c, device), {.host = &d->host}};
            add_title(&d->title, device);
            s.with_lines[s.count++] = (screen_device){device->name, &d->found};
        }
    }
    for (size_t i = 0; i < c->data->count; i++) {
        for (surveyed *d = s.devices; WITHIN(d, s.devices, s.count); d++) {
            if (c->group_of[i] == d->group || c->group_of[i] == d->host_group) {
                findings_add_pooled(c->group_of[i] == d->group ? &d->found : &d->host,
                                    &c->data->items[i]);
            }
        }
    }
    // A device that stands alone has room for its whole title.
    if (s.count == 1) {
        s.with_lines[0].name = text_string(&s.devices[0].title);
    }
    s.count_with_lines = screen_keep_devices_with_lines(s.with_lines, s.count);
    return s;
}

void survey_free(survey *s) {
    for (surveyed *d = s->devices; WITHIN(d, s->devices, s->count); d++) {
        findings_free(&d->found);
        findings_free(&d->host);
        text_free(&d->title);
    }
    free(s->devices);
    free(s->with_lines);
}
