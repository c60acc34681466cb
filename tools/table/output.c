#include "table/output.h"

#include <errno.h>
#include <string.h>

#include "os/os.h"

void write_whole_file(const char *path, const text *content) {
    const bool to_stdout = strcmp(path, "-") == 0;
    os_draft draft = {.stream = stdout};
    if (to_stdout || os_draft_open(&draft, path)) {
        fwrite(text_string(content), 1, content->length, draft.stream);
        if (to_stdout ? fflush(stdout) == 0 && !ferror(stdout) : os_draft_commit(&draft)) {
            return;
        }
    }
    die(EXIT_UNAVAILABLE, "cannot write %s: %s", to_stdout ? "standard output" : path,
        strerror(errno));
}

void add_markup_text(text *out, const char *string) {
    static const char SPECIAL[] = "&<>\"";
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (; *string; string++) {
        const char *const special = strchr(SPECIAL, *string);
        if (special) {
            text_add(out, ENTITIES[special - SPECIAL]);
        } else if (strncmp(string, "\xef\xbf", 2) == 0 && (unsigned char)string[2] >= 0xbe) {
            text_add(out, "\ufffd"); // XML forbids U+FFFE and U+FFFF
            string += 2;
        } else {
            text_add_bytes(out, string, 1);
        }
    }
}
