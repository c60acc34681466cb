// The two environments that are compared.
#pragma once

enum { SIDE_A, SIDE_B, SIDE_COUNT };
