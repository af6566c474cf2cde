/* Each person's best portraits, as FOLDER/PERSON/face-N.jpg, for their owner alone. */
#ifndef ET_OUTPUT_FACES_H
#define ET_OUTPUT_FACES_H

#include "base/files.h"
#include "track/results_cast.h"

/* Fails if the folder could not be written, is not empty and may not be overwritten, or
 * holds portraits that are inputs. */
int et_faces_check(const char *folder, bool overwrite, const et_paths *inputs, const et_log *log);

/* Replaces the portraits that an earlier run left for the same people. */
int et_faces_save(const char *folder, et_cast *cast);

#endif
