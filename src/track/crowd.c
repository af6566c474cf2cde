#include "track/crowd.h"

#include "base/log.h"
#include "track/surroundings.h"

#include <stdlib.h>

#define HINT_SCORE 0.4f /* in a sweep, to earn a close look */
#define HINT_SCORE_THOROUGH 0.25f
#define CLEAR_HINT_SCORE 0.85f /* to stand whatever that look says */
#define START_SCORE 0.7f       /* in that look, to start a trail */
#define START_SCORE_THOROUGH 0.55f
#define JUMP_SIMILARITY 0.8f       /* for a face to go on across a jump, in doubt */
#define UNTOUCHED_SIMILARITY 0.96f /* and beyond doubt */
#define SAME_PLACE 0.65f           /* the share of a box that lies in another */
#define TOUCHING 0.25f

static void end_trail(et_crowd *crowd, int index, bool interrupted)
{
    et_trail_close(&crowd->trails.items[index], &crowd->ground, interrupted);
    ET_REMOVE(&crowd->trails, index);
}

void et_crowd_disperse(et_crowd *crowd)
{
    while (crowd->trails.count)
        end_trail(crowd, crowd->trails.count - 1, true);
}

void et_crowd_free(et_crowd *crowd)
{
    et_crowd_disperse(crowd);
    free(crowd->trails.items);
    et_timeline_free(&crowd->ground.timeline);
}

static bool is_out_of_sight(const et_crowd *crowd, const et_step *step, et_box box)
{
    const et_stream_settings *settings = &crowd->ground.settings;
    const et_point centre = et_box_centre(box);
    for (int i = 0; i < settings->ignored_count; i++)
        if (et_box_holds(settings->ignored[i],
                         (et_point){centre.x / step->picture.aspect, centre.y}))
            return true;
    return et_box_cover(box, et_picture_bounds(&step->picture)) < 0.15f;
}

static float strength(const et_fix *fix)
{
    return (fix->hold >= ET_FOLLOWED ? 2.0f : 0) + fix->similarity;
}

/* Where two trails meet on one face, it goes to the one that it looks like. The other ends rather
 * than wait behind it, where its name would stand on the wrong face. */
static bool is_displaced(et_crowd *crowd, int index)
{
    const et_trail *trail = &crowd->trails.items[index];
    for (int i = 0; i < crowd->trails.count; i++) {
        et_trail *other = &crowd->trails.items[i];
        const float cover = et_box_cover(trail->fix.face.box, other->fix.face.box);
        const bool apart = trail->fix.hold >= ET_FOLLOWED &&
                           et_box_iou(trail->fix.face.box, other->fix.face.box) < 0.3f;
        if (i != index && cover > SAME_PLACE && !apart &&
            strength(&other->fix) >= strength(&trail->fix)) {
            other->owed = ET_MAX(other->owed, ET_DOUBT_LOOKS);
            return true;
        }
    }
    return false;
}

static bool has_stayed(const et_fix *fix)
{
    return fix->similarity >= (fix->hold == ET_DETECTED ? JUMP_SIMILARITY : UNTOUCHED_SIMILARITY);
}

static int move_on(et_crowd *crowd, int index, const et_step *step, bool jump, et_detections *found)
{
    et_trail *trail = &crowd->trails.items[index];
    const et_fix *fix = &trail->fix;
    const et_doubt owed = trail->owed;
    const bool jump_here = et_surroundings_jump(trail, &crowd->before, step);
    if (jump || jump_here)
        trail->owed = ET_DOUBT_CUT;
    int status = et_trail_locate(trail, &crowd->ground, step);
    if (fix->similarity >= UNTOUCHED_SIMILARITY)
        trail->owed = owed;
    /* Where no other face shows, a jump here may be only a hand. A file can wait and see. */
    const bool detected = fix->hold == ET_DETECTED;
    const bool decide = jump || (jump_here && (detected || crowd->ground.settings.live));
    if (decide && !has_stayed(fix)) {
        if (detected && !ET_APPEND(found, fix->face))
            status = ET_ERR_MEMORY;
        end_trail(crowd, index, true);
    } else if (is_out_of_sight(crowd, step, fix->face.box)) {
        end_trail(crowd, index, false);
    }
    return status;
}

int et_crowd_follow(et_crowd *crowd, const et_step *step, bool jump, et_detections *found)
{
    int status = ET_OK;
    for (int i = crowd->trails.count - 1; i >= 0 && !status; i--)
        status = move_on(crowd, i, step, jump, found);
    crowd->before = step->thumbnail;
    for (int i = crowd->trails.count - 1; i >= 0 && !status; i--)
        if (is_displaced(crowd, i))
            end_trail(crowd, i, false);
    for (int i = crowd->trails.count - 1; i >= 0 && !status; i--) {
        status = et_trail_advance(&crowd->trails.items[i], &crowd->ground, step);
        if (et_trail_is_cold(&crowd->trails.items[i], &crowd->ground))
            end_trail(crowd, i, false);
    }
    return status;
}

