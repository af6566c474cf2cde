/* Each person's best portraits, as FOLDER/PERSON/face-N.jpg, for their owner alone. */
#ifndef ET_OUTPUT_FACES_H
#define ET_OUTPUT_FACES_H

#include "track/results_cast.h"

/* Fails if the folder could not be written, or is not empty and may not be overwritten. */
int et_faces_check(const char *folder, bool overwrite, const et_log *log);

/* Replaces the portraits that an earlier run left for the same people. */
int et_faces_save(const char *folder, et_cast *cast);

#endif
