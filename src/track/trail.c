#include "track/trail.h"

#include "face/crop.h"

#include <stdlib.h>

/* Times are seconds. */
#define KEEP_SCORE 0.35f /* a face that is expected needs less than a new one */
#define KEEP_SCORE_THOROUGH 0.25f
#define MOST_GROWTH 1.5f
#define HOLD_SIMILARITY 0.7f
#define HOLD_NOVELTY 0.7f
#define LOOK_PAUSE 0.07 /* between looks for a face that is gone, and longer as time passes */

/* A face that is out of sight is waited for the longer, the longer it was seen. */
#define LOST_LIFE_LEAST 0.8
#define LOST_LIFE_MOST 2.8
#define HELD_LIFE_LEAST 1.5
#define HELD_LIFE_MOST 8.0
#define LOST_LIFE_LIVE 0.4 /* a live guess cannot be taken back */
#define HELD_LIFE_LIVE 2.0
#define LINGER 0.09 /* a face is still there, in part, just after it was last seen */
#define LINGER_THOROUGH 0.2
#define SURE_SCORE 0.8f
#define UNBROKEN_SIMILARITY 0.6f
#define DOUBT_NOVELTY 0.55f
#define DOUBT_NOVELTY_AFTER_LOSS 0.2f
#define GLIMPSE_ROUND 0.4 /* each offers its first view, and any that is clearly better */
#define GLIMPSE_GAIN 1.15f
enum { LOOKS = 8 };

/* The less a face's pixels have changed, the longer they stand in for the detector. */
#define STILL_SIMILARITY 0.96f
#define STILL_TRUST 1.5
#define MOVING_SIMILARITY 0.85f
#define MOVING_TRUST 0.35
#define YOUNG_LOOKS 4

int et_trail_open(et_trail *trail, int64_t id, const et_step *step, const et_detection *face)
{
    const et_waypoint start = {step->at, face->box};
    *trail = (et_trail){.id = id,
                        .fix = {ET_DETECTED, *face},
                        .latest = start,
                        .held = start,
                        .seen = step->at,
                        .detected = step->at.clock,
                        .usual_change = NAN,
                        .offered = -INFINITY};
    return et_window_open(&trail->looks, ET_PATCH_VALUES, LOOKS);
}

void et_trail_close(et_trail *trail, et_ground *ground, bool interrupted)
{
    const bool thorough = ground->settings.thorough, cut = trail->owed == ET_DOUBT_CUT;
    const bool brief = fabs(trail->held.at.clock - trail->seen.clock) < HELD_LIFE_LEAST;
    const et_instant end =
        thorough || (interrupted && brief && !cut) ? trail->held.at : trail->seen;
    const double linger = thorough ? LINGER_THOROUGH : cut ? 0 : LINGER;
    const int back = ET_COMPARE(end.tick, trail->latest.at.tick);
    for (int64_t tick = trail->latest.at.tick;; tick += back) {
        et_scene *scene = et_timeline_at(&ground->timeline, tick);
        et_mark *mark = scene ? et_scene_mark(scene, trail->id) : NULL;
        if (mark && fabs(scene->at.clock - end.clock) > linger)
            et_scene_erase(scene, mark);
        else if (mark)
            mark->stands = true;
        if (tick == end.tick)
            break;
    }
    et_window_close(&trail->looks);
}

static bool pixels_suffice(const et_trail *trail, const et_ground *ground, double clock)
{
    const float similarity = trail->fix.similarity;
    /* A face must not come to rest with looks that no glimpse has shown. */
    const bool known =
        et_window_count(trail->looks) >= YOUNG_LOOKS && trail->offered == trail->detected;
    const double trust = similarity >= STILL_SIMILARITY && known ? STILL_TRUST
                         : similarity >= MOVING_SIMILARITY       ? MOVING_TRUST
                                                                 : 0;
    /* The box of a face that the border cut fits only the part that showed. */
    const bool emerging =
        trail->clipped && et_box_iou(trail->fix.face.box, trail->detected_box) < 0.6f;
    return trail->seen.tick == trail->latest.at.tick && !trail->owed && !emerging &&
           fabs(clock - trail->detected) < (ground->settings.thorough ? trust / 2 : trust);
}

