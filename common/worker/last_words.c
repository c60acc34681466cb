#include "worker/last_words.h"

#include <string.h>

#include "opencl/api.h"
#include "os/os.h"
#include "os/postmortem.h"

struct last_words {
    call_record call;
    char library[128];
};

last_words *last_words_open(int *descriptor) {
    *descriptor = os_shared_page();
    return os_map_page(*descriptor);
}

void last_words_add(text *out, const last_words *words) {
    if (words && *words->call.name) {
        text_printf(out, ", %s %.*s", words->call.returned ? "after" : "in",
                    (int)sizeof words->call.name, words->call.name);
    }
    if (words && *words->library) {
        text_printf(out, ", at an address in %.*s", (int)sizeof words->library, words->library);
    }
}

bool last_words_are_a_wait(const last_words *words) {
    return words && !words->call.returned &&
           (strcmp(words->call.name, "clWaitForEvents") == 0 ||
            strcmp(words->call.name, "clFinish") == 0);
}

void last_words_close(last_words *words) {
    if (words) {
        os_unmap_page(words);
    }
}

void last_words_keep(int descriptor) {
    last_words *const words = os_map_page(descriptor);
    if (words) {
        latest_call = &words->call;
        os_name_crashing_library(words->library, sizeof words->library);
        os_close(descriptor);
    }
}
