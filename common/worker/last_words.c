#include "worker/last_words.h"

#include "os/os.h"
#include "os/postmortem.h"

struct worker_place {
    call_record call;
    char library[128];
};

void last_words_open(last_words *words) {
    last_words_close(words);
    words->descriptor = os_shared_page();
    words->shared = os_map_page(words->descriptor);
}

void last_words_add(text *out, const last_words *words) {
    const struct worker_place *const at = words->shared;
    if (at && *at->call.name) {
        text_printf(out, ", %s %.*s", at->call.returned ? "after" : "in", (int)sizeof at->call.name,
                    at->call.name);
    }
    if (at && *at->library) {
        text_printf(out, ", at an address in %.*s", (int)sizeof at->library, at->library);
    }
}

void last_words_close(last_words *words) {
    if (words->shared) {
        os_unmap_page(words->shared);
        os_close(words->descriptor);
    }
    words->shared = NULL;
}

void last_words_keep(int descriptor) {
    struct worker_place *const at = os_map_page(descriptor);
    if (at) {
        latest_call = &at->call;
        os_name_crashing_library(at->library, sizeof at->library);
    }
    os_close(descriptor);
}
