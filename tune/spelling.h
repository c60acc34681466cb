// A point in words: for `params`, for `command`, for the compiler, and for --against.
#pragma once

#include "case/instance.h"
#include "record/outcome.h"

// `params` ends with `source`, which shows hash_of_work.
void instance_add_params(const instance *self, uint64_t work_hash, text *out);

// The operands and options that run it alone. Each starts with a space.
void instance_add_arguments(const instance *self, text *out);

// What a tuning chose, as options to add to its command.
void instance_add_choices(const instance *of, text *out);

// What tells it from the other points of its problem, as --against takes it.
void instance_describe(const instance *self, text *out);
// The same with only what varies, for people.
void instance_add_name(const instance *self, text *out);

// Has the command of a failed row name that other point.
void outcome_add_against(outcome *failed, const char *point_words);

// `standalone` puts the headers into the source, and leaves the user's folders out.
void instance_add_program(const instance *self, bool standalone, text *source, text *options);
