#include "os/filter.h"

#include <errno.h>

#include "os/os.h"

static bool add_file(text *out, int descriptor) {
    const size_t length = (size_t)os_file_bytes(descriptor);
    return os_read_at(descriptor, text_extend(out, length), length, 0);
}

int os_filter(const char *const *arguments, const text *input, text *output, text *errors,
              int64_t patience_ns) {
    // Files, unlike pipes, cannot fill up and leave both sides waiting.
    const int files[3] = {os_scratch_file(), os_scratch_file(), os_scratch_file()};
    int status = OS_NOT_STARTED;
    if (files[0] >= 0 && files[1] >= 0 && files[2] >= 0 &&
        os_write_at(files[0], input->bytes, input->length, 0)) {
        status = run_on_files(arguments, files, patience_ns);
    }
    // A program that failed for want of room for its output cannot have said so.
    if (status > 0) {
        const int64_t end = os_file_bytes(files[1]);
        status = os_write_at(files[1], "", 1, end) ? status : OS_NOT_STARTED;
        os_cut_back(files[1], end);
    }
    if (status != OS_NOT_STARTED && !(add_file(output, files[1]) && add_file(errors, files[2]))) {
        status = OS_NOT_STARTED;
    }
    const int cause = errno;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        os_close(files[i]);
    }
    errno = cause;
    return status;
}
