#include "track/follower.h"

#include "track/crowd.h"
#include "track/sweeper.h"

#include <stdlib.h>
#include <string.h>

/* Times are seconds. */
#define STEP 0.06
#define STEP_THOROUGH 0.03
#define LEAST_TICK (1.0 / 240)
#define LOOK_BACK 2.0
#define DELAY 3.0 /* the look-back, and the time that a lost face may take to come back */
#define LOOK_BACK_PIXELS (20.0 * 1920 * 1080)
#define LOOK_BACK_PIXELS_THOROUGH (20.0 * 3840 * 2160)
enum { LEAST_LOOK_BACK = 6 }; /* steps, however large they are */

struct et_follower {
    et_meter *meter;
    et_crowd crowd;
    et_sweeper *sweeper;
    et_cut_finder cuts;
    et_steps past;  /* the latest steps of this shot, oldest first */
    et_step recent; /* the latest frame with pixels, unless that was a step */
    double stepped;
    et_instant now;
    double time;
    bool flushed;
    et_box ignored[];
};

int et_follower_open(et_follower **follower, const et_parts *parts, const char *source,
                     const et_stream_settings *settings, bool precise)
{
    const size_t ignored_size = (size_t)settings->ignored_count * sizeof(et_box);
    et_follower *f = *follower = calloc(1, sizeof *f + ignored_size);
    if (!f)
        return ET_ERR_MEMORY;
    f->meter = parts->meter;
    f->crowd.log = parts->log;
    f->crowd.source = source;
    f->crowd.ground =
        (et_ground){.detector = parts->detector, .settings = *settings, .precise = precise};
    if (ignored_size)
        f->crowd.ground.settings.ignored = memcpy(f->ignored, settings->ignored, ignored_size);
    f->now.tick = -1;
    const int status = et_sweeper_open(&f->sweeper, settings);
    if (status)
        et_follower_close(follower);
    return status;
}

static void forget_past(et_follower *f, int keep)
{
    while (f->past.count > keep) {
        et_picture_release(&f->past.items[0].picture);
        ET_REMOVE(&f->past, 0);
    }
}

void et_follower_close(et_follower **follower)
{
    et_follower *f = *follower;
    if (!f)
        return;
    et_crowd_free(&f->crowd);
    et_sweeper_close(&f->sweeper);
    forget_past(f, 0);
    free(f->past.items);
    et_picture_release(&f->recent.picture);
    free(f);
    *follower = NULL;
}

/* Keeps a step for looking back. A thorough search has more of them than that needs. */
static int remember(et_follower *f, et_step *step)
{
    const et_step *last = f->past.count ? &f->past.items[f->past.count - 1] : NULL;
    const bool wanted =
        !f->crowd.ground.settings.live && (!last || step->at.clock - last->at.clock >= STEP);
    const bool kept = wanted && ET_APPEND(&f->past, *step);
    if (!kept) {
        et_picture_release(&step->picture);
        return wanted ? ET_ERR_MEMORY : ET_OK;
    }
    const double pixels =
        f->crowd.ground.settings.thorough ? LOOK_BACK_PIXELS_THOROUGH : LOOK_BACK_PIXELS;
    const double room = pixels / ((double)step->picture.width * step->picture.height);
    int keep = (int)ET_CLAMP(room, LEAST_LOOK_BACK, f->past.count + LEAST_LOOK_BACK);
    keep = ET_MIN(keep, f->past.count);
    while (step->at.clock - f->past.items[f->past.count - keep].at.clock > LOOK_BACK)
        keep--;
    forget_past(f, keep);
    step->picture = (et_picture){0};
    return ET_OK;
}

static int sweep(et_follower *f, const et_step *step, et_detections *found)
{
    int status = ET_OK;
    const et_tile *tile;
    while (!status && (tile = et_sweeper_next(f->sweeper, &step->thumbnail, step->at.clock))) {
        const int64_t started = et_meter_start(f->meter);
        status = et_detector_sweep(f->crowd.ground.detector, &step->picture, tile, found);
        et_meter_stop(f->meter, ET_STAGE_SWEEP, started);
    }
    return status;
}

/* Looks at the recent frame, if there is one. */
static int step_recent(et_follower *f, et_cut cut, bool with_sweep)
{
    if (!f->recent.picture.plane_count)
        return ET_OK;
    f->stepped = f->recent.at.clock;
    et_detections found = {0};
    int status = with_sweep ? sweep(f, &f->recent, &found) : ET_OK;
    const int64_t started = et_meter_start(f->meter);
    if (!status)
        status = et_crowd_follow(&f->crowd, &f->recent, cut == ET_JUMP, &found);
    if (!status)
        status = et_crowd_admit(&f->crowd, &f->recent, &found, &f->past);
    et_crowd_watch_dissolves(&f->crowd, &f->cuts);
    et_meter_stop(f->meter, ET_STAGE_FOLLOW, started);
    free(found.items);
    return status ? status : remember(f, &f->recent);
}

static int end_shot(et_follower *f, et_cut cut)
{
    const int status = step_recent(f, ET_NO_CUT, false);
    if (cut == ET_CUT)
        et_crowd_disperse(&f->crowd);
    forget_past(f, 0);
    return status;
}

static int add_scene(et_follower *f, const et_frame *frame)
{
    const double elapsed = frame->time - f->time;
    f->now.clock += f->now.tick++ >= 0 && elapsed > LEAST_TICK ? fmin(elapsed, 3600) : LEAST_TICK;
    f->time = frame->time;
    et_scene scene = {f->now, frame->number, frame->time, .aspect = frame->picture.aspect};
    if (!(scene.aspect > 0))
        scene.aspect = 1;
    return et_timeline_push(&f->crowd.ground.timeline, &scene);
}

int et_follower_send(et_follower *f, const et_frame *frame)
{
    const et_stream_settings *settings = &f->crowd.ground.settings;
    et_cut cut = ET_NO_CUT;
    int status = add_scene(f, frame);
    if (!frame->picture.plane_count)
        return status;
    const int64_t started = et_meter_start(f->meter);
    if (!status)
        status = et_cut_finder_next(&f->cuts, &frame->picture, f->now.clock, &cut);
    et_meter_stop(f->meter, ET_STAGE_CUTS, started);
    if (!status)
        et_timeline_at(&f->crowd.ground.timeline, f->now.tick)->cut = cut == ET_CUT;
    if (!status && cut)
        status = end_shot(f, cut);
    if (!status && cut)
        status = et_sweeper_restart(f->sweeper, f->cuts.bounds, f->now.clock);
    et_picture_release(&f->recent.picture);
    f->recent = (et_step){f->now, frame->picture, f->cuts.latest};
    const double pace = settings->live ? 0 : settings->thorough ? STEP_THOROUGH : STEP;
    if (!status && (cut || f->now.clock - f->stepped >= pace))
        status = step_recent(f, cut, true);
    return status;
}

int et_follower_flush(et_follower *f)
{
    f->flushed = true;
    return end_shot(f, ET_CUT);
}

bool et_follower_receive(et_follower *f, et_scene *scene)
{
    et_timeline *timeline = &f->crowd.ground.timeline;
    if (f->flushed || f->crowd.ground.settings.live)
        return et_timeline_pop(timeline, 0, scene);
    /* Counted from the last step, since the frames after it have no marks yet. */
    return et_timeline_pop(timeline, DELAY + (f->now.clock - f->stepped), scene);
}
