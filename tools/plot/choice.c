#include "plot/kinds.h"

#include <stdlib.h>

#include "dataset/point.h"
#include "survey/survey.h"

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

static void add_pictures_of(gallery *pictures, const comparison *c, const surveyed *device) {
    const subject s = {text_string(&device->title), c->groups[device->group].name, &device->found,
                       select_group(c, device->group), select_group(c, device->host_group)};
    add_roofline(pictures, &s);
    for (selection rest = s.own; rest.count > 0;) {
        const selection benchmark = selection_take(&rest, order_benchmarks);
        const answers *const declared = answers_of(benchmark.items[0]->row.benchmark);
        if (declared->races) {
            add_races(pictures, &s, benchmark, declared);
        } else {
            add_size_curves(pictures, &s, benchmark, declared);
        }
        if (declared->pattern_bars) {
            add_pattern_bars(pictures, &s, benchmark, declared->pattern_bars);
        }
        add_heat_maps(pictures, &s, benchmark, declared);
        add_tuning_pictures(pictures, &s, benchmark, declared);
    }
    free(s.own.items);
    free(s.host.items);
}

gallery choose_pictures(const comparison *c, size_t most_devices) {
    gallery pictures = {0};
    add_devices_pictures(&pictures, c);
    for (size_t place = 0, devices = 0; place < c->group_count && devices < most_devices;
         devices++) {
        survey s = survey_make(c, &place, 1);
        if (s.count > 0) {
            add_pictures_of(&pictures, c, s.devices);
        }
        survey_free(&s);
    }
    return pictures;
}
