#include "plot/kinds.h"

#include <math.h>

#include "base/units.h"
#include "summary/screen.h"

extern const char roofline_gp[];

enum { MOST_KERNELS = 8 };

typedef struct {
    picture *p;
    size_t key_width;
    double least_intensity, most_intensity; // operations for each byte
    double lowest;
} canvas;

static size_t add_key(canvas *c, text *name, const result *row) {
    text_add(name, ": ");
    figure_add(name, figure_of(row));
    c->key_width = MAX(c->key_width, display_width(name->bytes));
    const size_t word = picture_word(c->p, name->bytes);
    text_clear(name);
    return word;
}

static void take_in(canvas *c, double intensity, double rate) {
    c->least_intensity = fmin(c->least_intensity, intensity);
    c->most_intensity = fmax(c->most_intensity, intensity);
    c->lowest = fmin(c->lowest, rate);
}

// The best point of each problem that counts both its operations and its bytes.
static void add_kernels(canvas *c, const subject *s) {
    text lines = {0};
    text name = {0};
    numbering problems = {0};
    const result *row = NULL;
    for (size_t cursor = 0;
         problems.count < MOST_KERNELS && (row = findings_next(s->found, &(query){0}, &cursor));) {
        const size_t known = problems.count;
        const query rivals = {row->benchmark, .problem = problem_hash(row), .best = AT_ANY_SIZE};
        if (!rivals.problem || row->operations <= 0 || row->bytes_moved <= 0 ||
            numbering_of(&problems, rivals.problem) < known) {
            continue;
        }
        const result *const best = findings_best(s->found, &rivals);
        const double intensity = (double)best->operations / (double)best->bytes_moved;
        take_in(c, intensity, figure_of(best).value);
        text_add(&name, best->variant);
        problem_add(&name, best);
        text_printf(&lines, "%e %e %zu\n", intensity, figure_of(best).value,
                    add_key(c, &name, best));
    }
    picture_block(c->p, "kernels", &lines);
    picture_number(c->p, "kernel_count", (double)problems.count);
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

// Returns the highest of them.
static double add_roofs(canvas *c, const char *block, const headlines *all, roof kind) {
    text lines = {0};
    text name = {0};
    double highest = 0;
    for (const headline *h = all->items; WITHIN(h, all->items, all->count); h++) {
        if (is_roof(h, kind)) {
            const double rate = figure_of(h->row).value;
            highest = fmax(highest, rate);
            c->lowest = kind == ROOF_OF_ARITHMETIC ? fmin(c->lowest, rate) : c->lowest;
            text_add(&name, h->line->name);
            text_printf(&lines, "%e %zu\n", rate, add_key(c, &name, h->row));
        }
    }
    picture_block(c->p, block, &lines);
    text_free(&name);
    return highest;
}

void add_roofline(gallery *g, const subject *s) {
    const headlines all = headlines_of(s->found);
    const headline *const arithmetic = first_roof(&all, ROOF_OF_ARITHMETIC);
    const headline *const memory = first_roof(&all, ROOF_OF_MEMORY);
    if (!arithmetic || !memory) {
        return;
    }
    const double bandwidth = figure_of(memory->row).value;
    text remark = {0};
    text_printf(&remark, "Below %s operations a byte, %s code waits for memory.",
                readable_rate(figure_of(arithmetic->row).value / bandwidth).s,
                arithmetic->line->name);
    picture p = picture_start(roofline_gp, "Roofline, from the device's own figures", s->title,
                              remark.bytes);
    canvas c = {&p, .least_intensity = INFINITY, .lowest = INFINITY};
    const double peak = add_roofs(&c, "ceilings", &all, ROOF_OF_ARITHMETIC);
    add_roofs(&c, "memory", &all, ROOF_OF_MEMORY);
    const double cache = add_roofs(&c, "cache", &all, ROOF_OF_CACHE);
    take_in(&c, c.lowest / fmax(cache, bandwidth), c.lowest);
    take_in(&c, peak / bandwidth, peak);
    add_kernels(&c, s);
    picture_number(&p, "bandwidth", bandwidth);
    picture_number(&p, "cache", cache);
    picture_number(&p, "peak", peak);
    picture_number(&p, "lowest", c.lowest);
    picture_number(&p, "least_intensity", c.least_intensity);
    picture_number(&p, "most_intensity", c.most_intensity);
    picture_number(&p, "key_width", (double)c.key_width);
    gallery_add(g, &p, s->name, "roofline");
    text_free(&remark);
}
