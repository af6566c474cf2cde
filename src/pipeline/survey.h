/* Finds the tracks of one file, and how much each stands out, to tell its subject from bystanders.
 */
#ifndef ET_PIPELINE_SURVEY_H
#define ET_PIPELINE_SURVEY_H

#include "base/box.h"
#include "pipeline/analysis.h"

typedef struct et_sighting {
    const et_appearance *track;
    double prominence; /* area times centrality, summed over the frames */
    et_point place;    /* the centre of the best view, as shares of the picture's sides */
    bool still;        /* the file is a photo */
} et_sighting;

typedef struct et_survey {
    const char *path;
    et_purpose purpose;
    int threads;
    et_stop stop;
    int (*on_sighting)(void *opaque, const et_sighting *sighting);
    void *opaque;
} et_survey;

/* Returns as et_analyse does. */
int et_survey_run(et_context *context, const et_survey *survey);

/* Whether that status would be the same for any other file. */
static inline bool et_survey_is_hopeless(int status)
{
    return status == ET_ERR_MEMORY || status == ET_ERR_STOPPED || status == ET_ERR_MODELS;
}

#endif
