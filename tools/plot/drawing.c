#include "plot/drawing.h"

#include <errno.h>
#include <string.h>

#include "dataset/point.h"
#include "os/os.h"

extern const char common_gp[];

enum {
    WIDE_PX = 960,
    NARROW_PX = 440,
    EDGE_PX = 20,
    GUTTER_PX = 36,
    SIGN_PX = 44, // of an entry in the key
    MOST_TEXT_WIDTH = 300,
};

typedef struct {
    int size_px;
    bool bold;
    const char *colour; // as plots/common.gp names it
} type;

static const type HEADING = {.size_px = 15, .bold = true, .colour = "INK"};
static const type PLAIN = {.size_px = 13, .colour = "INK"};
static const type NOTE = {.size_px = 12, .colour = "FAINT"};

// Places are in pixels from the top left.
typedef struct {
    int width_px;
    text words; // the lines of $text
    size_t word_count;
    text frame;  // the commands for what is outside the panels
    text panels; // and for those
} canvas;

// gnuplot escapes < and & in an SVG, but lets these through: the first two as XML, the third as a
// code point, and the last two although XML forbids them. A word joiner breaks them up unseen.
static void add_defused(text *out, const char *string) {
    static const char *const FROM[] = {"]]>", "&#", "\\U+", "\xef\xbf\xbe", "\xef\xbf\xbf"};
    static const char *const TO[] = {"]]\u2060>", "&\u2060#", "\\\u2060U+", "\ufffd", "\ufffd"};
    while (*string) {
        size_t i = 0;
        while (i < COUNT_OF(FROM) && strncmp(string, FROM[i], strlen(FROM[i])) != 0) {
            i++;
        }
        if (i < COUNT_OF(FROM)) {
            text_add(out, TO[i]);
            string += strlen(FROM[i]);
        } else {
            text_add_bytes(out, string++, 1);
        }
    }
}

static size_t add_word(canvas *c, const char *string, size_t most_width) {
    text line = {0};
    add_shortened(&line, string, most_width);
    // The bars keep a line from being empty, a comment, or the end of the block.
    text_add(&c->words, "|");
    add_defused(&c->words, text_string(&line));
    text_add(&c->words, "|\n");
    text_free(&line);
    return ++c->word_count;
}

// The reader's font is not known. This is the average in DejaVu Sans, the widest common one.
static double character_px(type t) {
    return t.size_px * (t.bold ? 0.68 : 0.58);
}

// Writes the text on as many lines as it needs, and returns where they end.
static int add_text(canvas *c, const text *words, type t, int x, int y, int width_px) {
    const size_t most = (size_t)(width_px / character_px(t));
    const int line_px = t.size_px * 7 / 5;
    text all = {0};
    text line = {0};
    add_shortened(&all, text_string(words), MOST_TEXT_WIDTH);
    for (const char *rest = text_string(&all); *rest; rest += *rest == ' ', y += line_px) {
        const size_t length = words_that_fit(rest, most);
        text_clear(&line);
        text_add_bytes(&line, rest, length);
        rest += length;
        text_printf(&c->frame,
                    "set label word_at(%zu) at screen across(%d), down(%d) front font %s(%d) "
                    "textcolor rgb %s\n",
                    add_word(c, line.bytes, most), x, y + line_px / 2, t.bold ? "bold" : "plain",
                    t.size_px, t.colour);
    }
    text_free(&all);
    text_free(&line);
    return y;
}

static int add_titles(canvas *c, const picture *p) {
    const int width_px = c->width_px - 2 * EDGE_PX;
    const type title = {
        .size_px = p->is_card ? 22 : 18, .bold = true, .colour = p->is_card ? "PAPER" : "INK"};
    const type subtitle = {.size_px = 13, .colour = p->is_card ? "MIST" : "INK"};
    int y = add_text(c, &p->title, title, EDGE_PX, 14, width_px);
    y = add_text(c, &p->subtitle, subtitle, EDGE_PX, y + 2, width_px);
    if (p->is_card) {
        text_printf(&c->frame, "eval box(0, 0, %d, %d, BANNER)\n", c->width_px, y + 16);
        return y + 30;
    }
    return add_text(c, &p->remark, NOTE, EDGE_PX, y + 2, width_px) + 10;
}

