#include "formats/decoder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/number.h"
#include "formats/writer.h"
#include "record/failure.h"
#include "record/figure.h"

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

static size_t index_of(const char *name) {
    return (size_t)(column_named(name) - COLUMNS);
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
    // A file of schema 1 lacks the later columns, and gives its figure by two others.
    if (wanted[d->figure_column] &&
        (d->position[d->figure_column] < 0 || d->position[d->unit_column] < 0)) {
        wanted[d->bandwidth_column] = wanted[index_of("median_ns")] = true;
    }
    for (size_t i = 0; i < SCHEMA_1_COLUMN_COUNT; i++) {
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
    d->status_column = index_of("status");
    d->schema_column = index_of("schema");
    d->bandwidth_column = index_of("gb_per_s");
    d->figure_column = index_of("figure");
    d->unit_column = index_of("unit");
    d->power_column = index_of("power_w");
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
    if (!has_needed(d, needed, cause)) {
        return false;
    }
    d->is_as_written = schema_of_width(header->count) > 0;
    for (size_t i = 0; d->is_as_written && i < header->count; i++) {
        d->is_as_written = d->position[i] == (int)i;
    }
    for (size_t i = header->count; d->is_as_written && i < COLUMN_COUNT; i++) {
        d->position[i] = (int)i;
    }
    return true;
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
    if (!is_utf8(field)) {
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

// Such a number identifies no point and is no time, so one that a spreadsheet rounded still serves.
static bool is_fact(size_t index) {
    return index > index_of("device_part") || index == index_of("operations") ||
           index == index_of("bytes_moved");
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
    if (!first && !second && count > 0 && readings[0].scientific && is_fact(index) &&
        number_real(readings[0]) < 0x1p62) {
        *out = llround(number_real(readings[0]));
        return WHOLE_READ;
    }
    if (*field == '-' && index == index_of("temperature_c") &&
        decode_plain_digits(field + 1, out) && *out != ABSENT) {
        *out = -*out;
        return WHOLE_READ;
    }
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

// A rate is derived from other numbers of its row, which settle its spelling and undo its rounding.
typedef struct {
    double exact; // NAN when the row does not give it
    const char *formula;
    bool prevails; // over a field that says otherwise
} derivation;

static derivation derive(const result *row, figure_unit unit) {
    const figure derived = figure_derived(row, unit);
    const char *const of_time = row->operations > 0 ? "median_ns / operations" : "median_ns";
    const char *const of_rate =
        unit == UNIT_GB_PER_S ? "bytes_moved / median_ns" : "operations / median_ns";
    return (derivation){derived.unit == unit ? derived.value : NAN,
                        unit == UNIT_NS ? of_time : of_rate};
}

static bool decode_rate(decoder *d, const record *source, size_t index, derivation from,
                        double *out, text *cause) {
    const char *const field = field_of(d, source, index);
    if (is_blank(field)) {
        return true;
    }
    number_reading readings[2];
    const size_t count = number_readings(field, readings);
    if (count == 0) {
        return refuse(cause, index, field,
                      "which is not a number from 0 up. If a spreadsheet took it for a date, open "
                      "the output of `clsweep merge --format csv-semicolon` instead.");
    }
    if (has_lost_its_mark(readings[count - 1], from.exact) && !agrees(readings[0], from.exact)) {
        refuse(cause, index, field, "which has lost its decimal mark, going by ");
        text_printf(cause, "%s. Open the output of `clsweep merge --format csv-semicolon` instead.",
                    from.formula);
        return false;
    }
    const int chosen = count == 1 ? 0 : choose_rate(d, readings, from.exact);
    if (chosen < 0) {
        return refuse(cause, index, field,
                      "which is ambiguous: its mark may group thousands or start decimals. Save "
                      "it with two decimals.");
    }
    const double written = number_real(readings[chosen]);
    *out = from.prevails || is_rounding_of(readings[chosen], from.exact) ? from.exact : written;
    if (from.exact > 0 && !agrees(readings[chosen], from.exact) && d->doubt.length == 0) {
        text_printf(&d->doubt, "%s is %g, but %s is %g. Using %s.", COLUMNS[index].name, written,
                    from.formula, from.exact, from.prevails ? from.formula : COLUMNS[index].name);
    }
    return true;
}

static bool decode_rates(decoder *d, const record *source, result *row, text *cause) {
    if (!decode_rate(d, source, d->bandwidth_column, derive(row, UNIT_GB_PER_S), &row->gb_per_s,
                     cause)) {
        return false;
    }
    if (is_blank(row->unit)) {
        figure_put(row, figure_of(row));
        return true;
    }
    const figure_unit unit = unit_named(row->unit);
    if (unit == UNIT_COUNT) {
        return refuse(cause, d->unit_column, row->unit, "not GB/s, GFLOP/s, GOP/s or ns");
    }
    const bool is_copy = unit == UNIT_GB_PER_S && row->gb_per_s > 0;
    const derivation from =
        is_copy ? (derivation){row->gb_per_s, "gb_per_s", true} : derive(row, unit);
    figure found = {from.exact, unit};
    if (!decode_rate(d, source, d->figure_column, from, &found.value, cause)) {
        return false;
    }
    figure_put(row, found);
    if (unit == UNIT_GB_PER_S) {
        row->gb_per_s = found.value;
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

// Two releases that added to one file at once left rows below each other's headers.
static bool is_whole_in_its_schema(const decoder *d, const record *source) {
    const int schema = d->is_as_written ? schema_of_width(source->count) : 0;
    return schema > 0 && strtol(field_of(d, source, d->schema_column), NULL, 10) == schema;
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
    } else if ((count < d->least_fields || count > d->most_fields) &&
               !is_whole_in_its_schema(d, source)) {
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

// Before schema 3, only these words told a point that was never tried from one that cannot run.
static void derive_failure(result *row) {
    if (!*row->failure && row->status == STATUS_SKIPPED &&
        strcmp(row->detail, "the device was given up after three timeouts in a row") == 0) {
        row->failure = failure_name(FAILURE_GIVEN_UP);
    }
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
    derive_failure(row);
    return cause->length == 0 && is_known_schema(row->schema, cause) &&
           decode_rates(d, source, row, cause) &&
           decode_rate(d, source, d->power_column, (derivation){.exact = NAN}, &row->power_w,
                       cause);
}
