// Makes a case from its description, or says why that is none.
#pragma once

#include "case/case.h"

// Takes over `said`, reads the sources, and checks everything. With `quick`, the default local size
// is the driver's alone. On refusal, `problem` says where and why. The owner calls case_free in any
// event.
bool case_make(kernel_case *out, description *said, file_store *files, bool quick, text *problem);
void case_free(kernel_case *self);
