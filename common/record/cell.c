#include "record/cell.h"

#include <inttypes.h>
#include <math.h>

#include "base/units.h"

cell text_cell(const char *string) {
    return (cell){.kind = CELL_TEXT, .string = string};
}

cell rate_cell(double rate) {
    return (cell){.kind = CELL_RATE, .rate = rate};
}

cell count_cell(cell_kind kind, int64_t count) {
    return (cell){.kind = kind, .count = count};
}

bool cell_is_empty(cell value) {
    switch (value.kind) {
    case CELL_TEXT:
        return !*value.string;
    case CELL_RATE:
        return !isfinite(value.rate);
    default:
        return value.count == ABSENT;
    }
}

bool cell_is_numeric(cell value) {
    return value.kind != CELL_TEXT || value.is_figure;
}

void cell_add_readable(text *out, cell value) {
    if (cell_is_empty(value)) {
        return;
    }
    if (value.kind == CELL_TEXT) {
        text_add_line(out, value.string);
    } else if (value.kind == CELL_RATE) {
        text_add(out, readable_rate(value.rate).s);
    } else if (value.kind == CELL_BYTES) {
        text_add(out, readable_bytes(value.count).s);
    } else if (value.kind == CELL_NS) {
        text_add(out, readable_time(value.count).s);
    } else if (value.kind == CELL_LOCAL && value.count == 0) {
        text_add(out, "auto");
    } else {
        text_printf(out, "%" PRId64, value.count);
    }
}
