#include <inttypes.h>

#include "base/c_text.h"
#include "trace/phrases.h"

static const char *queue_name(trace *self, size_t queue) {
    if (queue > 0 && !self->second_queue) {
        variable *const v = self->second_queue = trace_declare(self, "second_queue", HOLDS_OBJECT);
        text_printf(&v->creation,
                    "CREATE(cl_command_queue %s = clCreateCommandQueue(context, device, "
                    "CL_QUEUE_PROFILING_ENABLE, &error));",
                    v->token);
        text_printf(&v->release, "CHECK(clReleaseCommandQueue(%s));", v->token);
    }
    return queue > 0 ? trace_use(self, self->second_queue) : "queue";
}

static phrase sizes_phrase(const size_t *sizes, cl_uint count) {
    phrase list = {""};
    bool any = false;
    for (cl_uint i = 0; i < count; i++) {
        list = phrase_of("%s%s%zu", list.s, i > 0 ? ", " : "", sizes[i]);
        any |= sizes[i] > 0;
    }
    return any ? phrase_of("(size_t[]){%s}", list.s) : phrase_of("NULL");
}

void trace_launch(trace *self, variable *kernel, cl_uint dimensions, const size_t *offset,
                  const size_t *global, const size_t *local, bool has_event) {
    if (self) {
        trace_add(self, "CHECK(clEnqueueNDRangeKernel(queue, %s, %u, %s, %s, %s, %s));",
                  trace_use(self, kernel), dimensions, sizes_phrase(offset, dimensions).s,
                  sizes_phrase(global, dimensions).s, sizes_phrase(local, dimensions).s,
                  has_event ? with_event(self) : "0, NULL, NULL");
    }
}

void trace_move(trace *self, size_t queue, region from, region to) {
    if (self) {
        text code = {0};
        add_move(self, &code, from, to,
                 (passage_words){queue_name(self, queue), false, size_phrase(self, to).s, "", ""});
        trace_add(self, "%s", code.bytes);
        text_free(&code);
    }
}

void trace_fill(trace *self, region to, const void *cycle, size_t cycle_bytes) {
    if (!self) {
        return;
    }
    text value = {0};
    c_add_array(&value, cycle, cycle_bytes);
    if (to.in->holds == HOLDS_SVM) {
        trace_add(self, "CHECK(clEnqueueSVMMemFill(queue, %s, %s, %zu, %" PRId64 ", %s));",
                  address_phrase(self, to).s, value.bytes, cycle_bytes, to.bytes, with_event(self));
    } else {
        trace_add(self, "CHECK(clEnqueueFillBuffer(queue, %s, %s, %zu, %s, %" PRId64 ", %s));",
                  to.in->token, value.bytes, cycle_bytes, offset_phrase(self, to).s, to.bytes,
                  with_event(self));
    }
    text_free(&value);
}

void trace_image_copy(trace *self, variable *image, const size_t size[3], variable *buffer,
                      bool to_image) {
    if (self && to_image) {
        trace_add(
            self,
            "CHECK(clEnqueueCopyBufferToImage(queue, %s, %s, GUARD, (size_t[3]){0}, %s, %s));",
            buffer->token, image->token, sizes_phrase(size, 3).s, with_event(self));
    } else if (self) {
        trace_add(
            self,
            "CHECK(clEnqueueCopyImageToBuffer(queue, %s, %s, (size_t[3]){0}, %s, GUARD, %s));",
            image->token, buffer->token, sizes_phrase(size, 3).s, with_event(self));
    }
}

void trace_map(trace *self, region range, cl_map_flags flags) {
    if (!self) {
        return;
    }
    range.in->mapping = trace_declare(self, "mapped", HOLDS_HOST_MEMORY);
    const char *const mapped = range.in->mapping->token;
    const char *const purpose = flags == CL_MAP_READ    ? "CL_MAP_READ"
                                : flags == CL_MAP_WRITE ? "CL_MAP_WRITE"
                                : flags & CL_MAP_READ   ? "CL_MAP_READ | CL_MAP_WRITE"
                                                        : "CL_MAP_WRITE_INVALIDATE_REGION";
    if (range.in->holds == HOLDS_SVM) {
        trace_add(self, "cl_uchar *%s = %s;", mapped, address_phrase(self, range).s);
        trace_add(self, "CHECK(clEnqueueSVMMap(queue, CL_FALSE, %s, %s, %s, %s));", purpose, mapped,
                  size_phrase(self, range).s, with_event(self));
    } else {
        trace_add(self,
                  "CREATE(cl_uchar *%s = clEnqueueMapBuffer(queue, %s, CL_FALSE, %s, %s, %s, %s, "
                  "&error));",
                  mapped, range.in->token, purpose, offset_phrase(self, range).s,
                  size_phrase(self, range).s, with_event(self));
    }
}

void trace_unmap(trace *self, variable *buffer) {
    if (!self || !buffer || !buffer->mapping) {
        return;
    }
    if (buffer->holds == HOLDS_SVM) {
        trace_add(self, "CHECK(clEnqueueSVMUnmap(queue, %s, %s));", buffer->mapping->token,
                  with_event(self));
    } else {
        trace_add(self, "CHECK(clEnqueueUnmapMemObject(queue, %s, %s, %s));", buffer->token,
                  buffer->mapping->token, with_event(self));
    }
    buffer->mapping = NULL;
}

void trace_flush(trace *self, size_t queue) {
    if (self) {
        trace_add(self, "CHECK(clFlush(%s));", queue_name(self, queue));
    }
}

void trace_await(trace *self) {
    if (self && self->pending > 0) {
        trace_add(self, "wait_for_events();");
        self->pending = 0;
    }
}
