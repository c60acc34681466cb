#include "report/page.h"

#include "plot/drawing.h"

static void write_picture(page *p, const picture *one) {
    text svg = {0};
    text narrow = {0};
    text caption = {0};
    picture_add_caption(&caption, one);
    draw_outcome outcome = picture_draw(one, AS_SVG, &svg);
    outcome = outcome == DRAWN ? picture_draw(one, AS_NARROW_SVG, &narrow) : outcome;
    if (outcome == DRAWN) {
        const size_t before = p->out.length;
        p->form->picture(&p->out, &svg, &narrow, caption.bytes);
        p->picture_bytes += p->out.length - before;
    } else if (outcome == DRAW_NO_GNUPLOT) {
        complain("the report has no pictures, because gnuplot is not on PATH. " INSTALL_GNUPLOT);
        page_printf(p, "There are no pictures, because gnuplot was not installed.");
        p->lacks_gnuplot = true;
    } else {
        page_printf(p, "gnuplot could not draw this one: %s", caption.bytes);
    }
    text_free(&svg);
    text_free(&narrow);
    text_free(&caption);
}

static bool has_card(const page *p) {
    return p->pictures.count > 0 && p->pictures.items[0].is_card;
}

void write_card(page *p) {
    if (has_card(p)) {
        write_picture(p, &p->pictures.items[0]);
    }
}

void write_pictures(page *p) {
    const size_t first = has_card(p);
    for (size_t i = first; i < p->pictures.count && !p->lacks_gnuplot; i++) {
        if (i == first) {
            page_section(p, "Pictures");
        }
        write_picture(p, &p->pictures.items[i]);
    }
}
