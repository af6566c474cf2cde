#include "track/track.h"

#include "face/crop.h"
#include "gallery/odds.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_WAITING = 8, LOOKS = 8 };

/* A crop below the first cannot earn a name, and is not worth describing. */
#define BLANK_QUALITY 0.18f
#define POOR_QUALITY 0.25f
#define CLEAR_QUALITY 0.4f

/* A crop that is less like its track than this is someone else's. */
#define SAME_SURPRISE 1.5
#define SAME_SURPRISE_POOR 0.8 /* where one side is poor, or nothing gave cause for doubt */
#define SAME_SURPRISE_NAMED 3.0
#define SAME_SURPRISE_CUT 3.5

#define HOPE_MARGIN 12 /* a first crop whose chance is this far above a name's will not get one */
#define HOPE_MARGIN_SMALL 100 /* small crops of one face differ more */
#define ENOUGH_EVIDENCE 0.3f
#define USEFUL_QUALITY 0.6f /* of the best crop so far */
#define BETTER_QUALITY 1.6f
#define EAGER_CROPS 5 /* an unsettled track gets this many at once, then ever more rarely */

/* The novelty that calls for a check falls from the first of these to the second with the time
 * since the last one. Less than that is the same picture again. */
#define URGENT_NOVELTY 0.8f
#define LEAST_NOVELTY 0.02f
#define CHECK_NOVELTY 0.2f
#define CHECK_NOVELTY_NAMED 0.25f
#define CHECK_PERIOD 15.0
#define CHECK_PERIOD_THOROUGH 3.0

int et_track_init(et_track *track, int64_t trail, const et_policy *policy)
{
    const et_features *features = et_describer_features(policy->parts->describer);
    *track =
        (et_track){.trail = trail, .match = {.distance = NAN, .chance = 1}, .review_at = INFINITY};
    const int status = et_window_open(&track->features, features->dimension,
                                      ET_TRACK_WINDOW * features->views_per_crop);
    return status ? status : et_window_open(&track->looks, ET_PATCH_VALUES, LOOKS);
}

static void free_glimpses(et_glimpses *glimpses)
{
    for (int i = 0; i < glimpses->count; i++)
        et_glimpse_free(&glimpses->items[i]);
    free(glimpses->items);
}

void et_track_free(et_track *track)
{
    free_glimpses(&track->waiting);
    free_glimpses(&track->album);
    et_window_close(&track->features);
    et_window_close(&track->looks);
    if (track->recent != track->strongest)
        free(track->recent);
    free(track->strongest);
}

static float quality(const et_glimpse *glimpse)
{
    return glimpse->view.crop.quality;
}

/* Keeps the list best first, and drops what adds least: of two alike, the poorer. */
static int add_glimpse(et_glimpses *list, et_glimpse **glimpse, int most)
{
    if (!ET_APPEND(list, *glimpse)) {
        et_glimpse_free(glimpse);
        return ET_ERR_MEMORY;
    }
    et_glimpse **items = list->items;
    for (int i = list->count - 1; i > 0 && quality(*glimpse) > quality(items[i - 1]); i--) {
        items[i] = items[i - 1];
        items[i - 1] = *glimpse;
    }
    *glimpse = NULL;
    if (list->count <= most)
        return ET_OK;
    int least = 0;
    float least_worth = INFINITY;
    for (int i = 1; i < list->count; i++)
        for (int j = 0; j < i; j++) {
            const float similarity = et_patch_similarity(&items[i]->patch, &items[j]->patch);
            const float worth = quality(items[i]) * quality(items[i]) * sqrtf(1.02f - similarity);
            if (worth < least_worth) {
                least_worth = worth;
                least = i;
            }
        }
    et_glimpse_free(&items[least]);
    ET_REMOVE(list, least);
    return ET_OK;
}

int et_track_offer(et_track *track, et_glimpse **glimpse)
{
    return add_glimpse(&track->waiting, glimpse, MOST_WAITING);
}

void et_track_discard(et_track *track)
{
    while (track->waiting.count)
        et_glimpse_free(&track->waiting.items[--track->waiting.count]);
}

static int file_waiting(et_track *track, const et_policy *policy)
{
    int status = ET_OK;
    while (track->waiting.count && !status)
        status = add_glimpse(&track->album, &track->waiting.items[--track->waiting.count],
                             policy->album_size);
    return status;
}

int et_track_hand_over(et_track *track, const et_policy *policy, et_track *heir, int64_t tick)
{
    int status = ET_OK;
    for (int i = track->waiting.count - 1; i >= 0 && !status; i--)
        if (track->waiting.items[i]->tick >= tick) {
            status = et_track_offer(heir, &track->waiting.items[i]);
            ET_REMOVE(&track->waiting, i);
        }
    track->doubt = ET_NO_DOUBT;
    return status ? status : file_waiting(track, policy);
}

static void match(et_track *track, const et_parts *parts)
{
    const int64_t started = et_meter_start(parts->meter);
    track->generation = et_matcher_generation(parts->matcher);
    et_matcher_find(parts->matcher, track->strongest, &track->match);
    et_meter_stop(parts->meter, ET_STAGE_MATCH, started);
}

