#include "output/corrections.h"

#include "base/log.h"
#include "base/name.h"
#include "output/sheet.h"
#include "output/text.h"

#include <ctype.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum column {
    X,
    Y,
    W,
    H,
    SOURCE,
    FRAME,
    TIME,
    START,
    END,
    TRACK,
    PERSON,
    NAME,
    DISTANCE,
    CONFIDENCE,
    UNSURE,
    COLUMNS
};

static const char *const columns[COLUMNS] = {"x",      "y",    "w",        "h",          "source",
                                             "frame",  "time", "start",    "end",        "track",
                                             "person", "name", "distance", "confidence", "unsure"};

typedef struct reading {
    et_corrections *corrections;
    const char *name;
    const et_log *log;
    int row;
    const char *const *cells;
    int status;
} reading;

static const char *cell(const reading *r, enum column column)
{
    const char *text = r->cells[column] ? r->cells[column] : "";
    return text + (*text == '\'' && et_csv_needs_guard(text + 1));
}

static void refuse(reading *r, enum column column, const char *cause)
{
    if (!r->status)
        r->status = et_fail(r->log, ET_ERR_FORMAT, "%s, row %d: %s \"%.60s\" %s", r->name, r->row,
                            columns[column], cell(r, column), cause);
}

/* Digits with at most one point or comma and an exponent, whatever the locale. Moves *text past
 * them. */
static double scan_decimal(const char **text, int *decimals)
{
    const char *c = *text;
    double value = 0;
    int digits = 0;
    for (*decimals = -1; isdigit((unsigned char)*c) || (*decimals < 0 && (*c == '.' || *c == ','));
         c++) {
        const bool digit = isdigit((unsigned char)*c);
        value = digit ? value * 10 + (*c - '0') : value;
        digits += digit;
        *decimals += !digit || *decimals >= 0;
    }
    *text = c;
    value = digits ? value / pow(10, ET_MAX(*decimals, 0)) : NAN;
    if ((*c != 'e' && *c != 'E') || !c[1])
        return value;
    *decimals = 0; /* a mantissa has no thousands */
    return value * pow(10, (double)strtol(c + 1, (char **)text, 10));
}

/* NaN unless all of the text is a number. */
static double to_number(const char *text, int *decimals)
{
    const double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    const double value = scan_decimal(&text, decimals);
    return *text ? NAN : sign * value;
}

/* For what is only passed on, and which a spreadsheet may have garbled. */
static float read_loosely(const reading *r, enum column column, double most, float otherwise)
{
    int decimals;
    const double value = to_number(cell(r, column), &decimals);
    return value >= 0 && value <= most ? (float)value : otherwise;
}

static double read_number(reading *r, enum column column, double least, double most)
{
    int decimals;
    const double value = to_number(cell(r, column), &decimals);
    if (isnan(value))
        refuse(r, column, "is not a plain number");
    else if (decimals == 3 && fabs(value) >= 1 && fabs(value) < 1000)
        refuse(r, column, "is ambiguous; write no thousands separator, and fewer decimals");
    else if (value < least || value > most)
        refuse(r, column, "is out of range");
    return r->status ? 0 : value;
}

/* Negative for an empty cell. */
static int64_t read_count(reading *r, enum column column)
{
    const double value = *cell(r, column) ? read_number(r, column, 0, 1e12) : -1;
    if (value != floor(value))
        refuse(r, column, "is not a whole number");
    return (int64_t)value;
}

static double read_time(reading *r, enum column column)
{
    const char *text = cell(r, column);
    int decimals;
    double seconds = scan_decimal(&text, &decimals);
    for (int colons = 0; *text == ':' && colons < 2 && decimals < 0; colons++) {
        text++;
        seconds = seconds * 60 + scan_decimal(&text, &decimals);
    }
    if (*text || !(seconds < 1e9))
        refuse(r, column,
               "is not a time such as 83.5 or 0:01:23.5; a range needs a column \"end\"");
    return seconds;
}

