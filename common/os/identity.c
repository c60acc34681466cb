#include "os/identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

static const char *chosen_name(void) {
    const char *const chosen = getenv("CLSWEEP_HOST");
    return chosen && *chosen ? chosen : NULL;
}

void host_add_name(text *out) {
    text name = {0};
    if (chosen_name()) {
        text_add(&name, chosen_name());
    } else {
        os_host_name(&name);
    }
    for (char *at = name.bytes; at && (at = strpbrk(at, ",;\"/"));) {
        *at = '_';
    }
    text_add_line(out, text_string(&name));
    text_free(&name);
}

void host_add_pseudonym(text *out) {
    if (chosen_name()) {
        host_add_name(out);
        return;
    }
    // The name goes in too, because the nodes of a cluster may have one image and so one secret.
    text key = {0};
    os_host_name(&key);
    os_host_secret(&key);
    text_printf(out, "host-%06" PRIx64, hash_string(0, text_string(&key)) >> 40);
    text_free(&key);
}
