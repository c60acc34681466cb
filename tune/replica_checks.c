#include "tune/replica_checks.h"

#include <inttypes.h>
#include <string.h>

#include "base/c_text.h"
#include "trace/phrases.h"

static phrase element(const scalar_type *type, const char *array) {
    return phrase_of(type->kind == KIND_REAL && type->bytes == 2 ? "half_value(%s[i])" : "%s[i]",
                     array);
}

// A type that holds any value of this one.
static const char *wide_type(const scalar_type *type) {
    return type->kind == KIND_REAL     ? "double"
           : type->kind == KIND_SIGNED ? "long long"
                                       : "unsigned long long";
}

// Adds the statement that compares `a` with `b`.
static void add_verdict(text *out, const argument *of, const char *indent, double tolerance) {
    const scalar_type *const type = of->type.scalar;
    const char *const format = type->kind == KIND_SIGNED     ? "%lld"
                               : type->kind == KIND_UNSIGNED ? "%llu"
                               : type->bytes == 8            ? "%.17g"
                                                             : "%.9g";
    const bool is_sum = of->role == ROLE_SUM;
    text_printf(out, "%sif (%s) {\n", indent,
                type->kind == KIND_REAL ? phrase_of("!is_close(a, b, %.15g)", tolerance).s
                                        : "a != b");
    text_printf(out,
                "%s    printf(\"Run %%u: %s: expected %s, found %s\\n\", run, what, %sa, b);\n",
                indent, is_sum ? "the total of %s is wrong" : "%s is wrong from offset %zu", format,
                format, is_sum ? "" : phrase_of("i * %" PRId64 ", ", type->bytes).s);
    text_printf(out, "%s    wrong = 1;\n%s}", indent, indent);
}

static void add_by_elements(text *out, const argument *a, double tolerance) {
    const scalar_type *const type = a->type.scalar;
    text_printf(
        out, "for (size_t i = 0; i < count && !wrong; i++) {\n%s    const %s a = %s, b = %s;\n",
        a->has_idle_lanes ? "    if (i % 4 == 3) continue; // undefined in a 3-vector\n" : "",
        wide_type(type), element(type, "right").s, element(type, "found").s);
    add_verdict(out, a, "    ", tolerance);
    text_add(out, "\n}");
}

static void add_by_totals(text *out, const argument *a, int64_t right_count, double tolerance) {
    const scalar_type *const type = a->type.scalar;
    const bool is_real = type->kind == KIND_REAL;
    const char *const lanes = a->has_idle_lanes ? "if (i % 4 < 3) " : "";
    const char *const rounded = is_real && type->bytes < 8 ? "float" : type->name;
    text_printf(out,
                "%s right_total = 0, found_total = 0;\n"
                "for (size_t i = 0; i < %" PRId64 "; i++) %sright_total += %s;\n"
                "for (size_t i = 0; i < count; i++) %sfound_total += %s;\n"
                "const %s a = (cl_%s)right_total, b = (cl_%s)found_total;\n",
                is_real ? "double" : "cl_ulong", right_count, lanes, element(type, "right").s,
                lanes, element(type, "found").s, wide_type(type), rounded, rounded);
    add_verdict(out, a, "", tolerance);
}

void add_comparison(trace *record, const argument *a, region right, region found,
                    double tolerance) {
    const scalar_type *const type = a->type.scalar;
    const bool is_sum = a->role == ROLE_SUM;
    text body = {0};
    text title = {0};
    text_printf(&body, "const cl_%s *right = right_bytes, *found = found_bytes;\n", type->name);
    if (is_sum) {
        add_by_totals(&body, a, right.bytes / type->bytes, tolerance);
    } else {
        add_by_elements(&body, a, tolerance);
    }
    c_add_string(&title, a->typed, strlen(a->typed));
    const char *const function = spell_procedure(
        &record->spelled, phrase_of(is_sum ? "compare_%s_totals" : "compare_%ss", type->name).s,
        "const char *what, const void *right_bytes, const void *found_bytes, size_t count",
        body.bytes);
    trace_add(record, "%s(%s, %s, %s, %" PRId64 ");", function, title.bytes, right.in->token,
              found.in->token,
              (is_sum ? found.bytes : MIN(right.bytes, found.bytes)) / type->bytes);
    text_free(&body);
    text_free(&title);
}
