#include "summary/screen.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "os/os.h"

// A line takes the place of an earlier one of its name only if that has no figure.
static void offer(headlines *all, headline offered) {
    size_t at = 0;
    for (; at < all->count && all->items[at].line->place <= offered.line->place; at++) {
        if (strcmp(all->items[at].line->name, offered.line->name) == 0) {
            all->items[at] = all->items[at].row->status == STATUS_OK ? all->items[at] : offered;
            return;
        }
    }
    if (all->count < MOST_HEADLINES) {
        memmove(all->items + at + 1, all->items + at, (all->count++ - at) * sizeof offered);
        all->items[at] = offered;
    }
}

headlines headlines_of(const findings *found) {
    headlines all = {found};
    for (const benchmark_answers *b = DECLARED_ANSWERS; b->benchmark; b++) {
        for (const summary_line *line = b->declared->lines; line && line->name; line++) {
            query rows = query_of(line->rows, b->benchmark);
            const result *row = findings_best(found, &rows);
            if (line->has_cache_levels) {
                all.caches = cache_levels_of(found, rows);
            }
            rows.failed = true;
            row = row ? row : findings_next(found, &rows, &(size_t){0});
            if (row) {
                offer(&all, (headline){line, row});
            }
        }
    }
    return all;
}

// Files of schema 1 have the note on transfers across a bus too.
bool headline_is_flattered(const headline *h) {
    return h->row->status == STATUS_OK && is_cache_sized(h->row) &&
           h->line->rows.best != AT_ANY_SIZE &&
           !(h->line->crosses_bus && strcmp(h->row->device_type, "cpu") != 0);
}

// Adds "101 to 194", in the unit of the row's figure where a bare number is clear.
static void add_range(text *out, const result *row, const char *before, const char *after) {
    figure low;
    figure high;
    if (!finding_is_noisy(row, &low, &high)) {
        return;
    }
    text_add(out, before);
    if (figure_is_rate(low)) {
        text_printf(out, "%s to %s", readable_rate(low.value).s, readable_rate(high.value).s);
    } else {
        figure_add(out, low);
        text_add(out, " to ");
        figure_add(out, high);
    }
    text_add(out, after);
}

void headline_add_detail(text *out, const headlines *all, const headline *one) {
    const result *const row = one->row;
    const summary_line *const line = one->line;
    if (row->status != STATUS_OK) {
        text_add(out, "see clsweep report");
        return;
    }
    add_range(out, row, "noisy: ", "");
    if (row->bytes > 0 && !answers_of(row->benchmark)->size_is_derived) {
        text_join(out, ", ", "");
        text_printf(out, "at %s", readable_bytes(row->bytes).s);
    }
    const bool roundabout =
        line->crosses_bus && choice_index(line->rows.variants, row->variant) > 0;
    const char *const remarks[] = {line->remark, roundabout ? row->variant : NULL,
                                   line->crosses_bus ? row->memory : NULL,
                                   headline_is_flattered(one) ? "cache-sized" : NULL};
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        if (remarks[i] && *remarks[i]) {
            text_join(out, ", ", remarks[i]);
        }
    }
    if (line->crosses_bus && figure_ratio(figure_waited(row), figure_of(row)) < 0.95) {
        text_printf(out, " (%s with the wait)", readable_rate(figure_waited(row).value).s);
    }
    const char *separator = "; ";
    for (size_t i = 0; i < COUNT_OF(line->besides) && line->besides[i].label; i++) {
        const query rows = query_of(line->besides[i].rows, row->benchmark);
        const result *const other = findings_best(all->found, &rows);
        if (other && other != row) {
            text_join(out, separator, line->besides[i].label);
            text_add(out, " ");
            const figure beside = figure_of(other);
            if (figure_is_rate(beside) && beside.unit == figure_of(row).unit) {
                text_add(out, readable_rate(beside.value).s);
            } else {
                figure_add(out, beside);
            }
            separator = ", ";
        }
    }
}

