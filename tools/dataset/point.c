#include "dataset/point.h"

#include <string.h>

static int first_difference(const int *orders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

int order_text(const char *a, const char *b) {
    return a == b ? 0 : compare_naturally(a, b);
}

#define FIRST_DIFFERENCE(...)                                                                      \
    first_difference((const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))
#define BY_TEXT(member) order_text(a->member, b->member)
#define BY_NUMBER(member) ORDER(a->member, b->member)

int order_benchmarks(const result *a, const result *b) {
    return BY_TEXT(benchmark);
}

int order_work(const result *a, const result *b) {
    return FIRST_DIFFERENCE(BY_TEXT(benchmark), BY_TEXT(variant), BY_TEXT(memory), BY_TEXT(data));
}

int order_sizes(const result *a, const result *b) {
    return FIRST_DIFFERENCE(order_work(a, b), BY_NUMBER(bytes));
}

int order_points(const result *a, const result *b) {
    return FIRST_DIFFERENCE(order_sizes(a, b), BY_NUMBER(unroll), BY_NUMBER(vector_width),
                            BY_NUMBER(global_size), BY_NUMBER(local_size), BY_NUMBER(pattern_bytes),
                            BY_NUMBER(offset_bytes), BY_TEXT(params));
}

int order_devices(const result *a, const result *b) {
    // The index counts only where there is no bus: it changes with the loader.
    return FIRST_DIFFERENCE(ORDER(is_host_row(a), is_host_row(b)), BY_TEXT(host), BY_TEXT(device),
                            BY_TEXT(device_bus), *a->device_bus ? 0 : BY_NUMBER(device_index),
                            ORDER(MAX(a->device_part, 0), MAX(b->device_part, 0)));
}

int order_setups(const result *a, const result *b) {
    return FIRST_DIFFERENCE(order_devices(a, b), BY_TEXT(driver), BY_TEXT(label));
}

static int order_cells(cell a, cell b) {
    if (a.kind != b.kind) {
        return ORDER(a.kind, b.kind);
    }
    return a.kind == CELL_TEXT   ? order_text(a.string, b.string)
           : a.kind == CELL_RATE ? ORDER(a.rate, b.rate)
                                 : ORDER(a.count, b.count);
}

int order_fields(const result *a, const result *b, const string_list *names) {
    text left = {0};
    text right = {0};
    int order = 0;
    for (size_t i = 0; order == 0 && i < names->count; i++) {
        order = order_cells(result_field(a, names->items[i], &left),
                            result_field(b, names->items[i], &right));
    }
    text_free(&left);
    text_free(&right);
    return order;
}

uint64_t fields_hash(const result *row, const string_list *names) {
    text storage = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i < names->count; i++) {
        const cell value = result_field(row, names->items[i], &storage);
        hash = value.kind == CELL_TEXT ? hash_string(hash, value.string)
                                       : hash_bytes(hash, &value.count, sizeof value.count);
    }
    text_free(&storage);
    return hash;
}

bool has_figure_of_work(const result *row) {
    const figure f = figure_of(row);
    return figure_exists(f) && (figure_is_rate(f) || row->operations > 0);
}

static void add_word(text *out, const char *word) {
    if (*word) {
        text_join(out, " ", word);
    }
}

void add_work(text *out, const result *row, bool memory, bool data) {
    add_word(out, row->benchmark);
    add_word(out, strcmp(row->variant, row->benchmark) != 0 ? row->variant : "");
    add_word(out, memory ? row->memory : "");
    add_word(out, data ? row->data : "");
}

static void add_axis(text *out, const char *name, cell value) {
    if (!cell_is_empty(value)) {
        text_join(out, " ", name);
        text_add(out, "=");
        cell_add_readable(out, value);
    }
}

void add_shape(text *out, const result *row) {
    // A grid of two or three dimensions is in params, which says more than its total.
    text grid = {0};
    if (!params_find(row->params, "global", &grid)) {
        add_axis(out, "global", count_cell(CELL_COUNT, row->global_size));
    }
    if (!params_find(row->params, "local", &grid)) {
        add_axis(out, "local", count_cell(CELL_LOCAL, row->local_size));
    }
    text_free(&grid);
    add_axis(out, "unroll", count_cell(CELL_COUNT, row->unroll));
    add_axis(out, "width", count_cell(CELL_COUNT, row->vector_width));
    add_axis(out, "pattern", count_cell(CELL_COUNT, row->pattern_bytes));
    add_axis(out, "offset", count_cell(CELL_COUNT, row->offset_bytes ? row->offset_bytes : ABSENT));
    params_join_shown(out, " ", row);
}

void add_figure(text *out, const result *row) {
    if (figure_exists(figure_of(row))) {
        figure_add(out, figure_of(row));
    } else {
        text_add(out, STATUS_NAMES[row->status]);
    }
}

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void add_shortened(text *out, const char *string, size_t most) {
    text line = {0};
    text_add_line(&line, string);
    const char *const bytes = text_string(&line);
    if (display_width(bytes) <= most) {
        text_add(out, bytes);
    } else {
        // The end stays because names often differ only there. No character is wider than its
        // bytes.
        size_t head = (most - 3) * 3 / 5;
        size_t tail = line.length - (most - 3 - head);
        while (is_continuation(bytes[head])) {
            head--;
        }
        while (is_continuation(bytes[tail])) {
            tail++;
        }
        text_printf(out, "%.*s...%s", (int)head, bytes, bytes + tail);
    }
    text_free(&line);
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
