#include "output/sheet.h"

#include "base/log.h"
#include "base/util.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 16, LONGEST_CELL = 4096 };

typedef struct scan {
    const et_sheet *sheet;
    struct csv_parser parser;
    bool trying; /* a separator: it looks only for the header */
    bool headed;
    int places[ET_SHEET_COLUMNS]; /* of the columns in a row; negative for those that it lacks */
    int width;                    /* of the header */
    int row, place;
    int ending; /* the character that ended the last row */
    int status;
    char cells[ET_SHEET_COLUMNS][LONGEST_CELL];
} scan;

static void refuse(scan *s, const char *cause)
{
    if (!s->status && !s->trying)
        s->status =
            et_fail(s->sheet->log, ET_ERR_FORMAT, "%s, row %d: %s", s->sheet->name, s->row, cause);
}

/* Cuts off spaces, the unbreakable ones of UTF-8 too. */
static char *trim(char *text)
{
    static const char unbreakable[] = "\xc2\xa0";
    while (*text == ' ' || !strncmp(text, unbreakable, 2))
        text += *text == ' ' ? 1 : 2;
    char *end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || (end - text > 1 && !strncmp(end - 2, unbreakable, 2))))
        end -= end[-1] == ' ' ? 1 : 2;
    *end = '\0';
    return text;
}

static void on_cell(void *bytes, size_t size, void *opaque)
{
    scan *s = opaque;
    const char *text = size ? trim(bytes) : "";
    if (s->headed && s->place >= s->width && *text)
        refuse(s, "it has more cells than the header");
    for (int i = 0; i < s->sheet->column_count; i++) {
        if (!s->headed && !strcasecmp(text, s->sheet->columns[i])) {
            if (s->places[i] >= 0)
                refuse(s, "two columns have the same name");
            s->places[i] = s->place;
        }
        if (s->headed && s->places[i] == s->place &&
            snprintf(s->cells[i], LONGEST_CELL, "%s", text) >= LONGEST_CELL)
            refuse(s, "a cell is too long");
    }
    s->place++;
}

static void judge_header(scan *s)
{
    s->headed = true;
    s->width = s->place;
    for (int i = 0; i < s->sheet->required; i++)
        s->headed &= s->places[i] >= 0;
    if (!s->headed)
        memset(s->places, -1, sizeof s->places);
}

/* A header comes again where files were joined. */
static void hand_over(scan *s)
{
    const et_sheet *sheet = s->sheet;
    const char *cells[ET_SHEET_COLUMNS] = {0};
    bool filled = false;
    for (int i = 0; i < sheet->column_count; i++) {
        cells[i] = s->places[i] < 0 ? NULL : s->cells[i];
        filled |= s->cells[i][0] != '\0';
    }
    if (filled && !s->trying && !s->status && strcasecmp(s->cells[0], sheet->columns[0]) != 0)
        s->status = sheet->visit(sheet->opaque, s->row, cells);
    for (int i = 0; i < sheet->column_count; i++)
        s->cells[i][0] = '\0';
}

static void on_row(int ending, void *opaque)
{
    scan *s = opaque;
    if (s->headed)
        hand_over(s);
    else
        judge_header(s);
    s->row += s->place || ending != '\n' || s->ending != '\r';
    s->ending = ending;
    s->place = 0;
}

static int is_space(unsigned char c)
{
    return c == ' ';
}

static void restart(scan *s, char separator, bool trying)
{
    csv_fini(&s->parser, NULL, NULL, NULL);
    csv_set_delim(&s->parser, (unsigned char)separator);
    csv_set_opts(&s->parser,
                 CSV_APPEND_NULL | CSV_REPALL_NL | (trying ? 0 : CSV_STRICT_FINI | CSV_STRICT));
    memset(s->places, -1, sizeof s->places);
    s->trying = trying;
    s->headed = false;
    s->row = 1;
    s->place = s->ending = 0;
}

static void check_parser(scan *s, bool failed)
{
    if (failed && csv_error(&s->parser) == CSV_ENOMEM)
        s->status = ET_ERR_MEMORY;
    else if (failed)
        refuse(s, "a quotation mark is out of place");
}

static void feed(scan *s, const char *bytes, size_t size)
{
    check_parser(s, csv_parse(&s->parser, bytes, size, on_cell, on_row, s) < size);
}

/* The one with which the file's start has the header, or 0. */
static char find_separator(scan *s, const char *start, size_t size)
{
    for (const char *separator = ",;\t"; *separator; separator++) {
        restart(s, *separator, true);
        feed(s, start, size);
        feed(s, "\n", 1);
        if (s->headed)
            return *separator;
    }
    return 0;
}

static int read_all(scan *s, FILE *in)
{
    char block[BLOCK];
    size_t size = fread(block, 1, sizeof block, in);
    const size_t mark = size >= 3 && !memcmp(block, "\xef\xbb\xbf", 3) ? 3 : 0;
    const char separator = find_separator(s, block + mark, size - mark);
    restart(s, separator, false);
    if (separator)
        feed(s, block + mark, size - mark);
    while (separator && !s->status && (size = fread(block, 1, sizeof block, in)))
        feed(s, block, size);
    if (ferror(in))
        return et_fail(s->sheet->log, ET_ERR_IO, "%s: %s", s->sheet->name, strerror(errno));
    if (!s->status)
        check_parser(s, csv_fini(&s->parser, on_cell, on_row, s));
    return s->status || separator ? s->status : ET_END;
}

int et_sheet_read(const et_sheet *sheet, FILE *in)
{
    scan *s = calloc(1, sizeof *s);
    if (!s)
        return ET_ERR_MEMORY;
    s->sheet = sheet;
    csv_init(&s->parser, 0);
    csv_set_space_func(&s->parser, is_space);
    csv_set_blk_size(&s->parser, BLOCK);
    const int status = read_all(s, in);
    csv_free(&s->parser);
    free(s);
    return status;
}
