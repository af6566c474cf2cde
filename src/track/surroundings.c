#include "track/surroundings.h"

#include "face/crop.h"

#define REACH 2.5f  /* the side of the region, in faces */
#define WEIGHT 0.7f /* of a change there: movement stirs it more than a whole picture */

static et_box region_of(const et_trail *trail)
{
    return et_box_scaled(trail->latest.box, REACH);
}

static float change_of(const et_trail *trail, const et_thumbnail *from, const et_step *to)
{
    const et_box bounds = et_picture_bounds(&to->picture);
    return WEIGHT * et_thumbnail_change(from, &to->thumbnail, bounds, region_of(trail)).mean;
}

bool et_surroundings_jump(et_trail *trail, const et_thumbnail *from, const et_step *to)
{
    return et_change_is_sudden(change_of(trail, from, to), &trail->usual_change);
}

/* Of the last two changes, the greater may be the cut that brought the face. */
void et_surroundings_recall(et_trail *trail, const et_step *step, const et_steps *past)
{
    for (int i = past->count - 1; i >= ET_MAX(0, past->count - 2); step = &past->items[i--])
        trail->usual_change =
            fminf(trail->usual_change, change_of(trail, &past->items[i].thumbnail, step));
}

void et_surroundings_watch(et_trail *trail, et_ground *ground, const et_cut_finder *cuts)
{
    const double seconds = et_cut_finder_dissolve(cuts, region_of(trail));
    if (seconds == 0)
        return;
    trail->owed = ET_DOUBT_CUT;
    /* From the middle of that stretch on, the face may be a mix of two people. */
    const double middle = trail->latest.at.clock - seconds / 2;
    const et_scene *scene;
    for (int64_t tick = trail->latest.at.tick;
         (scene = et_timeline_at(&ground->timeline, tick)) && scene->at.clock > middle; tick--) {
        et_mark *mark = et_scene_mark(scene, trail->id);
        if (mark)
            mark->guessed = true;
        if (mark && mark->glimpse)
            mark->glimpse->view.crop.quality = ET_LEAST_QUALITY;
    }
}
