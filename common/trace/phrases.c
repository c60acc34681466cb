#include "trace/phrases.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

phrase phrase_of(const char *format, ...) {
    phrase said;
    va_list args;
    va_start(args, format);
    vsnprintf(said.s, sizeof said.s, format, args);
    va_end(args);
    return said;
}

// A sum of literals that each fit an int is an int, and may overflow.
static phrase term(int64_t number) {
    return phrase_of("%" PRId64 "%s", number, number > GIB ? "ULL" : "");
}

phrase offset_phrase(const trace *self, region where) {
    if (!where.in->has_guards || where.offset < 0) {
        return term(where.offset + (where.in->has_guards ? self->guard_bytes : 0));
    }
    return where.offset ? phrase_of("GUARD + %s", term(where.offset).s) : phrase_of("GUARD");
}

phrase address_phrase(trace *self, region where) {
    const phrase offset = offset_phrase(self, where);
    const char *const start = trace_use(self, where.in);
    return strcmp(offset.s, "0") == 0 ? phrase_of("%s", start)
                                      : phrase_of("%s + %s", start, offset.s);
}

phrase size_phrase(const trace *self, region where) {
    return where.offset < 0 && where.bytes > 2 * self->guard_bytes
               ? phrase_of("%s + 2 * GUARD", term(where.bytes - 2 * self->guard_bytes).s)
               : phrase_of("%" PRId64, where.bytes);
}

const char *with_event(trace *self) {
    self->pending++;
    self->most_pending = MAX(self->most_pending, self->pending);
    return "WITH_EVENT";
}

void add_move(trace *self, text *out, region from, region to, passage_words how) {
    const bool writes = to.in->holds == HOLDS_OBJECT;
    const bool reads = from.in->holds == HOLDS_OBJECT;
    const phrase source = phrase_of(
        "%s%s", (reads ? offset_phrase(self, from) : address_phrase(self, from)).s, how.from_too);
    const phrase target = phrase_of(
        "%s%s", (writes ? offset_phrase(self, to) : address_phrase(self, to)).s, how.to_too);
    const char *const blocks = how.blocks ? "CL_TRUE" : "CL_FALSE";
    if (writes && reads) {
        text_printf(out, "CHECK(clEnqueueCopyBuffer(%s, %s, %s, %s, %s, %s", how.queue,
                    from.in->token, to.in->token, source.s, target.s, how.bytes);
    } else if (writes) {
        text_printf(out, "CHECK(clEnqueueWriteBuffer(%s, %s, %s, %s, %s, %s", how.queue,
                    to.in->token, blocks, target.s, how.bytes, source.s);
    } else if (reads) {
        text_printf(out, "CHECK(clEnqueueReadBuffer(%s, %s, %s, %s, %s, %s", how.queue,
                    from.in->token, blocks, source.s, how.bytes, target.s);
    } else {
        text_printf(out, "CHECK(clEnqueueSVMMemcpy(%s, %s, %s, %s, %s", how.queue, blocks, target.s,
                    source.s, how.bytes);
    }
    text_printf(out, ", %s));", how.blocks ? "0, NULL, NULL" : with_event(self));
}

variable *make_pinned(trace *self, text *out, const char *name, const char *size) {
    variable *const object = trace_declare(self, "pinned", HOLDS_OBJECT);
    variable *const pointer = trace_declare(self, name, HOLDS_HOST_MEMORY);
    text_printf(out,
                "CREATE(cl_mem %s = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, %s, NULL, "
                "&error));\nCREATE(cl_uchar *%s = clEnqueueMapBuffer(queue, %s, CL_TRUE, "
                "CL_MAP_READ | CL_MAP_WRITE, 0, %s, 0, NULL, NULL, &error));",
                object->token, size, pointer->token, object->token, size);
    text_printf(&pointer->release,
                "CHECK(clEnqueueUnmapMemObject(queue, %s, %s, 0, NULL, NULL));\n"
                "CHECK(clFinish(queue));\nCHECK(clReleaseMemObject(%s));",
                object->token, pointer->token, object->token);
    return pointer;
}
