/* Chooses the crops that are worth keeping. */
#ifndef ET_GALLERY_VARIETY_H
#define ET_GALLERY_VARIETY_H

#include <eigentrack/common.h>

#include "base/util.h"

typedef ET_ARRAY(et_crop) et_crops;

int et_crops_append(et_crops *crops, const et_crop *more, int count);

/* Drops repeats, and all but `most` crops that are good and unlike each other. The rest keep
 * their order, so thinning again changes nothing. */
int et_crops_thin(et_crops *crops, int most);

#endif
