// What a report says, whatever its form.
#pragma once

#include "report/page.h"

// Adds the whole report to `out`.
void write_report(text *out, const page_form *form, const comparison *c,
                  const reproducers *programs, const char *title);
