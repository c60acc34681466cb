#include "plot/kinds.h"

#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "summary/screen.h"

extern const char roofline_gp[];

enum { MOST_KERNELS = 8 }; // in a picture, unless it has more devices

// What a panel must have room for.
typedef struct {
    double least_intensity, most_intensity; // operations for each byte
    double lowest;
} extent;

static void take_in(extent *e, double intensity, double rate) {
    e->least_intensity = fmin(e->least_intensity, intensity);
    e->most_intensity = fmax(e->most_intensity, intensity);
    e->lowest = fmin(e->lowest, rate);
}

// The best point of each problem that counts both its operations and its bytes.
static void add_kernels(picture *p, extent *e, const subject *s, size_t most) {
    text lines = {0};
    text name = {0};
    numbering problems = {0};
    const result *row = NULL;
    for (size_t cursor = 0;
         problems.count < most && (row = findings_next(s->found, &(query){0}, &cursor));) {
        const size_t known = problems.count;
        const query rivals = {row->benchmark, .problem = problem_hash(row), .best = AT_ANY_SIZE};
        if (!rivals.problem || row->operations <= 0 || row->bytes_moved <= 0 ||
            numbering_of(&problems, rivals.problem) < known) {
            continue;
        }
        const result *const best = findings_best(s->found, &rivals);
        const double intensity = (double)best->operations / (double)best->bytes_moved;
        take_in(e, intensity, figure_of(best).value);
        text_clear(&name);
        text_add(&name, best->variant);
        problem_add(&name, best);
        text_add(&name, ": ");
        figure_add(&name, figure_of(best));
        text_printf(&lines, "%e %e %zu\n", intensity, figure_of(best).value,
                    picture_key(p, name.bytes, KEY_MARKER, p->key_count)->style);
    }
    picture_block(p, "kernels", &lines);
    picture_number(p, "kernel_count", (double)problems.count);
    numbering_free(&problems);
    text_free(&name);
}

static bool is_roof(const headline *h, roof kind) {
    return h->line->roof == kind && h->row->status == STATUS_OK;
}

static const headline *first_roof(const headlines *all, roof kind) {
    for (const headline *h = all->items; WITHIN(h, all->items, all->count); h++) {
        if (is_roof(h, kind)) {
            return h;
        }
    }
    return NULL;
}

static size_t roof_word(picture *p, const headline *h) {
    text name = {0};
    text_printf(&name, "%s: ", h->line->name);
    figure_add(&name, figure_of(h->row));
    const size_t word = picture_word(p, name.bytes);
    text_free(&name);
    return word;
}

static int highest_first(const void *left, const void *right) {
    const headline *const a = left;
    const headline *const b = right;
    const int order = ORDER(figure_of(b->row).value, figure_of(a->row).value);
    return order != 0 ? order : ORDER(a->line->place, b->line->place);
}

static void add_ceilings(picture *p, extent *e, const headlines *all, double steepest) {
    headline ceilings[MOST_HEADLINES];
    size_t count = 0;
    for (const headline *h = all->items; WITHIN(h, all->items, all->count); h++) {
        if (is_roof(h, ROOF_OF_ARITHMETIC)) {
            ceilings[count++] = *h;
        }
    }
    qsort(ceilings, count, sizeof *ceilings, highest_first);
    text lines = {0};
    for (size_t i = 0; i < count; i++) {
        const double rate = figure_of(ceilings[i].row).value;
        take_in(e, rate / steepest, rate);
        text_printf(&lines, "%e %zu %zu\n", rate, picture_word(p, ceilings[i].line->name),
                    picture_word(p, readable_rate(rate).s));
    }
    picture_block(p, "ceilings", &lines);
    picture_number(p, "peak", figure_of(ceilings[0].row).value);
}

void add_roofline(gallery *g, const subject *s) {
    const headlines all = headlines_of(s->found);
    const headline *const arithmetic = first_roof(&all, ROOF_OF_ARITHMETIC);
    const headline *const memory = first_roof(&all, ROOF_OF_MEMORY);
    const headline *const cache = first_roof(&all, ROOF_OF_CACHE);
    if (!arithmetic || !memory) {
        return;
    }
    const double bandwidth = figure_of(memory->row).value;
    const double cache_bandwidth = cache ? figure_of(cache->row).value : 0;
    text note = {0};
    text_printf(&note, "Below %s operations a byte, %s code waits for memory.",
                readable_rate(figure_of(arithmetic->row).value / bandwidth).s,
                arithmetic->line->name);
    picture *const p =
        gallery_open(g, "roofline", 0, roofline_gp, "Roofline: the most that a kernel can reach");
    picture_panel(p, s->heading, note.bytes, PLOT_HEIGHT_PX + 30);
    extent e = {.least_intensity = INFINITY, .lowest = INFINITY};
    add_ceilings(p, &e, &all, fmax(cache_bandwidth, bandwidth));
    add_kernels(p, &e, s, MAX(MOST_KERNELS / g->devices.count, 1));
    picture_number(p, "bandwidth", bandwidth);
    picture_number(p, "bandwidth_text", (double)roof_word(p, memory));
    picture_number(p, "cache", cache_bandwidth);
    picture_number(p, "cache_text", (double)roof_word(p, cache ? cache : memory));
    picture_number(p, "lowest", e.lowest);
    picture_number(p, "least_intensity", e.least_intensity);
    picture_number(p, "most_intensity", e.most_intensity);
    text_free(&note);
}