/* A face that was in sight a moment ago and is not where it was expected may have moved fast. */
static int look(et_trail *trail, const et_ground *ground, const et_step *step)
{
    const float enough = ground->settings.thorough ? KEEP_SCORE_THOROUGH : KEEP_SCORE;
    et_fix *fix = &trail->fix;
    et_detection face;
    int status = et_detector_look(ground->detector, &step->picture, fix->face.box, &face);
    if (!status && face.score < enough && fix->hold == ET_LOST &&
        trail->seen.tick == trail->latest.at.tick)
        status = et_detector_look_around(ground->detector, &step->picture, fix->face.box, &face);
    if (face.score >= enough &&
        fabsf(logf(et_box_size(face.box) / et_box_size(fix->face.box))) < logf(MOST_GROWTH)) {
        fix->hold = ET_DETECTED;
        fix->face = face;
    }
    return status;
}

/* Pixels alone may creep onto what hides the face, or onto the wall behind it. They hold it only
 * while some of them still lie in the subspace of its detections. */
static int check_hold(et_trail *trail, const et_step *step)
{
    et_patch patch;
    float novelty = 1;
    int status = et_patch_take(&patch, &step->picture, trail->fix.face.box);
    if (!status)
        status = et_patch_novelty(&patch, trail->looks, &novelty);
    if (novelty > HOLD_NOVELTY)
        trail->fix.hold = ET_LOST;
    return status;
}

int et_trail_locate(et_trail *trail, const et_ground *ground, const et_step *step)
{
    const float elapsed = (float)(step->at.clock - trail->latest.at.clock);
    et_box expected = trail->latest.box;
    expected.x += trail->velocity.x * ET_CLAMP(elapsed, -0.25f, 0.25f);
    expected.y += trail->velocity.y * ET_CLAMP(elapsed, -0.25f, 0.25f);
    et_fix *fix = &trail->fix;
    *fix = (et_fix){.face.box = expected};
    int status = et_patch_search(&trail->patch, &step->picture, &fix->face.box, &fix->similarity);
    if (status)
        return status;
    if (pixels_suffice(trail, ground, step->at.clock)) {
        fix->hold = ET_FOLLOWED;
        return ET_OK;
    }
    if (fix->similarity >= HOLD_SIMILARITY)
        fix->hold = ET_HELD;
    if (fix->hold == ET_LOST)
        fix->face.box = expected;
    if (trail->seen.tick != trail->latest.at.tick &&
        fabs(step->at.clock - trail->looked) <
            LOOK_PAUSE + fabs(trail->looked - trail->seen.clock) / 2)
        return fix->hold == ET_HELD ? check_hold(trail, step) : ET_OK;
    trail->looked = step->at.clock;
    status = look(trail, ground, step);
    return status || fix->hold != ET_HELD ? status : check_hold(trail, step);
}

static int put_mark(const et_trail *trail, et_scene *scene, et_box box, bool guessed)
{
    et_mark *mark = et_scene_mark(scene, trail->id);
    if (!mark && !ET_APPEND(&scene->marks, (et_mark){.trail = trail->id}))
        return ET_ERR_MEMORY;
    mark = mark ? mark : &scene->marks.items[scene->marks.count - 1];
    mark->box = box;
    mark->confidence = trail->confidence;
    mark->guessed = guessed;
    return ET_OK;
}

/* Marks the frames after `from`, up to and with `to`, on a straight line between the two. */
static int mark_path(const et_trail *trail, et_ground *ground, et_waypoint from, et_waypoint to)
{
    const bool gap = trail->seen.tick != trail->latest.at.tick;
    const bool seen = trail->fix.hold >= ET_FOLLOWED;
    const int back = ET_COMPARE(from.at.tick, to.at.tick);
    int status = put_mark(trail, et_timeline_at(&ground->timeline, to.at.tick), to.box, !seen);
    for (int64_t tick = to.at.tick + back; tick != from.at.tick && !status; tick += back) {
        et_scene *scene = et_timeline_at(&ground->timeline, tick);
        if (!scene)
            break;
        const double t = (scene->at.clock - from.at.clock) / (to.at.clock - from.at.clock);
        status = put_mark(trail, scene, et_box_between(from.box, to.box, (float)t),
                          gap || !seen || trail->fix.doubt);
    }
    return status;
}

static int offer_glimpse(et_trail *trail, et_ground *ground, const et_step *step)
{
    et_detection face = trail->fix.face;
    const float quality = et_face_quality(&step->picture, &face);
    if (trail->fix.doubt || fabs(step->at.clock - trail->offered) >= GLIMPSE_ROUND)
        trail->offered = step->at.clock;
    else if (quality < GLIMPSE_GAIN * trail->offered_quality)
        return ET_OK;
    trail->offered_quality = quality;
    et_scene *scene = et_timeline_at(&ground->timeline, step->at.tick);
    et_mark *mark = et_scene_mark(scene, trail->id);
    if (mark->glimpse)
        return ET_OK;
    int status =
        ground->precise ? et_detector_refine(ground->detector, &step->picture, &face) : ET_OK;
    if (!status)
        status = et_glimpse_take(&mark->glimpse, &step->picture, &face, &trail->patch);
    if (!status) {
        mark->glimpse->tick = step->at.tick;
        mark->glimpse->view.frame = scene->frame;
    }
    return status;
}

