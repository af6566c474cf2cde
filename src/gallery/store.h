/* The gallery's file, as the pipeline sees it. */
#ifndef ET_GALLERY_STORE_H
#define ET_GALLERY_STORE_H

#include <eigentrack/gallery.h>

#include "gallery/likeness.h"

/* Whether anyone else has written to the file, or replaced or removed it, since
 * et_gallery_likenesses last began to read. If so, open it anew. Cheap, and it never waits. */
bool et_gallery_changed(et_gallery *gallery);

/* The name and the bytes are valid during the call. The bytes may be unaligned. */
typedef int et_likeness_visitor(void *opaque, const char *name, const void *likeness, size_t size);

/* Visits everyone, in the order of their enrolment, until `visit` fails. A likeness that is missing
 * or of another recipe is made from the crops first, on up to `threads` threads, and saved if the
 * file can be written. */
int et_gallery_likenesses(et_gallery *gallery, et_describer *describer, int threads,
                          et_likeness_visitor *visit, void *opaque);

#endif
