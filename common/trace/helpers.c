#include "trace/helpers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"

extern const char helpers_txt[];

static bool is_needed(const char *names, const char *by) {
    string_list each = {0};
    string_list_split(&each, names, " ");
    bool needed = false;
    for (size_t i = 0; i < each.count; i++) {
        needed |= c_find_word(by, each.items[i]) != NULL;
    }
    string_list_free(&each);
    return needed;
}

static void add_filled_in(const trace *self, text *out, const char *piece) {
    for (const char *blank = NULL; (blank = strchr(piece, '$'));) {
        text_printf(out, "%.*s%" PRId64, (int)(blank - piece), piece,
                    blank[1] == 'G' ? self->guard_bytes : self->most_pending);
        piece = blank + 1 + c_word_length(blank + 1);
    }
    text_add(out, piece);
}

void add_helpers(const trace *self, text *out, const char *code) {
    string_list pieces = {0};
    string_list_split(&pieces, strstr(helpers_txt, "\n@") + 1, "@");
    const char **const wanted = allocate(pieces.count, sizeof *wanted);
    text users = {0};
    text_add(&users, code);
    for (size_t i = pieces.count; i-- > 0;) {
        char *body = pieces.items[i];
        if (is_needed(cut_field(&body, "\n"), users.bytes)) {
            wanted[i] = body;
            text_add(&users, body);
        }
    }
    for (size_t i = 0; i < pieces.count; i++) {
        add_filled_in(self, out, wanted[i] ? wanted[i] : "");
    }
    text_free(&users);
    free(wanted);
    string_list_free(&pieces);
}
