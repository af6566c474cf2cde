/* A gallery is the file of enrolled people. Nothing here needs the nets; enroll.h adds people.
 *
 * Any number of processes may use one file at once. A handle belongs to one thread at a time.
 * A change is on the disk, whole, when its function returns ET_OK, and is not made otherwise. */
#ifndef EIGENTRACK_GALLERY_H
#define EIGENTRACK_GALLERY_H

#include <eigentrack/common.h>

/* Writes a name as galleries keep it: in Unicode's form NFC, without invisible marks, without
 * spaces at its ends, and with single spaces inside. Every function that takes a name does this to
 * it. Fails if it is empty, too long, not UTF-8, or has the form "unknown-N". `log` may be NULL. */
ET_API int et_name_normalise(char name[ET_MAX_NAME + 1], const char *typed, const et_log *log);

typedef struct et_gallery et_gallery;

typedef enum et_gallery_access {
    ET_GALLERY_READ,
    ET_GALLERY_WRITE, /* checks the whole file for damage first */
} et_gallery_access;

/* Opens a gallery that exists. `log` may be NULL. */
ET_API int et_gallery_open(et_gallery **gallery, const char *path, et_gallery_access access,
                           const et_log *log);
ET_API void et_gallery_close(et_gallery **gallery);

/* The engine that it was made with. */
ET_API et_engine et_gallery_engine(const et_gallery *gallery);

typedef struct et_person {
    const char *name; /* valid during the visit */
    int crop_count;
} et_person;

/* Visits everyone in the order of their names, until `visit` returns other than ET_OK. */
ET_API int et_gallery_people(et_gallery *gallery,
                             int (*visit)(void *opaque, const et_person *person), void *opaque);

/* A person's crops, at least one. The caller frees *crops. */
ET_API int et_gallery_crops(et_gallery *gallery, const char *name, et_crop **crops, int *count);

/* Fails with ET_ERR_EXISTS if someone else has the new name. */
ET_API int et_gallery_rename(et_gallery *gallery, const char *name, const char *new_name);

/* Makes the people in `names` part of the person `into`. */
ET_API int et_gallery_merge(et_gallery *gallery, const char *const *names, int count,
                            const char *into);

/* Removes people, and leaves none of their bytes in the file or beside it. */
ET_API int et_gallery_forget(et_gallery *gallery, const char *const *names, int count);

#endif
