// From result files to a comparison with its ratios and verdicts.
#pragma once

#include "compare/model.h"

// Loads the input the way that `settings` need. `names` and `shown` are as in `pooling`.
void comparison_load(dataset *data, input *in, const compare_settings *settings,
                     const string_list *shown, name_check *names);

// Ends the program, after a message, when the baseline is unclear or a limit is passed.
comparison comparison_make(const dataset *data, const input *in, const compare_settings *settings);
void comparison_free(comparison *c);
