#include "formats/decoder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/number.h"

#define RESAVE "Save the numbers in plain digits."

const column *column_for_heading(const char *heading) {
    char name[32];
    if (strlen(heading) >= sizeof name) {
        return NULL;
    }
    copy_line(name, sizeof name, heading);
    for (char *gap = strpbrk(name, " -"); gap; gap = strpbrk(gap, " -")) {
        *gap = '_';
    }
    return column_named(name);
}

row_status status_named(const char *field) {
    field += strspn(field, " ");
    const size_t length = strcspn(field, " ");
    const bool one_word = field[length + strspn(field + length, " ")] == '\0';
    for (int status = 0; one_word && status < STATUS_COUNT; status++) {
        if (strncasecmp(field, STATUS_NAMES[status], length) == 0 &&
            STATUS_NAMES[status][length] == '\0') {
            return (row_status)status;
        }
    }
    return STATUS_COUNT;
}

static bool has_needed(const decoder *d, const char *needed, text *cause) {
    string_list names = {0};
    string_list_split(&names, needed, " ");
    string_list_add(&names, "status");
    bool wanted[COLUMN_COUNT] = {false};
    for (size_t i = 0; i < names.count; i++) {
        const column *const which = column_named(names.items[i]);
        if (which) {
            wanted[which - COLUMNS] = true;
        }
    }
    string_list_free(&names);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (wanted[i] && d->position[i] < 0) {
            text_add(cause, cause->length > 0 ? ", " : "the header lacks a needed column: ");
            text_add(cause, COLUMNS[i].name);
        }
    }
    return cause->length == 0;
}

bool decoder_start(decoder *d, const record *header, char separator, const char *needed,
                   text *cause) {
    d->separator = separator;
    d->whole_mark = d->rate_mark = 0;
    d->most_fields = header->count;
    d->status_column = (size_t)(column_named("status") - COLUMNS);
    d->schema_column = (size_t)(column_named("schema") - COLUMNS);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        d->position[i] = -1;
    }
    for (size_t i = 0; i < header->count; i++) {
        const column *const which = column_for_heading(header->fields[i]);
        if (which && d->position[which - COLUMNS] >= 0) {
            text_printf(cause, "the header has two columns called %s. Rename or delete one.",
                        which->name);
            return false;
        }
        if (which) {
            d->position[which - COLUMNS] = (int)i;
            d->least_fields = i + 1;
        }
    }
    return has_needed(d, needed, cause);
}

void decoder_free(decoder *d) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        text_free(&d->cleaned[i]);
    }
    text_free(&d->doubt);
}

static const char *field_of(const decoder *d, const record *source, size_t index) {
    const int position = d->position[index];
    return position >= 0 && (size_t)position < source->count ? source->fields[position] : "";
}

static bool is_blank(const char *field) {
    return field[0] == '\0' || (field[0] == ' ' && field[strspn(field, " ")] == '\0');
}

static bool refuse(text *cause, size_t index, const char *field, const char *why) {
    char shown[64];
    copy_line(shown, sizeof shown, field);
    text_printf(cause, "%s is '%s', %s", COLUMNS[index].name, shown, why);
    return false;
}

static bool decode_text(decoder *d, size_t index, const char *field, const char **out,
                        text *cause) {
    *out = field + (field[0] == '\'' && needs_apostrophe(field));
    const char *at = field;
    while (*at >= ' ' && *at <= '~') {
        at++;
    }
    if (!*at) {
        return true;
    }
    if (mbstowcs(NULL, field, 0) == (size_t)-1) {
        return refuse(cause, index, field, "which is not UTF-8. Save the file as CSV in UTF-8.");
    }
    text_clear(&d->cleaned[index]);
    text_add_clean(&d->cleaned[index], *out);
    *out = text_string(&d->cleaned[index]);
    return true;
}

// Nearly every number comes this way.
static bool decode_plain_digits(const char *field, int64_t *out) {
    int64_t value = 0;
    size_t length = 0;
    for (; length < 18 && field[length] >= '0' && field[length] <= '9'; length++) {
        value = value * 10 + (field[length] - '0');
    }
    *out = length > 0 ? value : ABSENT;
    return is_blank(field + length);
}