void et_track_rematch(et_track *track, const et_policy *policy)
{
    if (track->strongest && track->generation != et_matcher_generation(policy->parts->matcher))
        match(track, policy->parts);
}

static bool is_blank(const et_track *track)
{
    return !track->recent || !track->recent->order;
}

/* Whether more crops are unlikely to change what the track is called. */
static bool is_settled(const et_track *track, const et_policy *policy)
{
    const double small = et_smallness(track->strongest->support.face_width);
    const double margin = HOPE_MARGIN + small * (HOPE_MARGIN_SMALL - HOPE_MARGIN);
    const double hopeless = margin * et_matcher_false_names(policy->parts->matcher);
    const bool seen_well = track->strongest->support.evidence >= ENOUGH_EVIDENCE;
    return track->match.sure ||
           (track->match.chance * track->described >= fmin(hopeless, 1) &&
            (seen_well || track->described > 1 || track->best_quality < POOR_QUALITY));
}

/* Whether the crop might tell who this is. */
static bool may_name(const et_track *track, const et_policy *policy, const et_glimpse *glimpse,
                     double waited)
{
    if (!track->match.sure && quality(glimpse) >= BETTER_QUALITY * track->best_quality)
        return true;
    return !is_settled(track, policy) && quality(glimpse) >= USEFUL_QUALITY * track->best_quality &&
           (track->described < EAGER_CROPS || waited >= track->described - EAGER_CROPS + 1);
}

/* A slow change of person may raise no doubt. Where a name is at stake, each clear crop from beyond
 * the verified ones must therefore look like those, or be verified itself. The classic engine
 * cannot do that, since a turn of the head changes its features as much. */
static bool guards_name(const et_track *track, const et_policy *policy, const et_glimpse *glimpse)
{
    if (et_describer_features(policy->parts->describer)->engine == ET_ENGINE_CLASSIC)
        return false;
    return track->match.accepted && quality(glimpse) >= CLEAR_QUALITY &&
           (glimpse->tick > track->verified || glimpse->tick < track->first_verified);
}

/* The novelty from which the crop is checked for a change of person; infinite if it cannot tell. */
static double novelty_to_check(const et_track *track, const et_policy *policy,
                               const et_glimpse *glimpse, double waited)
{
    if (guards_name(track, policy, glimpse))
        return CHECK_NOVELTY_NAMED;
    if ((waited <= 0 && track->described > 1) || glimpse->tick <= track->verified ||
        quality(glimpse) < POOR_QUALITY)
        return INFINITY;
    const double period = policy->thorough ? CHECK_PERIOD_THOROUGH : CHECK_PERIOD;
    return URGENT_NOVELTY - (URGENT_NOVELTY - CHECK_NOVELTY) * fmin(1, waited / period);
}

/* A doubt is always settled by the next review, so no name reaches frames that nobody checked. */
static int is_wanted(const et_track *track, const et_policy *policy, const et_glimpse *glimpse,
                     double clock, bool *wanted)
{
    *wanted = !track->described || track->doubt;
    if (*wanted ||
        quality(glimpse) < fmaxf(BLANK_QUALITY, fminf(POOR_QUALITY, track->best_quality / 2)))
        return ET_OK;
    const double waited = clock - track->described_at;
    const double needed = may_name(track, policy, glimpse, waited)
                              ? LEAST_NOVELTY
                              : novelty_to_check(track, policy, glimpse, waited);
    float novelty;
    const int status = et_patch_novelty(&glimpse->patch, track->looks, &novelty);
    *wanted = novelty >= needed;
    return status;
}

/* A crop that is not worth it gets views of zero, unless a track that has real ones is in doubt. */
static int describe(const et_track *track, const et_policy *policy, const et_crop *crop,
                    float **views)
{
    const et_features *features = et_describer_features(policy->parts->describer);
    *views = calloc((size_t)features->views_per_crop, (size_t)features->dimension * sizeof **views);
    if (!*views)
        return ET_ERR_MEMORY;
    if (policy->anonymous || (crop->quality < BLANK_QUALITY && is_blank(track)))
        return ET_OK;
    const int64_t started = et_meter_start(policy->parts->meter);
    const int status = et_describer_views(policy->parts->describer, crop, *views);
    et_meter_stop(policy->parts->meter, ET_STAGE_DESCRIBE, started);
    return status;
}

static double surprise_to_belong(const et_track *track, const et_policy *policy,
                                 const et_glimpse *glimpse)
{
    if (track->doubt == ET_DOUBT_CUT)
        return SAME_SURPRISE_CUT;
    if (fminf(quality(glimpse), track->best_quality) < POOR_QUALITY)
        return SAME_SURPRISE_POOR;
    if (guards_name(track, policy, glimpse))
        return SAME_SURPRISE_NAMED;
    return track->doubt ? SAME_SURPRISE : SAME_SURPRISE_POOR;
}