// Rows of schema 1 have only the driver, and a file may hold rows of both schemas.
void screen_add_description(text *out, const findings *found) {
    const result unknown = result_empty();
    const result *row = &unknown;
    const result *next = NULL;
    for (size_t cursor = 0;
         row->compute_units <= 0 && (next = findings_next(found, &(query){0}, &cursor));) {
        row = next;
    }
    if (row->compute_units > 0) {
        text_printf(out, "%" PRId64 " compute unit%s, ", row->compute_units,
                    row->compute_units > 1 ? "s" : "");
    }
    if (row->clock_mhz > 0) {
        text_printf(out, "%" PRId64 " MHz, ", row->clock_mhz);
    }
    if (row->memory_bytes > 0) {
        text_printf(out, "%s, ", readable_bytes(row->memory_bytes).s);
    }
    text_add(out, row->driver);
}

static void take_cell(screen *s, text *value) {
    string_list_add(&s->cells, text_string(value));
    text_clear(value);
}

static void add_line(screen *s, const headlines *devices, size_t count, const char *name) {
    text value = {0};
    string_list_add(&s->cells, name);
    for (const headlines *device = devices; WITHIN(device, devices, count); device++) {
        const headline *h = device->items;
        while (WITHIN(h, device->items, device->count) && strcmp(h->line->name, name) != 0) {
            h++;
        }
        if (h == device->items + device->count) {
            text_add(&value, "-");
        } else if (h->row->status != STATUS_OK) {
            text_add(&value, STATUS_NAMES[h->row->status]);
        } else {
            text_add(&value, count > 1 && headline_is_flattered(h) ? "(cache) " : "");
            figure_add(&value, figure_of(h->row));
            if (count > 1) {
                add_range(&value, h->row, " (", ")");
            }
        }
        take_cell(s, &value);
        if (count == 1) {
            headline_add_detail(&value, device, h);
            take_cell(s, &value);
        }
    }
    text_free(&value);
}

static void add_cache_levels(screen *s, const headlines *devices, size_t count) {
    size_t levels = 0;
    for (size_t i = 0; i < count; i++) {
        levels += devices[i].caches.count;
    }
    if (levels == 0) {
        return;
    }
    text value = {0};
    string_list_add(&s->cells, count == 1 ? "cache levels" : "caches end at");
    for (size_t i = 0; i < count; i++) {
        if (count == 1) {
            text_printf(&value, "%zu seen", levels);
            take_cell(s, &value);
            text_add(&value, levels > 1 ? "end at " : "ends at ");
        }
        text_add(&value, devices[i].caches.count > 0 ? "" : "-");
        cache_levels_add(&value, &devices[i].caches, count == 1 && levels <= 2);
        take_cell(s, &value);
    }
    text_free(&value);
}

static void add_fact(screen *s, const screen_device *devices, size_t count,
                     const summary_fact *fact) {
    string_list cells = {0};
    text words = {0};
    text detail = {0};
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        text_clear(&words);
        fact->describe(devices[i].found, &words, &detail);
        any |= words.length > 0;
        string_list_add(&cells, words.length > 0 ? words.bytes : "-");
    }
    string_list_add(&cells, text_string(&detail));
    for (size_t at = 0; any && at < s->columns; at++) {
        string_list_add(&s->cells, at == 0 ? fact->name : cells.items[at - 1]);
    }
    string_list_free(&cells);
    text_free(&words);
    text_free(&detail);
}

