#include "plot/picture.h"

#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

void picture_free(picture *p) {
    for (panel *one = p->panels; WITHIN(one, p->panels, p->panel_count); one++) {
        text_free(&one->heading);
        text_free(&one->note);
        text_free(&one->commands);
    }
    for (key_entry *entry = p->key; WITHIN(entry, p->key, p->key_count); entry++) {
        text_free(&entry->name);
        text_free(&entry->note);
    }
    free(p->panels);
    free(p->key);
    text_free(&p->name);
    text_free(&p->title);
    text_free(&p->subtitle);
    text_free(&p->remark);
    string_list_free(&p->words);
}

void picture_add_caption(text *out, const picture *p) {
    add_shortened(out, text_string(&p->title), 76);
    text_add(out, p->subtitle.length > 0 ? ": " : "");
    add_shortened(out, text_string(&p->subtitle), 110);
}

key_entry *picture_key(picture *p, const char *name, key_sign sign, size_t style) {
    for (key_entry *entry = p->key; WITHIN(entry, p->key, p->key_count); entry++) {
        if (entry->style == style && strcmp(text_string(&entry->name), name) == 0) {
            return entry;
        }
    }
    p->key = room_for_one_more(p->key, p->key_count, sizeof *p->key);
    key_entry *const entry = &p->key[p->key_count++];
    *entry = (key_entry){.sign = sign, .style = style};
    text_add(&entry->name, name);
    return entry;
}

size_t picture_word(picture *p, const char *string) {
    string_list_add(&p->words, string);
    return p->words.count;
}

void picture_panel(picture *p, const char *heading, const char *note, int height_px) {
    p->panels = room_for_one_more(p->panels, p->panel_count, sizeof *p->panels);
    panel *const added = &p->panels[p->panel_count++];
    *added = (panel){.height_px = height_px};
    text_add(&added->heading, heading);
    text_add(&added->note, note);
}

static text *commands_of(picture *p) {
    return &p->panels[p->panel_count - 1].commands;
}

void picture_number(picture *p, const char *name, double value) {
    // gnuplot's logic needs integers, and its integer arithmetic overflows on large sizes.
    const bool small_whole = value > -1e4 && value < 1e4 && value == (int)value;
    text_printf(commands_of(p), small_whole ? "%s = %.0f\n" : "%s = %.9e\n", name, value);
}

void picture_axis(picture *p, figure_unit unit) {
    text label = {0};
    text_printf(&label, "%s (%s)", UNIT_QUANTITIES[unit], UNIT_NAMES[unit]);
    text_printf(commands_of(p), "axis_text = %zu\n", picture_word(p, label.bytes));
    text_free(&label);
}

void picture_block(picture *p, const char *name, text *lines) {
    text_printf(commands_of(p), "$%s << END\n%sEND\n", name, text_string(lines));
    text_free(lines);
}
