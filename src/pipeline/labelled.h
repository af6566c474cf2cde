/* Files that belong to named people, as enrolment and evaluation take them. */
#ifndef ET_PIPELINE_LABELLED_H
#define ET_PIPELINE_LABELLED_H

#include "base/files.h"

typedef struct et_labelled_person {
    char name[ET_MAX_NAME + 1];
    et_paths files; /* at least one */
} et_labelled_person;

typedef struct et_labelled {
    ET_ARRAY(et_labelled_person) people; /* in the order of their names */
    int file_count;
} et_labelled;

/* With a name, all the inputs are that person's. Without, each is a folder that holds NAME/... and
 * NAME.jpg, and names may have the form "unknown-N". After an error, the list holds the rest.
 * Free it in either case. */
int et_labelled_list(et_labelled *list, const char *const *inputs, int count, const char *name,
                     const et_log *log);
void et_labelled_free(et_labelled *list);

#endif
