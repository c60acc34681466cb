// A case as `check` takes it: its first point, and what it says of its recording.
#pragma once

#include <jansson.h>

#include "case/instance.h"

// It must not move. The owner calls subject_close in any event.
typedef struct {
    const char *path; // borrowed
    text json;
    json_t *root;
    file_store files;
    kernel_case whole;
    instance first;
} subject;

// With no `json`, reads the file. On refusal, `problem` says where and why.
bool subject_open(subject *self, const char *path, const char *json, text *problem);
void subject_close(subject *self);

// A string of its "recorded", or NULL.
const char *subject_recorded(const subject *self, const char *key);
