#include "device/turns.h"
