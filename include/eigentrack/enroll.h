/* Adds people to a gallery, from photos and clips. */
#ifndef EIGENTRACK_ENROLL_H
#define EIGENTRACK_ENROLL_H

#include <eigentrack/context.h>

/* What became of one person's files. */
typedef struct et_enrolled {
    const char *name;
    int files;      /* all of them */
    int added;      /* gave their faces */
    int repeated;   /* had been enrolled before, and added nothing */
    int ambiguous;  /* were skipped, because none of their faces is clearly this person */
    int crop_count; /* that the gallery now keeps; 0 if the person is not in it */
} et_enrolled;

/* Zero it, and set what you need. */
typedef struct et_enrolment {
    /* With a name, the photos, clips and folders of that person. Without one, folders that hold
     * FOLDER/NAME/... and FOLDER/NAME.jpg. */
    const char *const *inputs;
    int input_count;
    const char *name;
    /* Take this face of each file, counting from 1 on the left. 0 takes the one that agrees with
     * the person's other files, or that clearly is the subject. */
    int face;
    /* Called on the caller's thread, in the order of the names, once that person is saved. */
    void (*on_person)(void *opaque, const et_enrolled *enrolled);
    /* Called from any thread, one at a time, as files are read. */
    void (*on_progress)(void *opaque, double share, const char *file);
    void *opaque;
    et_stop stop;
} et_enrolment;

/* Enrols into settings->gallery, which is created when there is someone to save. Each person is
 * saved whole or not at all, and the result does not depend on the number of threads.
 *
 * A file without a usable face is skipped with a warning. One that cannot be read, or a person
 * who is left without any face, is an error, which is returned after the rest has been enrolled. */
ET_API int et_enroll(const et_settings *settings, const et_enrolment *enrolment);

#endif
