/* People's names. et_name_normalise is public. */
#ifndef ET_BASE_NAME_H
#define ET_BASE_NAME_H

#include <eigentrack/gallery.h>

/* Whether it has the form "unknown-N", which is kept for strangers. */
bool et_name_is_stranger(const char *name);

bool et_name_is_among(const char *name, et_strings names);

#endif