void et_crowd_watch_dissolves(et_crowd *crowd, const et_cut_finder *cuts)
{
    ET_EACH (trail, &crowd->trails)
        et_surroundings_watch(trail, &crowd->ground, cuts);
}

/* Whether a trail other than `id` saw a face there. */
static bool is_taken(const et_scene *scene, et_box box, int64_t id)
{
    ET_EACH (m, &scene->marks)
        if (m->trail != id && !m->guessed && et_box_cover(m->box, box) > SAME_PLACE)
            return true;
    return false;
}

static int follow_back(et_crowd *crowd, const et_step *step, const et_detection *face,
                       const et_steps *past)
{
    et_ground *ground = &crowd->ground;
    et_trail trail;
    int status = et_trail_open(&trail, crowd->last_id, step, face);
    et_surroundings_recall(&trail, step, past);
    if (!status)
        status = et_trail_advance(&trail, ground, step);
    for (int i = past->count - 1; i >= 0 && !status && !et_trail_is_cold(&trail, ground); i--) {
        const et_step *earlier = &past->items[i];
        const et_scene *scene = et_timeline_at(&ground->timeline, earlier->at.tick);
        if (!scene || (status = et_trail_locate(&trail, ground, earlier)) ||
            is_out_of_sight(crowd, earlier, trail.fix.face.box) ||
            is_taken(scene, trail.fix.face.box, trail.id))
            break;
        if (!ground->settings.thorough && et_surroundings_jump(&trail, &step->thumbnail, earlier) &&
            !has_stayed(&trail.fix))
            break;
        status = et_trail_advance(&trail, ground, earlier);
        step = earlier;
    }
    et_trail_close(&trail, ground, false);
    return status;
}

static int start_trail(et_crowd *crowd, const et_step *step, const et_detection *face,
                       const et_steps *past)
{
    if (crowd->trails.count == ET_MAX_FACES)
        return et_fail(&crowd->log, ET_ERR_LIMIT, "%s: a frame has more than %d faces",
                       crowd->source, ET_MAX_FACES);
    if (!ET_RESERVE(&crowd->trails, crowd->trails.count + 1))
        return ET_ERR_MEMORY;
    et_trail *trail = &crowd->trails.items[crowd->trails.count];
    int status = et_trail_open(trail, ++crowd->last_id, step, face);
    if (status)
        return status;
    crowd->trails.count++;
    status = et_trail_advance(trail, &crowd->ground, step);
    return status || !past->count ? status : follow_back(crowd, step, face, past);
}

/* A trail that has lost its face near this one, which is probably that face. */
static et_trail *find_searcher(et_crowd *crowd, et_box box)
{
    ET_EACH (t, &crowd->trails)
        if (t->fix.hold < ET_FOLLOWED && et_box_cover(t->latest.box, box) > TOUCHING &&
            fabsf(logf(et_box_size(t->latest.box) / et_box_size(box))) < 0.6f)
            return t;
    return NULL;
}

static int admit(et_crowd *crowd, const et_step *step, const et_detection *hint,
                 const et_steps *past)
{
    et_ground *ground = &crowd->ground;
    const et_scene *scene = et_timeline_at(&ground->timeline, step->at.tick);
    if (is_taken(scene, hint->box, 0) || is_out_of_sight(crowd, step, hint->box))
        return ET_OK;
    et_detection face;
    const int status = et_detector_look(ground->detector, &step->picture, hint->box, &face);
    const float enough = ground->settings.thorough ? START_SCORE_THOROUGH : START_SCORE;
    if (face.score < enough && (ground->settings.thorough || hint->score >= CLEAR_HINT_SCORE))
        face = *hint;
    if (status || face.score < enough || is_taken(scene, face.box, 0) ||
        is_out_of_sight(crowd, step, face.box))
        return status;
    et_trail *searcher = find_searcher(crowd, face.box);
    if (!searcher)
        return start_trail(crowd, step, &face, past);
    searcher->fix = (et_fix){ET_DETECTED, face, .doubt = ET_DOUBT_LOOKS};
    return et_trail_advance(searcher, ground, step);
}

int et_crowd_admit(et_crowd *crowd, const et_step *step, const et_detections *found,
                   const et_steps *past)
{
    const float least = crowd->ground.settings.thorough ? HINT_SCORE_THOROUGH : HINT_SCORE;
    int status = ET_OK;
    for (int i = 0; i < found->count && !status; i++)
        if (found->items[i].score >= least)
            status = admit(crowd, step, &found->items[i], past);
    return status;
}