static void read_moment(reading *r, et_correction *row)
{
    const enum column start = *cell(r, START) ? START : TIME;
    const bool range = *cell(r, END) || start == START;
    row->frame = range ? -1 : read_count(r, FRAME);
    if (row->frame >= 0) {
        if (strchr(cell(r, TIME), '-')) /* perhaps meant as a range */
            read_time(r, TIME);
        return;
    }
    row->start = read_time(r, start);
    row->end = range ? read_time(r, END) : row->start;
    if (row->end < row->start)
        refuse(r, END, "comes before the start");
}

static bool read_flag(const reading *r, enum column column)
{
    static const char *const noes[] = {"", "0", "0.0", "0,0", "no", "false"};
    for (int i = 0; i < ET_COUNT(noes); i++)
        if (!strcasecmp(cell(r, column), noes[i]))
            return false;
    return true;
}

static int compare_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static const char *intern(reading *r, void **tree, const char *text)
{
    char **found = tfind(text, tree, compare_text);
    if (found)
        return *found;
    char *copy = strdup(text);
    if (copy && tsearch(copy, tree, compare_text))
        return copy;
    free(copy);
    r->status = ET_ERR_MEMORY;
    return NULL;
}

static void read_name(reading *r, enum column column, char name[ET_MAX_NAME + 1])
{
    const char *text = cell(r, column);
    *name = '\0';
    const int status =
        !*text || et_name_is_stranger(text) ? ET_OK : et_name_normalise(name, text, NULL);
    if (status == ET_ERR_MEMORY)
        r->status = status;
    else if (status)
        refuse(r, column, "cannot be a name; is the file saved as CSV UTF-8?");
}

/* `name` decides. A name under `person` that differs leaves it open which one was corrected. */
static void read_identity(reading *r, et_face *face)
{
    char name[ET_MAX_NAME + 1], person[ET_MAX_NAME + 1];
    read_name(r, r->cells[NAME] ? NAME : PERSON, name);
    read_name(r, PERSON, person);
    if (*person && strcmp(person, name) != 0)
        refuse(r, PERSON, "differs from the name; make the two agree, or clear this one");
    const char *stranger = et_name_is_stranger(cell(r, PERSON)) ? cell(r, PERSON) : "unknown-0";
    face->person = intern(r, &r->corrections->people, *name ? name : stranger);
    face->name = *name ? face->person : NULL;
}

static int read_row(void *opaque, int number, const char *const *cells)
{
    enum { FAR = 1 << 20 };
    reading *r = opaque;
    r->row = number;
    r->cells = cells;
    if (r->corrections->rows.count == ET_MAX_CORRECTIONS)
        return et_fail(r->log, ET_ERR_LIMIT, "%s: more than %d rows", r->name, ET_MAX_CORRECTIONS);
    et_correction row = {.row = number};
    float *const box[] = {&row.face.box.x, &row.face.box.y, &row.face.box.w, &row.face.box.h};
    for (enum column column = X; column <= H; column++)
        *box[column] = (float)read_number(r, column, column < W ? -FAR : 0, FAR);
    read_moment(r, &row);
    read_identity(r, &row.face);
    row.source = intern(r, &r->corrections->sources, cell(r, SOURCE));
    row.face.track = read_count(r, TRACK);
    row.face.distance = read_loosely(r, DISTANCE, 2, NAN);
    row.face.confidence = read_loosely(r, CONFIDENCE, 1, 1);
    row.face.guessed = read_flag(r, UNSURE);
    return r->status || ET_APPEND(&r->corrections->rows, row) ? r->status : ET_ERR_MEMORY;
}

int et_corrections_read(et_corrections *corrections, FILE *in, const char *name, const et_log *log)
{
    reading r = {.corrections = corrections, .name = name, .log = log};
    const int status =
        et_sheet_read(&(et_sheet){name, columns, COLUMNS, H + 1, read_row, &r, log}, in);
    if (status != ET_END)
        return status;
    return et_fail(log, ET_ERR_FORMAT,
                   "%s: no header with the columns x, y, w and h; is the file saved as CSV UTF-8?",
                   name);
}

void et_corrections_free(et_corrections *corrections)
{
    free(corrections->rows.items);
    tdestroy(corrections->people, free);
    tdestroy(corrections->sources, free);
    *corrections = (et_corrections){0};
}

bool et_corrections_mention(const et_corrections *corrections, const char *person)
{
    return tfind(person, &corrections->people, compare_text);
}
