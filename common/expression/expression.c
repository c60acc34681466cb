// Precedence climbing, which writes code for a stack machine as it reads, and that machine.
#include "expression/expression.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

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

typedef struct {
    const char *spelling;
    opcode op;
    int precedence;
} operation;

// A spelling comes before any that is its beginning.
static const operation OPERATORS[] = {
    {"||", OP_OR, 1},       {"&&", OP_AND, 2},        {"|", OP_BIT_OR, 3},
    {"^", OP_BIT_XOR, 4},   {"&", OP_BIT_AND, 5},     {"==", OP_EQUAL, 6},
    {"!=", OP_UNEQUAL, 6},  {"<<", OP_SHIFT_LEFT, 8}, {">>", OP_SHIFT_RIGHT, 8},
    {"<=", OP_AT_MOST, 7},  {">=", OP_AT_LEAST, 7},   {"<", OP_LESS, 7},
    {">", OP_GREATER, 7},   {"+", OP_ADD, 9},         {"-", OP_SUBTRACT, 9},
    {"*", OP_MULTIPLY, 10}, {"/", OP_DIVIDE, 10},     {"%", OP_REMAINDER, PRECEDENCE_LEVELS},
};

static const operation FUNCTIONS[] = {{"min", OP_MIN}, {"max", OP_MAX}, {"ceil_div", OP_CEIL_DIV}};

// After its first failure, a parser reads nothing more.
typedef struct {
    const char *source, *at;
    const string_list *names;
    expression *out;
    int depth;
    bool failed;
    text *problem;
} parser;

// Quotes the source around the place, and puts a mark under that.
static void show_place(const parser *p) {
    enum { CONTEXT = 36 };
    const size_t before = MIN((size_t)(p->at - p->source), CONTEXT);
    const char *const lead = p->at - before > p->source ? "..." : "";
    text_printf(p->problem, " at character %td:\n    %s", p->at - p->source + 1, lead);
    const char *c = p->at - before;
    for (; *c && c - p->at < CONTEXT; c++) {
        text_add_bytes(p->problem,
                       isspace((unsigned char)*c) ? " "
                       : *c > ' ' && *c <= '~'    ? c
                                                  : "?",
                       1);
    }
    text_printf(p->problem, "%s\n    %*s^", *c ? "..." : "", (int)(strlen(lead) + before), "");
}

static PRINTF_LIKE(2) void fail(parser *p, const char *format, ...) {
    if (!p->failed) {
        va_list args;
        va_start(args, format);
        text_vprintf(p->problem, format, args);
        va_end(args);
        show_place(p);
    }
    p->failed = true;
}

static size_t emit(parser *p, opcode op, int64_t operand) {
    expression *const e = p->out;
    e->code = room_for_one_more(e->code, e->count, sizeof *e->code);
    e->code[e->count] = (instruction){op, operand};
    return e->count++;
}

static void land_jump(parser *p, size_t jump) {
    p->out->code[jump].operand = (int64_t)p->out->count;
}

static bool comes_next(parser *p, const char *spelling) {
    p->at += strspn(p->at, " \t\r\n");
    return !p->failed && strncmp(p->at, spelling, strlen(spelling)) == 0;
}

static bool take(parser *p, const char *spelling) {
    const bool found = comes_next(p, spelling);
    p->at += found ? strlen(spelling) : 0;
    return found;
}

static void demand(parser *p, const char *spelling) {
    if (!take(p, spelling)) {
        fail(p, "expected an operator or '%s'", spelling);
    }
}

// As in C, so that a macro's value means here what it means to the compiler; or with a unit.
static void read_number(parser *p, const char *word) {
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(word, &end, 0);
    if (errno != 0) {
        fail(p, "the number does not fit 64 bits");
    } else if (end[strspn(end, "uUlL")] && !number_parse(word, &value)) {
        fail(p, "'%s' is no whole number of 64 bits", word);
    }
    emit(p, OP_NUMBER, value);
}

static void read_name(parser *p, const char *word) {
    text known = {0};
    size_t name = 0;
    for (; name < p->names->count && strcmp(p->names->items[name], word) != 0; name++) {
        text_join(&known, ", ", p->names->items[name]);
    }
    if (name == p->names->count) {
        fail(p, "unknown name '%s' (known: %s)", word, known.length > 0 ? known.bytes : "none");
    }
    text_free(&known);
    emit(p, OP_NAME, (int64_t)name);
}

// NOLINTBEGIN(misc-no-recursion): MOST_EXPRESSION_DEPTH bounds it
static void read_expression(parser *p);