/* Takes in a detection's looks, and doubts it if they are new to the trail's pixel subspace. */
static int learn_looks(et_trail *trail, const et_step *step, float *novelty)
{
    et_fix *fix = &trail->fix;
    int status = et_patch_take(&trail->patch, &step->picture, fix->face.box);
    if (!status && et_window_count(trail->looks))
        status = et_patch_novelty(&trail->patch, trail->looks, novelty);
    /* Pixels that led here step by step vouch for the face, however its pose has changed. */
    const bool unbroken =
        trail->seen.tick == trail->latest.at.tick && fix->similarity >= UNBROKEN_SIMILARITY;
    const bool was_lost = trail->held.at.tick != trail->latest.at.tick;
    if (!unbroken && *novelty > (was_lost ? DOUBT_NOVELTY_AFTER_LOSS : DOUBT_NOVELTY))
        fix->doubt = ET_MAX(fix->doubt, ET_DOUBT_LOOKS);
    trail->history += ET_MIN(fabs(step->at.clock - trail->detected), STILL_TRUST) *
                      (fix->face.score >= SURE_SCORE);
    fix->doubt = ET_MAX(fix->doubt, trail->owed);
    trail->owed = ET_NO_DOUBT;
    trail->confidence = fix->face.score;
    trail->detected = step->at.clock;
    trail->detected_box = fix->face.box;
    trail->clipped =
        et_box_cover(et_box_scaled(fix->face.box, 1.1f), et_picture_bounds(&step->picture)) < 0.99f;
    et_window_push(trail->looks, trail->patch.values);
    return status;
}

/* A doubt belongs to the later of the two sightings that it lies between. */
static void mark_doubt(const et_trail *trail, et_ground *ground, const et_step *step, float novelty)
{
    et_scene *scene = et_timeline_at(&ground->timeline, ET_MAX(step->at.tick, trail->seen.tick));
    et_mark *mark = et_scene_mark(scene, trail->id);
    mark->doubt = ET_MAX(mark->doubt, trail->fix.doubt);
    mark->change = novelty;
}

static void update_velocity(et_trail *trail, et_waypoint now)
{
    const float elapsed = (float)(now.at.clock - trail->held.at.clock);
    const et_point from = et_box_centre(trail->held.box), to = et_box_centre(now.box);
    if (elapsed == 0)
        return;
    const bool first = trail->velocity.x == 0 && trail->velocity.y == 0;
    const float rate = first ? 1 : fminf(0.6f, 8 * fabsf(elapsed));
    const bool lost = trail->fix.hold == ET_LOST;
    trail->velocity.x += rate * ((lost ? 0 : (to.x - from.x) / elapsed) - trail->velocity.x);
    trail->velocity.y += rate * ((lost ? 0 : (to.y - from.y) / elapsed) - trail->velocity.y);
}

int et_trail_advance(et_trail *trail, et_ground *ground, const et_step *step)
{
    const et_hold hold = trail->fix.hold;
    const et_waypoint now = {step->at, trail->fix.face.box};
    float novelty = 0;
    int status = hold == ET_DETECTED ? learn_looks(trail, step, &novelty)
                 : hold == ET_HELD   ? et_patch_take(&trail->patch, &step->picture, now.box)
                                     : ET_OK;
    if (!status)
        status = mark_path(trail, ground, hold == ET_LOST ? trail->latest : trail->held, now);
    if (!status && hold == ET_DETECTED) {
        mark_doubt(trail, ground, step, novelty);
        status = offer_glimpse(trail, ground, step);
    }
    update_velocity(trail, now);
    trail->latest = now;
    if (hold >= ET_HELD)
        trail->held = now;
    if (hold >= ET_FOLLOWED)
        trail->seen = now.at;
    return status;
}

bool et_trail_is_cold(const et_trail *trail, const et_ground *ground)
{
    const bool live = ground->settings.live;
    const double now = trail->latest.at.clock;
    const double lost_life = ET_CLAMP(trail->history, LOST_LIFE_LEAST, LOST_LIFE_MOST);
    const double held_life = ET_CLAMP(2 * trail->history, HELD_LIFE_LEAST, HELD_LIFE_MOST);
    return fabs(now - trail->held.at.clock) > (live ? LOST_LIFE_LIVE : lost_life) ||
           fabs(now - trail->seen.clock) > (live ? HELD_LIFE_LIVE : held_life);
}
