#include "report/page.h"

#include "dataset/point.h"

bool page_has_room(const page *p) {
    return p->out.length < p->most_bytes;
}

void page_printf(page *p, const char *format, ...) {
    text words = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&words, format, args);
    va_end(args);
    p->form->paragraph(&p->out, text_string(&words));
    text_free(&words);
}

void page_take_table(page *p, table *t) {
    const size_t rows = table_rows(t);
    const size_t written =
        rows > 0 && page_has_room(p) ? p->form->table(&p->out, t, p->most_bytes) : 0;
    if (written < rows) {
        page_printf(p, "%zu more row%s left out for room.", rows - written, plural(rows - written));
    }
    table_free(t);
}

void page_section(page *p, const char *heading) {
    p->form->heading(&p->out, 2, heading);
    string_list_add(&p->sections, heading);
}
