#include "plot/gallery.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_OWNER_BYTES = 26, MOST_KIND_BYTES = 80 };

// Adds the runs of letters and digits that fit, in lower case and with hyphens between them.
static void add_slug(text *out, const char *string, size_t most_bytes) {
    const size_t start = out->length;
    while (*string) {
        size_t length = 0;
        while (isalnum((unsigned char)string[length]) && length < most_bytes) {
            length++;
        }
        if (out->length - start + length > most_bytes) {
            return;
        }
        text_add(out, length > 0 && out->length > 0 ? "-" : "");
        for (size_t i = 0; i < length; i++) {
            *text_extend(out, 1) = (char)tolower((unsigned char)string[i]);
        }
        string += MAX(length, 1);
    }
}

picture *gallery_open(gallery *g, const char *kind, uint64_t identity, const char *script,
                      const char *title) {
    const uint64_t hash = hash_string(hash_string(identity, kind), g->devices.owner);
    const size_t number = numbering_of(&g->identities, hash);
    if (number < g->count) {
        return &g->items[number];
    }
    picture p = {.script = script};
    text_add(&p.title, title);
    text_add(&p.subtitle, g->devices.subtitle);
    text stem = {0};
    add_slug(&stem, g->devices.owner, MOST_OWNER_BYTES);
    add_slug(&stem, kind, MOST_KIND_BYTES);
    text_add(&p.name, text_string(&stem));
    for (size_t n = 2; numbering_of(&g->names, hash_string(0, p.name.bytes)) < g->count; n++) {
        text_clear(&p.name);
        text_printf(&p.name, "%s-%zu", text_string(&stem), n);
    }
    text_free(&stem);
    g->items = room_for_one_more(g->items, g->count, sizeof *g->items);
    g->items[g->count] = p;
    return &g->items[g->count++];
}

void gallery_free(gallery *g) {
    for (size_t i = 0; i < g->count; i++) {
        picture_free(&g->items[i]);
    }
    free(g->items);
    numbering_free(&g->names);
    numbering_free(&g->identities);
}