screen screen_make(const screen_device *devices, size_t count) {
    screen s = {.columns = count == 1 ? 3 : count + 1, .figure_columns = count};
    headlines *const each = allocate(count, sizeof *each);
    headlines any = {0};
    string_list_add(&s.cells, "line");
    for (size_t i = 0; i < count; i++) {
        each[i] = headlines_of(devices[i].found);
        for (size_t at = 0; at < each[i].count; at++) {
            offer(&any, each[i].items[at]);
        }
        string_list_add(&s.cells, count == 1 ? "figure" : devices[i].name);
    }
    if (count == 1) {
        string_list_add(&s.cells, "detail");
    }
    for (size_t at = 0; at < any.count; at++) {
        add_line(&s, each, count, any.items[at].line->name);
        if (any.items[at].line->has_cache_levels) {
            add_cache_levels(&s, each, count);
        }
    }
    for (const benchmark_answers *b = DECLARED_ANSWERS; b->benchmark; b++) {
        if (b->declared->fact.name) {
            add_fact(&s, devices, count, &b->declared->fact);
        }
    }
    free(each);
    return s;
}

cell screen_cell(const screen *s, size_t row, size_t at) {
    cell value = text_cell(s->cells.items[row * s->columns + at]);
    value.is_figure = at > 0 && at <= s->figure_columns;
    return value;
}

// Details lose their last parts rather than take a second line.
static void fit_details(screen *s, int terminal_columns) {
    enum { NAME_AND_FIGURE_WIDTH = 30, LEAST_ROOM = 50 };
    const size_t room = (size_t)MAX(terminal_columns - NAME_AND_FIGURE_WIDTH, LEAST_ROOM);
    for (size_t i = s->columns - 1; i < s->cells.count; i += s->columns) {
        char *const detail = s->cells.items[i];
        for (size_t end = MIN(room, strlen(detail)); end > 0 && strlen(detail) > room; end--) {
            if (strchr(",;", detail[end])) {
                detail[end] = '\0';
            }
        }
    }
}

static bool print_table(FILE *stream, const screen_device *devices, size_t count) {
    screen s = screen_make(devices, count);
    if (count == 1) {
        fit_details(&s, os_terminal_columns(stream));
    }
    sheet_column *const columns = allocate(s.columns, sizeof *columns);
    cell *const cells = allocate(s.columns, sizeof *cells);
    for (size_t i = 0; i < s.columns; i++) {
        columns[i].heading = i > 0 ? s.cells.items[i] : "";
    }
    sheet *const out = sheet_open(stream, &(sheet_style){FORMAT_TABLE, .no_header = count == 1},
                                  columns, s.columns);
    for (size_t row = 1; row * s.columns < s.cells.count; row++) {
        for (size_t at = 0; at < s.columns; at++) {
            cells[at] = screen_cell(&s, row, at);
        }
        sheet_row(out, cells);
    }
    free(cells);
    free(columns);
    string_list_free(&s.cells);
    return sheet_close(out);
}

static void print_title(FILE *stream, const screen_device *device) {
    text facts = {0};
    text title = {0};
    screen_add_description(&facts, device->found);
    text_add_line(&title, device->name);
    fprintf(stream, "%s\n", text_string(&title));
    text_clear(&title);
    text_add_line(&title, text_string(&facts));
    fprintf(stream, "%s\n", text_string(&title));
    text_free(&title);
    text_free(&facts);
}

size_t screen_keep_devices_with_lines(screen_device *devices, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (headlines_of(devices[i].found).count > 0) {
            devices[kept++] = devices[i];
        }
    }
    return kept;
}

bool screen_print(FILE *stream, const screen_device *devices, size_t count) {
    enum { NAMES_WIDTH = 13, LEAST_COLUMN_WIDTH = 22 };
    const int terminal = os_terminal_columns(stream);
    bool written = true;
    for (size_t first = 0, end = 0; first < count && written; first = end) {
        size_t width = NAMES_WIDTH;
        for (; end < count; end++) {
            width += 2 + MAX(display_width(devices[end].name), LEAST_COLUMN_WIDTH);
            if (end - first >= 2 && width > (terminal > 0 ? (size_t)terminal : 160)) {
                break;
            }
        }
        fputs(first > 0 ? "\n" : "", stream);
        if (end - first == 1) {
            print_title(stream, &devices[first]);
        }
        written = print_table(stream, devices + first, end - first);
    }
    return written;
}
