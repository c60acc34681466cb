#include "report/page.h"

#include <stdlib.h>
#include <string.h>

#include "compare/views.h"
#include "dataset/point.h"
#include "plot/kinds.h"
#include "survey/survey.h"

enum { MOST_STANDINGS = 12, MOST_IN_SUMMARY = 6, FLEET_DEVICES_IN_DETAIL = 2, NAME_WIDTH = 24 };

static void write_counts(page *p) {
    bool any_failed = false;
    size_t counts[STATUS_COUNT] = {0};
    for (size_t i = 0; i < p->c->data->count; i++) {
        counts[p->c->data->items[i].row.status]++;
        any_failed |= p->c->data->items[i].failure != NULL;
    }
    text parts = {0};
    for (size_t status = 0; status < STATUS_COUNT; status++) {
        if (counts[status] > 0) {
            text_join(&parts, ", ", "");
            text_printf(&parts, "%zu %s", counts[status], STATUS_NAMES[status]);
        }
    }
    page_printf(p, "%zu point%s: %s.%s", p->c->data->count, plural(p->c->data->count),
                text_string(&parts), any_failed ? "" : " No point failed.");
    text_free(&parts);
}

static void write_summary(page *p) {
    size_t place = 0;
    survey s = survey_make(p->c, &place, MOST_IN_SUMMARY);
    if (s.count_with_lines > 0) {
        page_section(p, "Summary");
        if (s.count_with_lines == 1) {
            page_printf(p, "%s", s.with_lines[0].name);
        } else if (p->c->against_median) {
            page_printf(p, "The devices that are furthest behind the median.");
        }
        screen lines = screen_make(s.with_lines, s.count_with_lines);
        table t = {0};
        for (size_t at = 0; at < lines.columns; at++) {
            string_list_add(&t.headings, lines.cells.items[at]);
        }
        for (size_t row = 1; row * lines.columns < lines.cells.count; row++) {
            for (size_t at = 0; at < lines.columns; at++) {
                table_add(&t, screen_cell(&lines, row, at));
            }
        }
        page_take_table(p, &t);
        string_list_free(&lines.cells);
    }
    survey_free(&s);
}

static void write_environment_of(page *p, const result *row, const string_list *names,
                                 size_t count) {
    table t = {0};
    text value = {0};
    table_add_headings(&t, "device");
    text_add(&value, row->device);
    if (count > 1) {
        text_printf(&value, " (%zu groups)", count);
    }
    string_list_add(&t.headings, value.bytes);
    for (size_t i = 1; i < names->count; i++) {
        const cell field = result_field(row, names->items[i], &value);
        text words = {0};
        cell_add_readable(&words, field);
        const bool repeats_name =
            strcmp(names->items[i], "model") == 0 && strcmp(row->model, row->device) == 0;
        if (!cell_is_empty(field) && !repeats_name) {
            table_add(&t, text_cell(names->items[i]));
            table_take(&t, &words);
        }
        text_free(&words);
    }
    if (count == 1 && *row->started) {
        table_add(&t, text_cell("started"));
        table_add(&t, text_cell(row->started));
    }
    page_take_table(p, &t);
    text_free(&value);
}

// Groups that differ only in their host or slot share a table.
static void write_environment(page *p) {
    const comparison *const c = p->c;
    string_list names = {0};
    string_list_split(&names,
                      "device model device_type compute_units clock_mhz memory_bytes cache_bytes "
                      "platform driver opencl os cpu host_threads tool label",
                      " ");
    numbering kinds = {0};
    size_t *const counts = allocate(c->group_count, sizeof *counts);
    size_t *const examples = allocate(c->group_count, sizeof *examples);
    // Devices come first, and their rows describe the host too.
    for (size_t g = 0; g < c->group_count && c->groups[g].is_host == c->groups[0].is_host; g++) {
        const size_t kind = numbering_of(&kinds, fields_hash(&c->groups[g].first->row, &names));
        examples[kind] = counts[kind]++ == 0 ? g : examples[kind];
    }
    page_section(p, "Environment");
    size_t kind = 0;
    for (; kind < kinds.count && page_has_room(p); kind++) {
        write_environment_of(p, &c->groups[examples[kind]].first->row, &names, counts[kind]);
    }
    if (kind < kinds.count) {
        page_printf(p, "%zu more environments are left out for room.", kinds.count - kind);
    }
    free(counts);
    free(examples);
    numbering_free(&kinds);
    string_list_free(&names);
}

