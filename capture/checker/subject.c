#include "checker/subject.h"

#include "case/json.h"
#include "case/making.h"

bool subject_open(subject *self, const char *path, const char *json, text *problem) {
    *self = (subject){.path = path};
    const text_file *const file = json ? NULL : store_text(&self->files, path, problem);
    if (!json && !file) {
        return false;
    }
    text_add(&self->json, json ? json : text_string(&file->contents));
    self->root = json_loads(self->json.bytes, 0, NULL);
    description said = {0};
    const bool valid = description_from_json(&said, path, self->json.bytes, problem) &&
                       case_make(&self->whole, &said, &self->files, true, problem);
    description_free(&said);
    if (valid) {
        self->whole.number = hash_string(0, self->json.bytes);
        self->first = instance_of(&self->whole, self->whole.reference.count > 0,
                                  (const int64_t[MOST_CHOICES]){0});
    }
    return valid;
}

void subject_close(subject *self) {
    case_free(&self->whole);
    store_free(&self->files);
    json_decref(self->root);
    text_free(&self->json);
}

const char *subject_recorded(const subject *self, const char *key) {
    return json_string_value(json_object_get(json_object_get(self->root, "recorded"), key));
}