typedef enum { WHOLE_READ, WHOLE_AMBIGUOUS, WHOLE_REFUSED } whole_outcome;

// 1.234 can only be 1234 here, but 1.000 is either 1 or 1000, which `mark` settles unless it is 0.
static whole_outcome decode_whole(decoder *d, size_t index, const char *field, char mark,
                                  int64_t *out, text *cause) {
    number_reading readings[2];
    const size_t count = number_readings(field, readings);
    int64_t values[2] = {0};
    const bool first = count > 0 && number_whole(readings[0], &values[0]);
    const bool second = count > 1 && number_whole(readings[1], &values[1]);
    if (!first && !second) {
        refuse(cause, index, field,
               count > 0 && readings[0].scientific ? "which has lost digits to an exponent. " RESAVE
                                                   : "which is not a whole number from 0 up");
        return WHOLE_REFUSED;
    }
    if (first && second && !mark) {
        return WHOLE_AMBIGUOUS;
    }
    const size_t chosen = first && second ? readings[1].decimal_mark == mark : second;
    if (readings[chosen].decimal_mark) {
        d->whole_mark = readings[chosen].decimal_mark;
    }
    *out = values[chosen];
    return WHOLE_READ;
}

// Run after the rest of the row has shown what its marks mean.
static bool settle_whole(decoder *d, size_t index, const char *field, int64_t *out, text *cause) {
    char mark = d->whole_mark;
    if (!mark && d->rate_mark && !strchr(field, d->rate_mark)) {
        mark = d->rate_mark;
    }
    return decode_whole(d, index, field, mark, out, cause) == WHOLE_READ ||
           refuse(cause, index, field,
                  "which is ambiguous: its mark may group thousands or start decimals. " RESAVE);
}

static bool is_rounding_of(number_reading reading, double exact) {
    return fabs(number_real(reading) - exact) < 0.5 * pow(10, reading.exponent);
}

static bool agrees(number_reading reading, double exact) {
    return is_rounding_of(reading, exact) || fabs(number_real(reading) - exact) <= 0.02 * exact;
}

// Which of two readings of a rate holds, or -1.
static int choose_rate(const decoder *d, const number_reading readings[2], double exact) {
    if (agrees(readings[0], exact) || agrees(readings[1], exact)) {
        return !agrees(readings[0], exact);
    }
    if (d->rate_mark || d->whole_mark) {
        return readings[1].decimal_mark == (d->rate_mark ? d->rate_mark : d->whole_mark);
    }
    return d->separator == ',' && readings[0].decimal_mark == '.' ? 0 : -1;
}

static bool has_lost_its_mark(number_reading reading, double exact) {
    const double shift = log10(number_real(reading) / exact);
    return reading.exponent == 0 && shift > 1.5 && fabs(shift - round(shift)) < 0.001;
}

// The rate is derived from two whole numbers, which settle its spelling and undo its rounding.
static bool decode_rate(decoder *d, size_t index, const char *field, result *row, text *cause) {
    if (is_blank(field)) {
        row->gb_per_s = NAN;
        return true;
    }
    number_reading readings[2];
    const size_t count = number_readings(field, readings);
    if (count == 0) {
        return refuse(cause, index, field,
                      "which is not a number from 0 up. If a spreadsheet took it for a date, open "
                      "the output of `clsweep merge --format csv-semicolon` instead.");
    }
    const bool derivable = row->bytes_moved > 0 && row->median_ns > 0;
    const double exact = derivable ? (double)row->bytes_moved / (double)row->median_ns : NAN;
    if (has_lost_its_mark(readings[count - 1], exact) && !agrees(readings[0], exact)) {
        return refuse(cause, index, field,
                      "which has lost its decimal mark, going by bytes_moved / median_ns. Open "
                      "the output of `clsweep merge --format csv-semicolon` instead.");
    }
    const int chosen = count == 1 ? 0 : choose_rate(d, readings, exact);
    if (chosen < 0) {
        return refuse(cause, index, field,
                      "which is ambiguous: its mark may group thousands or start decimals. Save "
                      "it with two decimals.");
    }
    row->gb_per_s = is_rounding_of(readings[chosen], exact) ? exact : number_real(readings[chosen]);
    if (derivable && !agrees(readings[chosen], exact)) {
        text_printf(&d->doubt, "gb_per_s is %g, but bytes_moved / median_ns is %g. Using gb_per_s.",
                    row->gb_per_s, exact);
    }
    return true;
}

