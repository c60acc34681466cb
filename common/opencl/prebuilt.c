#include "opencl/prebuilt.h"

#include <stdlib.h>

#include "base/program_marks.h"

cl_program program_from_binary(scope *s, const char *marked) {
    const session *const on = s->session;
    const char *const digits = strstr(marked, BINARY_MARK) + strlen(BINARY_MARK);
    const size_t bytes = strcspn(digits, "\n") / 2;
    unsigned char *const binary = allocate(bytes, 1);
    for (size_t i = 0; i < bytes; i++) {
        binary[i] = (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    }
    cl_int code = CL_SUCCESS;
    cl_program program = CALL(clCreateProgramWithBinary, on->context, 1, &on->id, &bytes,
                              (const unsigned char *[]){binary}, NULL, &code);
    free(binary);
    code = program ? CALL(clBuildProgram, program, 1, &on->id, NULL, NULL, NULL) : code;
    if (code == CL_SUCCESS) {
        return program;
    }
    if (program) {
        CALL(clReleaseProgram, program);
    }
    scope_fail(s, FAILURE_UNSUPPORTED,
               "the case has only a binary, which runs only with the driver that made it (%s)",
               error_name(code));
    return NULL;
}

static cl_program compile_unit(scope *s, const char *unit, size_t length, const char *options,
                               cl_int *code) {
    const session *const on = s->session;
    const size_t head = strcspn(unit, "\n");
    const char *source = unit + head;
    cl_program program =
        CALL(clCreateProgramWithSource, on->context, 1, &source, &(size_t){length - head}, code);
    if (scope_check(s, *code, "clCreateProgramWithSource")) {
        text all = {0};
        text_printf(&all, "%s %.*s", options, (int)head, unit);
        *code = CALL(clCompileProgram, program, 1, &on->id, all.bytes, 0, NULL, NULL, NULL, NULL);
        text_free(&all);
    }
    return program;
}

cl_program program_from_units(scope *s, const char *marked, const char *options, cl_int *code) {
    const session *const on = s->session;
    cl_program *units = NULL;
    cl_uint count = 0;
    *code = CL_SUCCESS;
    for (const char *at = strstr(marked, UNIT_MARK); at && *code == CL_SUCCESS;) {
        const char *const unit = at + strlen(UNIT_MARK);
        at = strstr(unit, UNIT_MARK);
        units = room_for_one_more(units, count, sizeof *units);
        units[count++] =
            compile_unit(s, unit, at ? (size_t)(at - unit) : strlen(unit), options, code);
    }
    cl_program program = NULL;
    if (*code != CL_SUCCESS) {
        program = units[--count];
    } else if (!(program = CALL(clLinkProgram, on->context, 1, &on->id, NULL, count, units, NULL,
                                NULL, code))) {
        scope_fail(s, FAILURE_BUILD, "clLinkProgram failed with %s", error_name(*code));
    }
    while (count > 0) {
        CALL(clReleaseProgram, units[--count]);
    }
    free(units);
    return program;
}
