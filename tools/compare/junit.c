#include "compare/junit.h"

#include "formats/output.h"

static void add_between(text *out, const char *before, const char *words, const char *after) {
    text line = {0};
    text_add_line(&line, words);
    text_add(out, before);
    text_add_markup(out, text_string(&line));
    text_add(out, after);
    text_free(&line);
}

static void add_counts(text *out, const size_t *n) {
    text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                n[CASE_PASSED] + n[CASE_SKIPPED] + n[CASE_FAILURE] + n[CASE_ERROR], n[CASE_FAILURE],
                n[CASE_ERROR]);
}

void junit_add_case(junit *j, case_kind kind, const char *class_name, const char *name,
                    const char *message) {
    static const char *const AROUND_MESSAGE[CASE_KIND_COUNT][2] = {
        {"<system-out>", "</system-out>"},
        {"<skipped message=\"", "\"/>"},
        {"<failure message=\"", "\"/>"},
        {"<error message=\"", "\"/>"},
    };
    add_between(&j->cases, "    <testcase classname=\"", class_name, "\"");
    add_between(&j->cases, " name=\"", name, "\">");
    add_between(&j->cases, AROUND_MESSAGE[kind][0], message, AROUND_MESSAGE[kind][1]);
    text_add(&j->cases, "</testcase>\n");
    j->in_suite[kind]++;
}

void junit_end_suite(junit *j, const char *name) {
    if (j->cases.length > 0) {
        add_between(&j->suites, "  <testsuite name=\"", name, "\"");
        add_counts(&j->suites, j->in_suite);
        text_printf(&j->suites, " skipped=\"%zu\">\n%s  </testsuite>\n", j->in_suite[CASE_SKIPPED],
                    j->cases.bytes);
    }
    text_clear(&j->cases);
    for (size_t kind = 0; kind < CASE_KIND_COUNT; kind++) {
        j->in_all[kind] += j->in_suite[kind];
        j->in_suite[kind] = 0;
    }
}

void junit_finish(junit *j, const char *path) {
    text whole = {0};
    if (path) {
        text_add(&whole,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clsweep\"");
        add_counts(&whole, j->in_all);
        // Jenkins' xUnit schema allows no `skipped` here.
        text_printf(&whole, ">\n%s</testsuites>\n", text_string(&j->suites));
        output_write(path, &whole);
    }
    text_free(&whole);
    text_free(&j->suites);
    text_free(&j->cases);
}
