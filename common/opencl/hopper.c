#include "opencl/hopper.h"

#include <stdlib.h>
#include <string.h>

bool add_ptx_for_hopper(text *out, const char *ptx) {
    static const char TARGET[] = ".target sm_90";
    const char *const target = strstr(ptx, TARGET);
    if (!target) {
        return false;
    }
    const char *at = target + strlen(TARGET);
    text_add_bytes(out, ptx, (size_t)(at - ptx));
    text_add(out, "a");
    for (const char *mark = NULL; (mark = strstr(at, HOPPER_ONLY));
         at = mark + strlen(HOPPER_ONLY)) {
        text_add_bytes(out, at, (size_t)(mark - at));
    }
    text_add(out, at);
    return true;
}

cl_program rebuild_for_hopper(const session *on, cl_program built) {
    size_t bytes = 0;
    CALL(clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    char *binary = allocate(bytes + 1, 1);
    text ptx = {0};
    cl_program rebuilt = NULL;
    if (bytes > 0 &&
        CALL(clGetProgramInfo, built, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) ==
            CL_SUCCESS &&
        add_ptx_for_hopper(&ptx, binary)) {
        const unsigned char *changed = (const unsigned char *)ptx.bytes;
        bytes = ptx.length + 1;
        rebuilt =
            CALL(clCreateProgramWithBinary, on->context, 1, &on->id, &bytes, &changed, NULL, NULL);
    }
    if (rebuilt && CALL(clBuildProgram, rebuilt, 1, &on->id, NULL, NULL, NULL) != CL_SUCCESS) {
        CALL(clReleaseProgram, rebuilt);
        rebuilt = NULL;
    }
    text_free(&ptx);
    free(binary);
    return rebuilt;
}
