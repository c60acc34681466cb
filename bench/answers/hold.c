#include "summary/answers.h"

// Nobody holds memory for the figure.
const answers hold_answers = {(const answer[]){{0}}};
