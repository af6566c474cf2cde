#include "base/name.h"

#include "base/log.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* What is typed may shrink this much: Hangul's syllables decompose into three letters. */
enum { MAX_TYPED = 4 * ET_MAX_NAME };

bool et_name_is_stranger(const char *name)
{
    static const char prefix[] = "unknown-";
    if (strncasecmp(name, prefix, strlen(prefix)) != 0)
        return false;
    const char *number = name + strlen(prefix);
    return *number && !number[strspn(number, "0123456789")];
}

static bool is_space(utf8proc_int32_t c)
{
    const utf8proc_category_t category = utf8proc_category(c);
    return (c >= '\t' && c <= '\r') || category == UTF8PROC_CATEGORY_ZS ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/* Byte order marks, direction marks and the like come along when text is pasted. The two joiners
 * are part of the spelling in Persian and the Indic scripts, except at the start. */
static bool is_stray_mark(utf8proc_int32_t c, bool at_start)
{
    const bool joiner = c == 0x200c || c == 0x200d;
    return utf8proc_category(c) == UTF8PROC_CATEGORY_CF && (at_start || !joiner);
}

/* Copies without stray marks and spaces. Returns NULL, or what is wrong with the text. */
static const char *tidy(utf8proc_uint8_t *out, const utf8proc_uint8_t *in)
{
    const utf8proc_uint8_t *const start = out;
    for (bool space = false; *in;) {
        utf8proc_int32_t c;
        const utf8proc_ssize_t length = utf8proc_iterate(in, -1, &c);
        if (length < 0)
            return "is not in UTF-8";
        in += length;
        if (is_space(c)) {
            space = out > start;
        } else if (utf8proc_category(c) == UTF8PROC_CATEGORY_CC) {
            return "holds a control character";
        } else if (!is_stray_mark(c, out == start)) {
            if (space)
                *out++ = ' ';
            out += utf8proc_encode_char(c, out);
            space = false;
        }
    }
    *out = '\0';
    return out == start ? "is empty" : NULL;
}

static int refuse_long(const char *typed, const et_log *log)
{
    int shown = 30;
    while (shown && (typed[shown] & 0xc0) == 0x80)
        shown--;
    return et_fail(log, ET_ERR_LIMIT, "the name '%.*s...' is longer than %d bytes", shown, typed,
                   ET_MAX_NAME);
}

int et_name_normalise(char name[ET_MAX_NAME + 1], const char *typed, const et_log *log)
{
    utf8proc_uint8_t tidied[MAX_TYPED + 1];
    if (strlen(typed) > MAX_TYPED)
        return refuse_long(typed, log);
    const char *fault = tidy(tidied, (const utf8proc_uint8_t *)typed);
    if (!fault && et_name_is_stranger((const char *)tidied))
        fault = "is kept for strangers";
    if (fault)
        return et_fail(log, ET_ERR_ARGUMENT, "the name '%s' %s", typed, fault);

    char *composed = (char *)utf8proc_NFC(tidied);
    if (!composed)
        return ET_ERR_MEMORY;
    const size_t length = strlen(composed);
    if (length <= ET_MAX_NAME)
        memcpy(name, composed, length + 1);
    free(composed);
    return length <= ET_MAX_NAME ? ET_OK : refuse_long(typed, log);
}

bool et_name_is_among(const char *name, et_strings names)
{
    for (int i = 0; i < names.count; i++)
        if (!strcmp(names.items[i], name))
            return true;
    return false;
}