static table headline_view(const comparison *c, size_t g) {
    table t = {0};
    table_add_headings(&t, "work,size,best,shape,repeats,notes");
    text value = {0};
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        const measurement *const m = l->entries[g].best;
        if (!m) {
            continue;
        }
        const bool ok = measurement_has_figure(m);
        table_add(&t, text_cell(l->work));
        table_add(&t, count_cell(CELL_BYTES, m->row.bytes));
        add_figure(&value, &m->row);
        table_take_figure(&t, &value);
        if (ok) {
            add_shape(&value, &m->row);
        }
        table_take(&t, &value);
        table_add(&t, count_cell(CELL_COUNT, ok && m->repeats > 1 ? (int64_t)m->repeats : ABSENT));
        table_add(&t, text_cell(m->row.notes));
    }
    text_free(&value);
    table_drop_empty_columns(&t);
    return t;
}

static void write_headlines(page *p) {
    const comparison *const c = p->c;
    page_section(p, "Headline figures");
    page_printf(p, "The best point of each kind of work: at its largest size or, for times and "
                   "cache-sized figures, the largest that the devices share. 1 GB is 10^9 bytes.");
    const size_t most = c->against_median ? FLEET_DEVICES_IN_DETAIL : c->group_count;
    size_t place = 0;
    for (; place < most && page_has_room(p); place++) {
        p->form->heading(&p->out, 3, c->groups[c->order[place]].name);
        table t = headline_view(c, c->order[place]);
        page_take_table(p, &t);
    }
    if (place < c->group_count) {
        page_printf(p, "%zu more group%s left out. clsweep best shows them all.",
                    c->group_count - place, plural(c->group_count - place));
    }
}

static void write_comparison(page *p) {
    const comparison *const c = p->c;
    if (c->against_median) {
        page_section(p, "Against the median, worst first");
        table t = standings_view(c, MOST_STANDINGS);
        page_take_table(p, &t);
        return;
    }
    size_t *const members = allocate(c->group_count, sizeof *members);
    bool headed = false;
    for (size_t family = 0; family < c->group_count; family++) {
        const side_by_side all = {members, family_members(c, family, members), NAME_WIDTH};
        if (all.count > 1 && !headed) {
            headed = true;
            page_section(p, "Comparison");
            table legend = groups_view(c);
            page_take_table(p, &legend);
            page_printf(p, "A ratio above 1 is faster than the first column.");
        }
        if (all.count > 1) {
            table t = side_by_side_view(c, all);
            page_take_table(p, &t);
        }
    }
    free(members);
}

void write_report(text *out, const page_form *form, const comparison *c,
                  const reproducers *programs, const char *title) {
    // Each section may fill the page up to its share, so that none crowds out those after it.
    static const struct {
        void (*write)(page *);
        size_t percent;
    } SECTIONS[] = {{write_counts, 40},      {write_card, 40},      {write_failures, 40},
                    {write_summary, 50},     {write_pictures, 50},  {write_environment, 62},
                    {write_reproducers, 82}, {write_headlines, 85}, {write_comparison, 95},
                    {write_skips, 100}};
    page p = {.form = form, .c = c, .reproducers = programs};
    if (form->picture) {
        p.pictures = choose_pictures(c, false);
    }
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        p.most_bytes = p.picture_bytes + form->most_bytes / 100 * SECTIONS[i].percent;
        SECTIONS[i].write(&p);
    }
    form->open(out, title);
    if (form->contents) {
        form->contents(out, &p.sections);
    }
    text_add_bytes(out, p.out.bytes, p.out.length);
    text_add(out, form->ending);
    string_list_free(&p.sections);
    gallery_free(&p.pictures);
    text_free(&p.out);
}
