// The code of a stack machine, which expression.c writes and evaluation.c runs.
#pragma once

#include <stdint.h>

typedef enum {
    // These push their operand, or the value of the name that it numbers.
    OP_NUMBER,
    OP_NAME,
    // These go on at the instruction that their operand numbers.
    OP_JUMP,
    OP_JUMP_UNLESS, // pops the condition
    OP_AND,         // if the top is 0, and else pops it
    OP_OR,          // if the top is not 0, and else pops it
    // These replace the top.
    OP_TRUTH,
    OP_NOT,
    OP_INVERT,
    OP_NEGATE,
    // These replace the top two.
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_CEIL_DIV,
    OP_ADD,
    OP_SUBTRACT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_BIT_AND,
    OP_BIT_XOR,
    OP_BIT_OR,
    OP_MIN,
    OP_MAX,
} opcode;

struct instruction {
    opcode op;
    int64_t operand;
};

enum { PRECEDENCE_LEVELS = 10 };
