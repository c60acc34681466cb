// Values as --arg spells them, turned into the bytes that a kernel sees.
#pragma once

#include "tune/types.h"

// Each adds bytes to `out`. On refusal, `problem` says why.

// Any number of scalars between commas. Every three of a 3-vector get a fourth.
bool values_parse_list(text *out, element_type type, const char *list, text *problem);

// `count` elements, from a list of all their lanes or of one value for all.
bool values_parse_elements(text *out, element_type type, int64_t count, const char *list,
                           text *problem);

// Members such as "int:3,float4:1,2,3,4,char[8]:0", each aligned to its size unless `packed`.
bool values_parse_struct(text *out, const char *members, bool packed, text *problem);

// Far above what any device takes as arguments.
enum { MOST_VALUE_BYTES = 65536 };
