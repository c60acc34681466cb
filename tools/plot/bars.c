#include "plot/bars.h"

#include <math.h>
#include <string.h>

#include "dataset/point.h"

enum { NAME_PX = 20, BAR_PX = 17, GAP_PX = 7, MOST_ROW_WIDTH = 54 };

bar bar_of(const result *row, bool may_be_a_caches) {
    bar b = {.length = row ? figure_of(row).value : NAN};
    text words = {0};
    if (isnan(b.length)) {
        b.failed = row && status_is_failure(row->status);
        text_add(&words, b.failed ? "failed: " : "no figure");
        text_add(&words, b.failed ? STATUS_NAMES[row->status] : "");
    } else {
        text_add(&words, may_be_a_caches ? "(cache) " : "");
        figure_add(&words, figure_of(row));
    }
    copy_line(b.words, sizeof b.words, words.bytes);
    text_free(&words);
    return b;
}

static double longest_in(const bar_row *rows, size_t count, size_t devices) {
    double longest = 0;
    for (const bar_row *row = rows; WITHIN(row, rows, count); row++) {
        for (const bar *b = row->bars; WITHIN(b, row->bars, devices); b++) {
            longest = fmax(longest, fmax(b->length, b->high));
        }
    }
    return longest > 0 ? longest : 1;
}

// The detail has what room the name leaves, and loses its last parts where that is too little.
static void add_name(picture *p, text *names, const bar_row *row, int y) {
    text words = {0};
    add_shortened(&words, row->name, *row->detail ? MOST_ROW_WIDTH / 2 : MOST_ROW_WIDTH);
    text_printf(names, "%d %zu", y, picture_word(p, text_string(&words)));
    const size_t room = (MOST_ROW_WIDTH - display_width(text_string(&words))) * 13 / 11;
    char detail[sizeof row->detail];
    memcpy(detail, row->detail, sizeof detail);
    for (size_t end = strlen(detail); end > 0 && display_width(detail) > room; end--) {
        if (strchr(",;", detail[end])) {
            detail[end] = '\0';
        }
    }
    text_clear(&words);
    add_shortened(&words, detail, room);
    text_printf(names, " %zu\n", picture_word(p, text_string(&words)));
    text_free(&words);
}

void add_bars(picture *p, const char *heading, const char *note, const bar_table *table) {
    const bool alone = table->devices == 1;
    text names = {0};
    text bars = {0};
    size_t words_width = 0;
    int y = GAP_PX;
    for (const bar_row *row = table->rows; WITHIN(row, table->rows, table->count); row++) {
        const double scale =
            longest_in(alone ? table->rows : row, alone ? table->count : 1, table->devices);
        add_name(p, &names, row, y + NAME_PX / 2);
        y += NAME_PX;
        for (size_t i = 0; i < table->devices; i++, y += BAR_PX) {
            const bar *const b = &row->bars[i];
            const bool drawn = !isnan(b->length);
            text_printf(&bars, "%d %zu %f %f %f %zu %d\n", y + BAR_PX / 2,
                        alone ? table->colour : i, drawn ? b->length / scale : -1, b->low / scale,
                        b->high / scale, picture_word(p, b->words), b->failed);
            words_width = MAX(words_width, drawn ? display_width(b->words) : 0);
        }
        y += GAP_PX;
    }
    p->is_of_bars = true;
    picture_panel(p, heading, note, y);
    picture_block(p, "names", &names);
    picture_block(p, "bars", &bars);
    picture_number(p, "words_width", (double)words_width);
    picture_number(p, "lettered", !alone);
}

void add_bar_key(picture *p, const lineup *devices) {
    for (size_t i = 0; devices->count > 1 && i < devices->count; i++) {
        picture_key(p, devices->items[i].title, KEY_BAR, i);
    }
}
