#include "output/text.h"

#include "base/util.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

#define REPLACEMENT "\xef\xbf\xbd"
#define WORD_JOINER "\xe2\x81\xa0"

/* What stands for each ASCII character, or NULL. Entry 0 serves the control characters. */
typedef const char *const escapes[128];

/* Entry 0 may hold a conversion for the character's code. */
static void put_escaped(FILE *out, const char *text, escapes table)
{
    const char *plain = text; /* the start of what is yet to be written as it is */
    while (*text) {
        utf8proc_int32_t code = (unsigned char)*text;
        const utf8proc_ssize_t size =
            code < 128 ? 1 : utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        const char *escape = size < 0 || code == 0xfffe || code == 0xffff ? REPLACEMENT
                             : code < ' '                                 ? table[0]
                             : code < 128                                 ? table[code]
                                                                          : NULL;
        const char *next = text + ET_MAX(size, 1);
        if (escape) {
            fwrite(plain, 1, (size_t)(text - plain), out);
            fprintf(out, escape, (unsigned)code);
            plain = next;
        }
        text = next;
    }
    fputs(plain, out);
}

void et_put_json(FILE *out, const char *text)
{
    static escapes table = {"\\u%04x", ['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"};
    if (!text) {
        fputs("null", out);
        return;
    }
    fputc('"', out);
    put_escaped(out, text, table);
    fputc('"', out);
}

void et_put_markup(FILE *out, const char *text)
{
    static escapes table = {" ", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    put_escaped(out, text, table);
}

/* libass reads "\{" as a brace. Other renderers open a tag there, which the "{}" closes again.
 * A backslash has no escape, but an invisible character keeps it from forming "\N". */
void et_put_ass(FILE *out, const char *text)
{
    static escapes table = {" ", ['{'] = "\\{{}", ['\\'] = "\\" WORD_JOINER};
    put_escaped(out, text, table);
}

void et_put_url(FILE *out, const char *path)
{
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        fprintf(out, *c < 128 && (isalnum(*c) || strchr("/-._~", *c)) ? "%c" : "%%%02X", *c);
}

/* Apostrophes before a formula are guarded too, so that a reader can always take one off. */
bool et_csv_needs_guard(const char *text)
{
    const char *start = text + strspn(text, "' ");
    return *start && strchr("=+-@\t\r", *start) && strcmp(text, "-") != 0;
}

static void put_cell(FILE *out, const char *text)
{
    const bool quoted = strpbrk(text, "\",;\t\r\n"); /* spreadsheets may split at any of these */
    if (quoted)
        fputc('"', out);
    if (et_csv_needs_guard(text))
        fputc('\'', out);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        fprintf(out, "%.*s\"\"", (int)(quote - text), text);
    fputs(text, out);
    if (quoted)
        fputc('"', out);
}

void et_put_cells(FILE *out, const char *const *cells, int count)
{
    for (int i = 0; i < count; i++) {
        put_cell(out, cells[i] ? cells[i] : "");
        fputc(',', out);
    }
}

void et_put_clock(FILE *out, double seconds, int hour_digits, int decimals)
{
    const long long unit = llround(pow(10, decimals));
    const long long ticks = llround(fmax(seconds, 0) * (double)unit), whole = ticks / unit;
    fprintf(out, "%0*lld:%02lld:%02lld.%0*lld", hour_digits, whole / 3600, whole / 60 % 60,
            whole % 60, decimals, ticks % unit);
}

unsigned et_colour_of(const char *person, bool named)
{
    static const unsigned palette[] = {0x1d6fe0, 0xd9480f, 0x0c8a4f, 0xc2255c, 0x7048e8, 0x0b8198,
                                       0xb36b00, 0xae3ec9, 0x5c8a0d, 0xd92b2b, 0x3b5bdb};
    unsigned hash = 0;
    for (; *person; person++)
        hash = hash * 31 + (unsigned char)*person;
    return named ? palette[hash % ET_COUNT(palette)] : 0x5f6b7a;
}
