// libFuzzer target. Any bytes must either be refused with a reason, or describe data that ends with
// the file, under a header that reads the same once it is written again.
#include <stdlib.h>
#include <string.h>

#include "case/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check_rewritten(const npy_header *first) {
    text header = {0};
    text problem = {0};
    npy_header second;
    npy_add_header(&header, first->type.scalar, first->shape, first->dimensions);
    const int64_t file_bytes = (int64_t)header.length + first->data_bytes / first->type.lanes;
    if (!npy_parse(&second, header.bytes, header.length, file_bytes, &problem) ||
        second.type.scalar != first->type.scalar || second.dimensions != first->dimensions ||
        memcmp(second.shape, first->shape, first->dimensions * sizeof *first->shape) != 0) {
        abort();
    }
    text_free(&header);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    text problem = {0};
    npy_header header;
    if (npy_parse(&header, bytes, length, (int64_t)length, &problem)) {
        if (header.data_offset + header.data_bytes != (int64_t)length) {
            abort();
        }
        check_rewritten(&header);
    } else if (problem.length == 0) {
        abort();
    }
    text_free(&problem);
    return 0;
}
