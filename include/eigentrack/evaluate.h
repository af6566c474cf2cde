/* Measures how well a gallery names the people in files whose owners are known. */
#ifndef EIGENTRACK_EVALUATE_H
#define EIGENTRACK_EVALUATE_H

#include <eigentrack/context.h>

/* One file, judged by its most prominent face: the largest and most central, for longest. */
typedef struct et_trial {
    const char *file;
    const char *person;  /* whom it shows */
    bool enrolled;       /* else that person is a stranger */
    const char *nearest; /* the enrolled person whom the face is most like; NULL without a face */
    double chance;       /* it gets that name when `false_names` is at least this */
} et_trial;

/* Zero it, and set what you need. */
typedef struct et_evaluation {
    const char *const *folders; /* that hold FOLDER/NAME/... and FOLDER/NAME.jpg */
    int folder_count;
    /* Called on the caller's thread, in the order of the names. The strings last for the call.
     * An error ends the evaluation. */
    int (*on_trial)(void *opaque, const et_trial *trial);
    /* Called on the caller's thread after each file. May be NULL. */
    void (*on_progress)(void *opaque, double share, const char *file);
    void *opaque;
    et_stop stop;
} et_evaluation;

/* Files that their person was enrolled from are left out, since they would flatter the gallery.
 * So is one that cannot be read, whose error is returned after the rest have been judged. */
ET_API int et_evaluate(const et_settings *settings, const et_evaluation *evaluation);

/* Counts of files at one setting. Set `false_names`, zero the rest, and add the trials. */
typedef struct et_score {
    double false_names;
    int known;           /* of enrolled people, with a face or without */
    int named;           /* of those, given the right name */
    int misnamed;        /* of those, given another */
    int strangers;       /* of other people, with a face */
    int strangers_named; /* of those, given a name */
    int faceless;        /* of anyone, without a face */
} et_score;

/* Returns whether the trial gets a wrong name. */
ET_API bool et_score_add(et_score *score, const et_trial *trial);

#endif