// In as many columns as the longest name leaves room for. Where entries have notes and there is
// room for two columns, those are the second.
static int add_key(canvas *c, const picture *p, int y) {
    static const char *const SIGNS[] = {
        [KEY_LINE] = "line_sign", [KEY_MARKER] = "marker_sign", [KEY_BAR] = "bar_sign"};
    const int width_px = c->width_px - 2 * EDGE_PX;
    size_t longest = 0;
    bool notes_beside = false;
    for (const key_entry *e = p->key; WITHIN(e, p->key, p->key_count); e++) {
        longest = MAX(longest, display_width(text_string(&e->name)));
        notes_beside |= e->note.length > 0 && c->width_px == WIDE_PX;
    }
    const int wanted_px = SIGN_PX + 20 + (int)((double)longest * character_px(PLAIN));
    const int columns = notes_beside || p->is_card ? 1 : MAX(width_px / wanted_px, 1);
    const int name_px = notes_beside ? MIN(wanted_px, width_px * 2 / 5) : width_px / columns;
    int end = y;
    for (size_t i = 0; i < p->key_count; i++) {
        const key_entry *const e = &p->key[i];
        const int x = EDGE_PX + (int)i % columns * name_px;
        y = x == EDGE_PX ? end : y;
        text_printf(&c->frame, "eval %s(%d, %d, %zu)\n", SIGNS[e->sign], x, y + 9, e->style);
        const int below = add_text(c, &e->name, PLAIN, x + SIGN_PX, y, name_px - SIGN_PX);
        const int after = notes_beside
                              ? add_text(c, &e->note, NOTE, x + name_px, y + 1, width_px - name_px)
                              : add_text(c, &e->note, NOTE, x + SIGN_PX, below, name_px - SIGN_PX);
        end = MAX(end, MAX(below, after) + 3);
    }
    return end + (p->key_count > 0 ? 12 : 0);
}

// Plots stand in rows. Bars, whose panels differ in height, go to whichever column is shorter.
static int add_panels(canvas *c, const picture *p, int top) {
    const bool paired = c->width_px == WIDE_PX && p->panel_count > 1 && !p->is_broad;
    const bool stretched = c->width_px == WIDE_PX && !paired && !p->is_of_bars && !p->is_broad;
    const int width_px = (c->width_px - 2 * EDGE_PX - paired * GUTTER_PX) / (1 + paired);
    int ends[2] = {top, top};
    for (size_t i = 0; i < p->panel_count; i++) {
        const panel *const one = &p->panels[i];
        const int side = !paired ? 0 : p->is_of_bars ? ends[1] < ends[0] : (int)(i % 2);
        if (side == 0 && !p->is_of_bars) {
            ends[0] = ends[1] = MAX(ends[0], ends[1]);
        }
        const int x = EDGE_PX + side * (width_px + GUTTER_PX);
        const int height_px = stretched ? one->height_px * 3 / 2 : one->height_px;
        int y = add_text(c, &one->heading, HEADING, x, ends[side], width_px);
        y = add_text(c, &one->note, NOTE, x, y, width_px);
        text_printf(&c->panels,
                    "panel_x = %d; panel_y = %d; panel_width = %d; panel_height = %d\n"
                    "%seval NEW_PANEL\n%s",
                    x, y, width_px, height_px, text_string(&one->commands), p->script);
        ends[side] = y + height_px + 16;
    }
    return MAX(ends[0], ends[1]);
}

static void add_script(text *out, const picture *p, image_form form) {
    canvas c = {.width_px = form == AS_NARROW_SVG ? NARROW_PX : WIDE_PX};
    for (size_t i = 0; i < p->words.count; i++) {
        add_word(&c, p->words.items[i], MOST_TEXT_WIDTH);
    }
    int height_px = add_panels(&c, p, add_key(&c, p, add_titles(&c, p)));
    if (p->is_card) {
        height_px =
            add_text(&c, &p->remark, NOTE, EDGE_PX, height_px - 8, c.width_px - 2 * EDGE_PX) + 12;
    }
    text_add(out, "set encoding utf8\n");
    if (form == AS_PNG) {
        text_printf(out, "set terminal pngcairo size %d,%d fontscale 1.5 linewidth 2 pointscale 2",
                    2 * c.width_px, 2 * height_px);
    } else {
        text_printf(out, "set terminal svg size %d,%d", c.width_px, height_px);
    }
    text_printf(out,
                " font 'sans-serif,12' noenhanced background '#ffffff'\n"
                "picture_width = %d.0; picture_height = %d.0\n$text << END\n%sEND\n"
                "%s%seval DRAW_FRAME\n%sunset multiplot\n",
                c.width_px, height_px, text_string(&c.words), common_gp, text_string(&c.frame),
                text_string(&c.panels));
    text_free(&c.words);
    text_free(&c.frame);
    text_free(&c.panels);
}

draw_outcome picture_draw(const picture *p, image_form form, text *image) {
    text script = {0};
    text errors = {0};
    add_script(&script, p, form);
    // The user's own settings could change the terminal or the output file.
    const int status = os_filter((const char *const[]){"gnuplot", "--default-settings", NULL},
                                 &script, image, &errors, INT64_MAX);
    const draw_outcome outcome = status < 0 && errno == ENOENT       ? DRAW_NO_GNUPLOT
                                 : status != 0 || image->length == 0 ? DRAW_FAILED
                                                                     : DRAWN;
    if (outcome == DRAW_FAILED) {
        complain("gnuplot could not draw %s (exit status %d): %.1000s", text_string(&p->name),
                 status, status < 0 ? strerror(errno) : text_string(&errors));
    }
    text_free(&script);
    text_free(&errors);
    return outcome;
}
