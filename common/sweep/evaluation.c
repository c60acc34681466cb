#include "sweep/expression.h"
#include "sweep/instruction.h"

// At each depth, one value can wait for each level of precedence, and one for a call.
enum { STACK_VALUES = (MOST_EXPRESSION_DEPTH + 1) * (PRECEDENCE_LEVELS + 1) };

static evaluation divide(opcode op, int64_t a, int64_t b, int64_t *out) {
    if (b == 0) {
        return DIVIDES_BY_ZERO;
    }
    if (b == -1) { // the processor traps on the least number over -1, even for the remainder
        return __builtin_mul_overflow(a, op == OP_REMAINDER ? 0 : -1, out) ? OVERFLOWS : EVALUATED;
    }
    const bool rounds_up = op == OP_CEIL_DIV && a % b != 0 && (a < 0) == (b < 0);
    *out = op == OP_REMAINDER ? a % b : a / b + rounds_up;
    return EVALUATED;
}

static evaluation shift(opcode op, int64_t a, int64_t b, int64_t *out) {
    if (b < 0 || b > 63) {
        return OVERFLOWS;
    }
    if (op == OP_SHIFT_LEFT) {
        return __builtin_mul_overflow(a, UINT64_C(1) << b, out) ? OVERFLOWS : EVALUATED;
    }
    *out = a >> b;
    return EVALUATED;
}

// The operations on two values that cannot fail.
static int64_t relate(opcode op, int64_t a, int64_t b) {
    switch (op) {
    case OP_LESS:
        return a < b;
    case OP_AT_MOST:
        return a <= b;
    case OP_GREATER:
        return a > b;
    case OP_AT_LEAST:
        return a >= b;
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_BIT_AND:
        return a & b;
    case OP_BIT_XOR:
        return a ^ b;
    case OP_BIT_OR:
        return a | b;
    case OP_MIN:
        return MIN(a, b);
    default:
        return MAX(a, b);
    }
}

static evaluation combine(opcode op, int64_t a, int64_t b, int64_t *out) {
    switch (op) {
    case OP_MULTIPLY:
        return __builtin_mul_overflow(a, b, out) ? OVERFLOWS : EVALUATED;
    case OP_ADD:
        return __builtin_add_overflow(a, b, out) ? OVERFLOWS : EVALUATED;
    case OP_SUBTRACT:
        return __builtin_sub_overflow(a, b, out) ? OVERFLOWS : EVALUATED;
    case OP_DIVIDE:
    case OP_REMAINDER:
    case OP_CEIL_DIV:
        return divide(op, a, b, out);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(op, a, b, out);
    default:
        *out = relate(op, a, b);
        return EVALUATED;
    }
}

// NOLINTBEGIN(clang-analyzer-core.*): compiled code never pops what it has not pushed
evaluation expression_evaluate(const expression *self, const int64_t *values, int64_t *answer) {
    int64_t below[STACK_VALUES];
    size_t depth = 0;
    int64_t top = 0;
    evaluation so_far = EVALUATED;
    for (size_t at = 0; at < self->count && so_far == EVALUATED;) {
        const instruction next = self->code[at++];
        switch (next.op) {
        case OP_NUMBER:
        case OP_NAME:
            below[depth++] = top;
            top = next.op == OP_NAME ? values[next.operand] : next.operand;
            so_far = top == ABSENT ? LACKS_VALUE : EVALUATED;
            break;
        case OP_JUMP:
            at = (size_t)next.operand;
            break;
        case OP_JUMP_UNLESS:
            at = top ? at : (size_t)next.operand;
            top = below[--depth];
            break;
        case OP_AND:
        case OP_OR:
            if ((top != 0) == (next.op == OP_OR)) {
                at = (size_t)next.operand;
            } else {
                top = below[--depth];
            }
            break;
        case OP_TRUTH:
            top = top != 0;
            break;
        case OP_NOT:
            top = !top;
            break;
        case OP_INVERT:
            top = ~top;
            break;
        case OP_NEGATE:
            so_far = combine(OP_SUBTRACT, 0, top, &top);
            break;
        default:
            so_far = combine(next.op, below[--depth], top, &top);
        }
    }
    *answer = top;
    return so_far;
}
// NOLINTEND(clang-analyzer-core.*)