/* Whether a described glimpse lies in the track's subspace, as far as one can tell. */
static int belongs(const et_track *track, const et_policy *policy, const et_glimpse *glimpse,
                   bool *same)
{
    /* What came before a doubt must not get the name of what follows it, unseen. */
    if (is_blank(track)) {
        *same = !track->described || !track->doubt || policy->anonymous ||
                quality(glimpse) < BLANK_QUALITY;
        return ET_OK;
    }
    const double needed = surprise_to_belong(track, policy, glimpse);
    const et_features *features = et_describer_features(policy->parts->describer);
    et_signature *seen = NULL;
    const int status = et_signature_fit(&seen, features, glimpse->features, 1,
                                        et_support_of(&glimpse->view.crop, 1));
    if (!status)
        *same = et_surprise_between(features->engine, seen, track->recent) >= needed;
    free(seen);
    return status;
}

static int refit(et_track *track, const et_policy *policy)
{
    const et_features *features = et_describer_features(policy->parts->describer);
    et_support support = {0};
    for (int i = 0; i < ET_TRACK_WINDOW; i++)
        support = et_support_sum(support, track->crops[i]);
    et_subspace *subspace = NULL;
    et_signature *now = NULL;
    int status = et_window_subspace(track->features, &features->pca, &subspace);
    if (!status)
        status = et_signature_make(&now, subspace, support);
    et_subspace_free(&subspace);
    if (status)
        return status;
    if (track->recent != track->strongest)
        free(track->recent);
    track->recent = now;
    if (!track->strongest || support.evidence >= track->strongest->support.evidence) {
        free(track->strongest);
        track->strongest = now;
        match(track, policy->parts);
    }
    return ET_OK;
}

/* Slides the window on by one crop. */
static int learn(et_track *track, const et_policy *policy, const et_crop *crop, const float *views)
{
    const et_features *features = et_describer_features(policy->parts->describer);
    for (ptrdiff_t i = 0; i < features->views_per_crop; i++)
        et_window_push(track->features, views + i * features->dimension);
    track->crops[track->described++ % ET_TRACK_WINDOW] = et_support_of(crop, 1);
    track->best_quality = fmaxf(track->best_quality, crop->quality);
    return refit(track, policy);
}

static int examine(et_track *track, const et_policy *policy, et_glimpse *glimpse, double clock,
                   bool *same)
{
    bool wanted;
    int status = is_wanted(track, policy, glimpse, clock, &wanted);
    if (status || !wanted)
        return status;
    if (!glimpse->features)
        status = describe(track, policy, &glimpse->view.crop, &glimpse->features);
    if (!status)
        status = belongs(track, policy, glimpse, same);
    if (status || !*same)
        return status;
    et_window_push(track->looks, glimpse->patch.values);
    track->verified = ET_MAX(track->verified, glimpse->tick);
    if (!track->described || glimpse->tick < track->first_verified)
        track->first_verified = glimpse->tick;
    track->described_at = clock;
    track->doubt = ET_NO_DOUBT;
    return learn(track, policy, &glimpse->view.crop, glimpse->features);
}

/* Forgets a new track's crops for an earlier one of someone else, from which they then stray. */
static int start_over(et_track *track, const et_policy *policy, et_glimpse *earlier, double clock)
{
    et_track old = *track;
    const int status = et_track_init(track, old.trail, policy);
    track->waiting = old.waiting;
    old.waiting = (et_glimpses){0};
    et_track_free(&old);
    return status ? status : examine(track, policy, earlier, clock, &(bool){true});
}

int et_track_review(et_track *track, const et_policy *policy, double clock, int64_t *stray)
{
    et_glimpses *waiting = &track->waiting;
    int status = ET_OK;
    const bool is_new = !track->described;
    *stray = -1;
    const int most = policy->live ? track->described + 1 : INT_MAX;
    for (int i = 0; i < waiting->count && track->described < most && !status; i++) {
        bool same = true;
        status = examine(track, policy, waiting->items[i], clock, &same);
        if (!same && waiting->items[i]->tick > track->verified) {
            *stray = waiting->items[i]->tick;
            return status;
        }
        if (!same && is_new && guards_name(track, policy, waiting->items[i])) {
            *stray = track->first_verified;
            return start_over(track, policy, waiting->items[i], clock);
        }
        if (!same) { /* the face was seen to be the track's after this, so it is a bad crop */
            et_glimpse_free(&waiting->items[i]);
            ET_REMOVE(waiting, i--);
        }
    }
    return status ? status : file_waiting(track, policy);
}

int et_track_conclude(et_track *track, const et_policy *policy)
{
    if (track->described != 1 || !track->album.count || isnan(track->match.distance) ||
        is_settled(track, policy))
        return ET_OK;
    et_crop mirror;
    et_crop_mirror(&mirror, &track->album.items[0]->view.crop);
    float *views;
    int status = describe(track, policy, &mirror, &views);
    if (!status)
        status = learn(track, policy, &mirror, views);
    free(views);
    return status;
}
