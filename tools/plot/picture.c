#include "plot/picture.h"

#include <errno.h>
#include <string.h>

#include "dataset/point.h"
#include "os/os.h"

extern const char common_gp[];

picture picture_start(const char *script, const char *title, const char *subtitle,
                      const char *remark) {
    picture p = {.script = script, .width = 900, .height = 540};
    text line = {0};
    add_shortened(&line, title, 76);
    picture_word(&p, line.bytes);
    picture_word(&p, subtitle);
    picture_word(&p, remark);
    text_printf(&p.caption, "%s: ", line.bytes);
    add_shortened(&p.caption, subtitle, 110);
    text_free(&line);
    return p;
}

void picture_free(picture *p) {
    text_free(&p->name);
    text_free(&p->caption);
    text_free(&p->words);
    text_free(&p->commands);
}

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

size_t picture_word(picture *p, const char *string) {
    text line = {0};
    add_shortened(&line, string, 110);
    // The bars keep a line from being empty, a comment, or the end of the block.
    text_add(&p->words, "|");
    add_defused(&p->words, text_string(&line));
    text_add(&p->words, "|\n");
    text_free(&line);
    return ++p->word_count;
}

void picture_number(picture *p, const char *name, double value) {
    // gnuplot's logic needs integers, and its integer arithmetic overflows on large sizes.
    const bool small_whole = value > -1e4 && value < 1e4 && value == (int)value;
    text_printf(&p->commands, small_whole ? "%s = %.0f\n" : "%s = %.9e\n", name, value);
}

void picture_axis(picture *p, const char *name, figure_unit unit, const char *more) {
    text label = {0};
    text_printf(&label, "%s (%s%s)", UNIT_QUANTITIES[unit], UNIT_NAMES[unit], more);
    picture_number(p, name, (double)picture_word(p, label.bytes));
    text_free(&label);
}

void picture_block(picture *p, const char *name, text *lines) {
    text_printf(&p->commands, "$%s << END\n%sEND\n", name, text_string(lines));
    text_free(lines);
}

draw_outcome picture_draw(const picture *p, bool png, text *image) {
    text script = {0};
    text_add(&script, "set encoding utf8\n");
    if (png) {
        text_printf(&script,
                    "set terminal pngcairo size %d,%d font 'sans,12' fontscale 1.5 linewidth 2 "
                    "pointscale 2",
                    2 * p->width, 2 * p->height);
    } else {
        text_printf(&script, "set terminal svg size %d,%d font 'sans-serif,12'", p->width,
                    p->height);
    }
    text_printf(&script, " noenhanced background '#ffffff'\n$text << END\n%sEND\n%s%s%s",
                p->words.bytes, text_string(&p->commands), common_gp, p->script);
    text errors = {0};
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
