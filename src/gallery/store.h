/* The gallery's file, as the pipeline sees it. */
#ifndef ET_GALLERY_STORE_H
#define ET_GALLERY_STORE_H

#include <eigentrack/gallery.h>

#include "gallery/digest.h"
#include "gallery/likeness.h"
#include "gallery/variety.h"

/* Like et_gallery_open for writing, but a missing or empty file becomes a gallery of `engine`. */
int et_gallery_create(et_gallery **gallery, const char *path, et_engine engine, const et_log *log);

/* Fails unless `engine` is the gallery's, or ET_ENGINE_DEFAULT. */
int et_gallery_require_engine(const et_gallery *gallery, et_engine engine);

/* Whether the people have changed, or the file was replaced or removed, since
 * et_gallery_likenesses last began to read. If so, open it anew. Cheap, and it never waits. */
bool et_gallery_changed(et_gallery *gallery);

/* The name and the bytes are valid during the call. */
typedef int et_likeness_visitor(void *opaque, const char *name, const void *likeness, size_t size);

/* Visits everyone, in the order of their enrolment, until `visit` fails. A likeness that is missing
 * or of another recipe is made from the crops first, on up to `threads` threads, and saved if the
 * file can be written. */
int et_gallery_likenesses(et_gallery *gallery, et_describer *describer, int threads,
                          et_likeness_visitor *visit, void *opaque);

typedef struct et_likeness {
    const char *recipe;
    uint32_t basis; /* the checksum of the crops that it was made from */
    void *bytes;    /* the owner frees them */
    size_t size;
} et_likeness;

int et_likeness_of(et_likeness *likeness, et_describer *describer, const et_crops *crops);

/* What an enrolment adds to one person. */
typedef struct et_addition {
    const char *name; /* normalised, as below */
    et_crops crops;
    ET_ARRAY(et_digest) sources; /* the files that they came from */
    /* Of the old and the new crops, thinned. It is dropped if someone changed them meanwhile. */
    et_likeness likeness;
} et_addition;

/* Appends the crops of the person, if there is one. */
int et_gallery_known_crops(et_gallery *gallery, const char *name, et_crops *crops);

/* Whether the person was enrolled from that file before. */
int et_gallery_knows_source(et_gallery *gallery, const char *name, const et_digest *source,
                            bool *known);

int et_gallery_add(et_gallery *gallery, const et_addition *addition);

#endif
