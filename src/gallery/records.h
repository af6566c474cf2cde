/* The rows of a gallery, for the files of this folder that keep it. */
#ifndef ET_GALLERY_RECORDS_H
#define ET_GALLERY_RECORDS_H

#include "base/database.h"
#include "gallery/store.h"

struct et_gallery {
    et_database *db;
    et_engine engine;
    int64_t edition; /* the file's, when the likenesses were last read */
};

/* Ends a transaction that has changed people, as et_database_end does. */
int et_records_end_change(et_gallery *gallery, int status);

/* Looks up a normalised name. Returns ET_END for nobody. */
int et_records_find(et_gallery *gallery, const char *name, int64_t *person);

/* The name in a column, or NULL if it is not one that we could have written. */
const char *et_records_name(sqlite3_stmt *row, int column);

/* Appends the person's crops: none if there is no such person. */
int et_records_read_crops(et_gallery *gallery, int64_t person, et_crops *crops);

/* Adds to a person's crops and thins them. If that changes them, the likeness is dropped. */
int et_records_add_crops(et_gallery *gallery, int64_t person, const et_crops *more);

/* Replaces the bytes of *likeness, or returns ET_END if the person has none of its recipe. */
int et_records_read_likeness(et_gallery *gallery, int64_t person, et_likeness *likeness);

/* Does nothing unless the likeness was made from the crops that the person has now. */
int et_records_write_likeness(et_gallery *gallery, int64_t person, const et_likeness *likeness);

#endif
