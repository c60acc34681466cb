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