static void learn_rate_mark(decoder *d, const char *field) {
    number_reading readings[2];
    if ((!d->rate_mark || !strchr(field, d->rate_mark)) && number_readings(field, readings) == 1 &&
        readings[0].decimal_mark) {
        d->rate_mark = readings[0].decimal_mark;
    }
}

static bool has_sound_shape(const decoder *d, const record *source, text *cause) {
    size_t count = source->count;
    while (count > d->most_fields && is_blank(source->fields[count - 1])) {
        count--;
    }
    if (source->quotes == QUOTES_STRAY) {
        text_printf(cause, "field %zu has a stray or unclosed quote, so the row may be torn",
                    count + 1);
    } else if (source->quotes == QUOTES_UNCLOSED) {
        text_add(cause, "the row is torn: the file ends inside quotes");
    } else if (count < d->least_fields || count > d->most_fields) {
        text_printf(cause, "the row %s: it has %zu field%s and the header has %zu",
                    count < d->least_fields ? "is torn" : "is too long, or two rows run together",
                    count, count == 1 ? "" : "s", d->most_fields);
    }
    text_add(cause, cause->length > 0 ? ". Mend or delete that line." : "");
    return cause->length == 0;
}

static bool is_known_schema(long long schema, text *cause) {
    if (schema > RESULT_SCHEMA) {
        text_printf(
            cause,
            "the row has schema %lld, which is newer than the %d that clsweep " CLSWEEP_VERSION
            " reads. Upgrade clsweep.",
            schema, RESULT_SCHEMA);
    }
    return schema <= RESULT_SCHEMA;
}

static bool has_status(const decoder *d, const record *source, text *cause) {
    if (is_blank(field_of(d, source, d->status_column))) {
        text_add(cause, "status is empty, so this is no result. Delete rows of totals or notes.");
    }
    return cause->length == 0;
}

bool decoder_row(decoder *d, const record *source, result *row, text *cause) {
    text_clear(&d->doubt);
    // The schema comes first, since a later one may spell the other fields in new ways. Its leading
    // digits miss a spelling such as 0.2E+01, so it is checked again once it is decoded.
    if (!has_sound_shape(d, source, cause) || !has_status(d, source, cause) ||
        !is_known_schema(strtoll(field_of(d, source, d->schema_column), NULL, 10), cause)) {
        return false;
    }
    *row = result_empty();
    size_t rate = 0;
    size_t ambiguous[COLUMN_COUNT];
    size_t ambiguous_count = 0;
    for (size_t i = 0; i < COLUMN_COUNT && cause->length == 0; i++) {
        void *const member = (char *)row + COLUMNS[i].offset;
        const char *const field = field_of(d, source, i);
        if (COLUMNS[i].kind == CELL_TEXT) {
            decode_text(d, i, field, member, cause);
        } else if (COLUMNS[i].kind == CELL_STATUS) {
            row->status = status_named(field);
            if (row->status == STATUS_COUNT) {
                refuse(cause, i, field, "not ok, skipped, wrong, error, crash or timeout");
            }
        } else if (COLUMNS[i].kind == CELL_RATE) {
            rate = i;
            learn_rate_mark(d, field);
        } else if (!decode_plain_digits(field, member) &&
                   decode_whole(d, i, field, 0, member, cause) == WHOLE_AMBIGUOUS) {
            ambiguous[ambiguous_count++] = i;
        }
    }
    for (size_t i = 0; i < ambiguous_count && cause->length == 0; i++) {
        void *const member = (char *)row + COLUMNS[ambiguous[i]].offset;
        settle_whole(d, ambiguous[i], field_of(d, source, ambiguous[i]), member, cause);
    }
    return cause->length == 0 && is_known_schema(row->schema, cause) &&
           decode_rate(d, rate, field_of(d, source, rate), row, cause);
}
