#include "gallery/likeness.h"

#include "face/crop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each crop is described in three forms. A grade is made of those from `first` on. */
enum { AS_IS, SHRUNK_MIRROR, SHRUNK_MORE, FORMS };
static const float form_widths[FORMS] = {[SHRUNK_MIRROR] = 20, [SHRUNK_MORE] = 14};
static const struct {
    int first, forms;
    float below; /* the face width under which it applies */
} grade_table[ET_GRADES] = {
    [ET_SHARP] = {AS_IS, 1, INFINITY},
    [ET_SOFT] = {AS_IS, 2, 40},
    [ET_SMALL] = {SHRUNK_MIRROR, 2, 24},
    [ET_TINY] = {SHRUNK_MORE, 1, 17},
};

/* The classic features are coarse already, and too large to keep several times. */
int et_likeness_grades(const et_features *features)
{
    return features->engine == ET_ENGINE_NEURAL ? ET_GRADES : 1;
}

et_grade et_likeness_grade(const et_features *features, const et_signature *track)
{
    int grade = et_likeness_grades(features) - 1;
    while (grade > 0 && track->support.face_width >= grade_table[grade].below)
        grade--;
    return (et_grade)grade;
}

static int describe_form(et_describer *describer, const et_crop *crop, int form, float *views)
{
    et_crop shrunk, mirror;
    const int status = form == AS_IS ? ET_OK : et_crop_shrink(&shrunk, crop, form_widths[form]);
    if (status)
        return status;
    if (form == SHRUNK_MIRROR)
        et_crop_mirror(&mirror, &shrunk);
    const et_crop *const forms[FORMS] = {crop, &mirror, &shrunk};
    return et_describer_views(describer, forms[form], views);
}

static int append(void **bytes, size_t *size, const et_signature *signature)
{
    char *grown = realloc(*bytes, *size + et_signature_size(signature));
    if (!grown)
        return ET_ERR_MEMORY;
    memcpy(grown + *size, signature, et_signature_size(signature));
    *bytes = grown;
    *size += et_signature_size(signature);
    return ET_OK;
}

int et_likeness_make(et_describer *describer, const et_crop *crops, int count, void **bytes,
                     size_t *size)
{
    const et_features *features = et_describer_features(describer);
    const int grades = et_likeness_grades(features), forms = grades > 1 ? FORMS : 1;
    const size_t per_crop = (size_t)features->views_per_crop * (size_t)features->dimension;
    float *views = calloc((size_t)forms * (size_t)count, per_crop * sizeof *views);
    int status = views ? ET_OK : ET_ERR_MEMORY;
    for (int i = 0; i < forms * count && !status; i++)
        status = describe_form(describer, &crops[i % count], i / count, views + i * per_crop);
    *bytes = NULL;
    *size = 0;
    for (int grade = 0; grade < grades && !status; grade++) {
        et_signature *signature = NULL;
        status = et_signature_fit(&signature, features,
                                  views + (size_t)grade_table[grade].first * count * per_crop,
                                  grade_table[grade].forms * count, et_support_of(crops, count));
        if (!status)
            status = append(bytes, size, signature);
        free(signature);
    }
    free(views);
    if (status) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

int et_likeness_read(et_signature *grades[ET_GRADES], const void *bytes, size_t size,
                     const et_features *features)
{
    size_t at = 0;
    for (int grade = 0; grade < et_likeness_grades(features); grade++) {
        const int status =
            et_signature_read(&grades[grade], (const char *)bytes + at, size - at, features);
        if (status)
            return status;
        at += et_signature_size(grades[grade]);
    }
    return ET_OK;
}
