/* Writes users' text so that it stays text in each format. Except in CSV and URLs, which can
 * hold any file name, bytes that are not UTF-8 become U+FFFD. */
#ifndef ET_OUTPUT_TEXT_H
#define ET_OUTPUT_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* With its quotation marks; NULL is null. Safe inside a page's script element too. */
void et_put_json(FILE *out, const char *text);

/* For XML, HTML and WebVTT, on one line. */
void et_put_markup(FILE *out, const char *text);

/* For the text of an ASS event. */
void et_put_ass(FILE *out, const char *text);

/* A path as part of a URL. */
void et_put_url(FILE *out, const char *path);

/* Cells of CSV, each with its comma; NULL is empty. An apostrophe goes before what a spreadsheet
 * would take for a formula. */
void et_put_cells(FILE *out, const char *const *cells, int count);

/* Whether et_put_cells puts that apostrophe. */
bool et_csv_needs_guard(const char *text);

/* H:MM:SS with `decimals` places, and at least `hour_digits` for the hours. */
void et_put_clock(FILE *out, double seconds, int hour_digits, int decimals);

/* A colour that depends on the person alone, as 0xRRGGBB, and on which white text is legible. */
unsigned et_colour_of(const char *person, bool named);

#endif
