/* Reads named columns from a CSV file as spreadsheets save it: with commas, semicolons or tabs,
 * a title above the header, and empty rows. */
#ifndef ET_OUTPUT_SHEET_H
#define ET_OUTPUT_SHEET_H

#include <eigentrack/common.h>

#include <stdio.h>

enum { ET_SHEET_COLUMNS = 16 };

typedef struct et_sheet {
    const char *name;           /* for messages */
    const char *const *columns; /* in any order and case in the file */
    int column_count;
    int required; /* the header is the first row to have this many of the first columns */
    /* Gets each row below it that has anything in those columns: the cells, trimmed, or NULL for
     * a column that the file lacks. An error ends the reading with it. */
    int (*visit)(void *opaque, int row, const char *const *cells);
    void *opaque;
    const et_log *log;
} et_sheet;

/* Returns ET_END, without a message, if there is no header. */
int et_sheet_read(const et_sheet *sheet, FILE *in);

#endif
