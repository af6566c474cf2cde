/* The enrolment of one person, up to the point of saving. */
#ifndef ET_PIPELINE_ENROL_PERSON_H
#define ET_PIPELINE_ENROL_PERSON_H

#include <eigentrack/enroll.h>

#include "gallery/store.h"
#include "pipeline/labelled.h"

#include <pthread.h>

/* What the people of one enrolment share. */
typedef struct et_intake {
    const et_enrolment *request;
    et_context *context;
    int file_count;
    pthread_mutex_t lock; /* protects all below, and the calls of on_progress */
    et_gallery *gallery;  /* NULL until the file exists */
    int files_read;
} et_intake;

typedef struct et_applicant {
    et_addition addition; /* without crops if there is nothing to save */
    et_enrolled outcome;
    int fault; /* of a file that could not be read whole */
} et_applicant;

/* Reads the person's files into a zeroed applicant, which the caller frees in any case. */
int et_applicant_prepare(et_applicant *applicant, et_intake *intake,
                         const et_labelled_person *person, int threads);
void et_applicant_free(et_applicant *applicant);

#endif