// Reads a part that counts as one level deeper.
static void descend(parser *p, void (*read)(parser *p)) {
    if (++p->depth > MOST_EXPRESSION_DEPTH) {
        fail(p, "the expression is nested past the limit of %d levels", MOST_EXPRESSION_DEPTH);
    } else {
        read(p);
    }
    p->depth--;
}

static void read_call(parser *p, const char *word) {
    const operation *called = FUNCTIONS;
    while (called < FUNCTIONS + COUNT_OF(FUNCTIONS) && strcmp(called->spelling, word) != 0) {
        called++;
    }
    if (called == FUNCTIONS + COUNT_OF(FUNCTIONS)) {
        fail(p, "unknown function '%s' (known: min, max, ceil_div)", word);
        return;
    }
    p->at = strchr(p->at, '(') + 1;
    descend(p, read_expression);
    demand(p, ",");
    do {
        descend(p, read_expression);
        emit(p, called->op, 0);
    } while (called->op != OP_CEIL_DIV && take(p, ","));
    demand(p, ")");
}

static void read_word(parser *p) {
    const bool is_number = isdigit((unsigned char)*p->at);
    text word = {0};
    for (const char *c = p->at; isalnum((unsigned char)*c) || *c == '_' ||
                                (unsigned char)*c >= 0x80 || (is_number && *c == '.');
         c++) {
        text_add_bytes(&word, c, 1);
    }
    const char *const end = p->at + word.length;
    if (word.length == 0) {
        fail(p, "expected a number, a name or '('");
    } else if (!is_number && end[strspn(end, " ")] == '(') {
        read_call(p, word.bytes);
    } else {
        (is_number ? read_number : read_name)(p, word.bytes);
        p->at = end;
    }
    text_free(&word);
}

static void read_operand(parser *p) {
    static const operation SIGNS[] = {{"-", OP_NEGATE}, {"!", OP_NOT}, {"~", OP_INVERT}};
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (take(p, SIGNS[i].spelling)) {
            descend(p, read_operand);
            emit(p, SIGNS[i].op, 0);
            return;
        }
    }
    if (take(p, "+")) {
        descend(p, read_operand);
    } else if (take(p, "(")) {
        descend(p, read_expression);
        demand(p, ")");
    } else if (take(p, "{")) { // those who write {N} in a shape will write it everywhere
        descend(p, read_expression);
        demand(p, "}");
    } else if (!p->failed) {
        read_word(p);
    }
}

static const operation *next_operator(parser *p) {
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (comes_next(p, OPERATORS[i].spelling)) {
            return &OPERATORS[i];
        }
    }
    return NULL;
}

static void read_operations(parser *p, int least_precedence) {
    read_operand(p);
    for (const operation *o = NULL; (o = next_operator(p)) && o->precedence >= least_precedence;) {
        take(p, o->spelling);
        if (o->op == OP_AND || o->op == OP_OR) {
            const size_t shortcut = emit(p, o->op, 0);
            read_operations(p, o->precedence + 1);
            land_jump(p, shortcut);
            emit(p, OP_TRUTH, 0);
        } else {
            read_operations(p, o->precedence + 1);
            emit(p, o->op, 0);
        }
    }
}

static void read_expression(parser *p) {
    read_operations(p, 1);
    if (take(p, "?")) {
        const size_t to_second = emit(p, OP_JUMP_UNLESS, 0);
        descend(p, read_expression);
        const size_t to_end = emit(p, OP_JUMP, 0);
        demand(p, ":");
        land_jump(p, to_second);
        descend(p, read_expression);
        land_jump(p, to_end);
    }
}
// NOLINTEND(misc-no-recursion)

static bool finish(const parser *p) {
    if (p->failed) {
        expression_free(p->out);
    }
    return !p->failed;
}

bool expression_compile(expression *out, const char *source, const string_list *names,
                        text *problem) {
    parser p = {source, source, names, out, .problem = problem};
    read_expression(&p);
    if (*p.at) {
        fail(&p, "expected an operator of C, such as == or &&,");
    }
    return finish(&p);
}

bool expression_compile_braces(expression *out, const char *source, size_t *at,
                               const string_list *names, text *problem) {
    parser p = {source, source + *at + 1, names, out, .problem = problem};
    read_expression(&p);
    demand(&p, "}");
    *at = (size_t)(p.at - source);
    return finish(&p);
}

void expression_free(expression *self) {
    free(self->code);
    *self = (expression){0};
}

bool expression_uses(const expression *self, size_t name) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->code[i].op == OP_NAME && self->code[i].operand == (int64_t)name) {
            return true;
        }
    }
    return false;
}

bool expression_is_name(const expression *self, size_t *name) {
    *name = (size_t)self->code[0].operand;
    return self->count == 1 && self->code[0].op == OP_NAME;
}

// ---- The stack machine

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
