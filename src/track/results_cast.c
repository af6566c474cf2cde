#include "track/results_cast.h"

#include "base/log.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Someone who is out of sight for no longer than this has not left. */
static const double BRIEF_GAP = 0.5;

/* Crops that are read to make a signature anew. */
enum { MOST_VIEWS = 16 };

/* A reel that is being settled. */
typedef struct audition {
    et_cast *cast;
    et_reel *reel;
    et_results *results;
    bool signed_alike; /* its signatures hold under the labeller's recipe */
    et_bytes signature;
    ET_ARRAY(et_view) views;
} audition;

static int by_name(const void *a, const void *b)
{
    const et_member *x = a, *y = b;
    return x->named != y->named ? y->named - x->named : strcmp(x->person, y->person);
}

static void free_member(void *item)
{
    et_member *member = item;
    if (member)
        free(member->person);
    free(member);
}

/* Finds the person or adds them. NULL when memory runs out. */
static et_member *member_for(et_cast *cast, const et_label *label, int role)
{
    const et_member key = {.person = (char *)label->person, .named = label->named};
    et_member **found = tfind(&key, &cast->by_name, by_name);
    if (found)
        return *found;
    et_member *member = malloc(sizeof *member);
    if (!member)
        return NULL;
    *member = (et_member){.person = strdup(label->person),
                          .index = cast->people.count,
                          .named = label->named,
                          .chance = 1,
                          .best_role = role};
    if (!member->person || !ET_RESERVE(&cast->people, cast->people.count + 1) ||
        !tsearch(member, &cast->by_name, by_name)) {
        free_member(member);
        return NULL;
    }
    return cast->people.items[cast->people.count++] = member;
}

static int add_role(void *opaque, const et_appearance *track, float quality)
{
    et_cast *cast = opaque;
    const et_role role = {
        .reel = cast->reels.count - 1,
        .track = track->track,
        .first_frame = track->first_frame,
        .last_frame = track->last_frame,
        .start = track->first_time,
        .last_time = track->last_time,
        .quality = quality,
    };
    if (!ET_APPEND(&cast->roles, role))
        return ET_ERR_MEMORY;
    cast->reels.items[role.reel].role_count++;
    return ET_OK;
}

static int read_views(audition *a, int64_t track)
{
    int status = ET_RESERVE(&a->views, MOST_VIEWS) ? ET_OK : ET_ERR_MEMORY;
    while (!status && a->views.count < MOST_VIEWS) {
        et_crop *crop = &a->views.items[a->views.count].crop;
        status = et_results_crop(a->results, a->reel->source.id, track, a->views.count, crop);
        a->views.count += !status;
    }
    if (status == ET_END && !a->views.count && a->reel->kept)
        return et_fail(a->cast->log, ET_ERR_FORMAT, "%s: a track's views are damaged",
                       a->reel->kept);
    return status == ET_END ? ET_OK : status;
}

static int read_track(void *opaque, int index, et_appearance *appearance)
{
    audition *a = opaque;
    const et_role *role = &a->cast->roles.items[a->reel->first_role + index];
    int status = ET_OK;
    a->signature.count = a->views.count = 0;
    if (a->signed_alike)
        status = et_results_signature(a->results, a->reel->source.id, role->track, &a->signature);
    if (!status && !a->signature.count)
        status = read_views(a, role->track);
    *appearance = (et_appearance){
        .track = role->track,
        .first_frame = role->first_frame,
        .last_frame = role->last_frame,
        .first_time = role->start,
        .last_time = role->last_time,
        .views = a->views.items,
        .view_count = a->views.count,
        .signature = a->signature.count ? a->signature.items : NULL,
        .signature_size = (size_t)a->signature.count,
    };
    return status;
}

static int label_track(void *opaque, int index, const et_label *label)
{
    audition *a = opaque;
    et_role *roles = a->cast->roles.items;
    const int at = a->reel->first_role + index;
    et_member *member = roles[at].member = member_for(a->cast, label, at);
    if (!member)
        return ET_ERR_MEMORY;
    roles[at].distance = label->distance;
    member->chance = fmin(member->chance, label->chance);
    if (roles[at].quality > roles[member->best_role].quality)
        member->best_role = at;
    return ET_OK;
}

static int by_start(const void *a, const void *b)
{
    const et_range *x = a, *y = b;
    return x->first_frame != y->first_frame ? ET_COMPARE(x->first_frame, y->first_frame)
                                            : by_name(x->member, y->member);
}

static int by_person(const void *a, const void *b)
{
    const et_range *x = a, *y = b;
    return x->member != y->member ? ET_COMPARE(x->member->index, y->member->index) : by_start(a, b);
}

/* Joins the ranges of each person that nearly touch. Returns how many remain. */
static int join_ranges(et_range *ranges, int count)
{
    qsort(ranges, (size_t)count, sizeof *ranges, by_person);
    et_range *last = ranges;
    for (const et_range *next = ranges + 1; next < ranges + count; next++) {
        if (next->member != last->member || next->start > last->end + BRIEF_GAP) {
            *++last = *next;
        } else {
            last->last_frame = ET_MAX(last->last_frame, next->last_frame);
            last->end = fmax(last->end, next->end);
        }
    }
    count = (int)(last - ranges) + 1;
    qsort(ranges, (size_t)count, sizeof *ranges, by_start);
    return count;
}

static int add_ranges(et_cast *cast, et_reel *reel)
{
    if (!ET_RESERVE(&cast->ranges, cast->ranges.count + reel->role_count))
        return ET_ERR_MEMORY;
    reel->first_range = cast->ranges.count;
    et_range *ranges = cast->ranges.items + reel->first_range;
    for (int i = 0; i < reel->role_count; i++) {
        const et_role *role = &cast->roles.items[reel->first_role + i];
        ranges[i] = (et_range){role->member, role->first_frame, role->last_frame, role->start,
                               role->last_time + et_footage_tick(&reel->source)};
    }
    reel->range_count = join_ranges(ranges, reel->role_count);
    cast->ranges.count += reel->range_count;
    for (int i = 0; i < reel->range_count; i++) {
        if (reel->source.facts.still)
            ranges[i].member->photos++;
        else
            ranges[i].member->seconds += ranges[i].end - ranges[i].start;
    }
    return ET_OK;
}

static int add_reel(et_cast *cast, const et_footage *source, const char *kept)
{
    const et_reel blank = {*source, .first_role = cast->roles.count};
    if (!ET_APPEND(&cast->reels, blank))
        return ET_ERR_MEMORY;
    et_reel *reel = &cast->reels.items[cast->reels.count - 1];
    et_footage *copy = &reel->source;
    copy->name = strdup(source->name);
    copy->path = strdup(source->path);
    copy->recipe = strdup(source->recipe);
    reel->kept = kept ? strdup(kept) : NULL;
    return copy->name && copy->path && copy->recipe && (reel->kept || !kept) ? ET_OK
                                                                             : ET_ERR_MEMORY;
}

static int present(et_cast *cast, et_reel *reel, const et_labeller *labeller,
                   int (*step)(void *opaque, const et_track_list *tracks))
{
    if (!reel->role_count || !step)
        return ET_OK;
    audition a = {cast, reel, .signed_alike = !strcmp(reel->source.recipe, labeller->recipe)};
    int status = et_cast_results(cast, reel->kept, &a.results);
    if (!status)
        status =
            step(labeller->opaque, &(et_track_list){&a, reel->role_count, read_track, label_track});
    free(a.signature.items);
    free(a.views.items);
    return status;
}

int et_cast_add(et_cast *cast, const et_footage *source, const char *kept,
                const et_labeller *labeller)
{
    et_results *results;
    int status = add_reel(cast, source, kept);
    if (!status)
        status = et_cast_results(cast, kept, &results);
    if (!status)
        status = et_results_tracks(results, source->id, add_role, cast);
    return status
               ? status
               : present(cast, &cast->reels.items[cast->reels.count - 1], labeller, labeller->meet);
}

int et_cast_settle(et_cast *cast, const et_labeller *labeller)
{
    int status = ET_OK;
    while (!status && cast->settled < cast->reels.count) {
        et_reel *reel = &cast->reels.items[cast->settled++];
        status = present(cast, reel, labeller, labeller->settle);
        if (!status && reel->role_count)
            status = add_ranges(cast, reel);
    }
    return status;
}

static int by_rank(const void *a, const void *b)
{
    const et_member *x = *(et_member *const *)a, *y = *(et_member *const *)b;
    if (x->named != y->named)
        return y->named - x->named;
    if (x->seconds != y->seconds)
        return ET_COMPARE(y->seconds, x->seconds);
    return x->photos != y->photos ? y->photos - x->photos : strverscmp(x->person, y->person);
}

void et_cast_rank(et_cast *cast)
{
    if (cast->people.count)
        qsort(cast->people.items, (size_t)cast->people.count, sizeof(et_member *), by_rank);
    for (int i = 0; i < cast->people.count; i++)
        cast->people.items[i]->index = i;
}

int et_cast_results(et_cast *cast, const char *kept, et_results **results)
{
    int status = ET_OK;
    if (kept && (!cast->opened || strcmp(kept, cast->opened_path) != 0)) {
        et_results_close(&cast->opened);
        free(cast->opened_path);
        cast->opened_path = strdup(kept);
        status = cast->opened_path ? et_results_open(&cast->opened, cast->opened_path, cast->log)
                                   : ET_ERR_MEMORY;
    }
    *results = kept ? cast->opened : cast->own;
    return status;
}

static int by_track(const void *track, const void *role)
{
    return ET_COMPARE(*(const int64_t *)track, ((const et_role *)role)->track);
}

const et_role *et_cast_role(const et_cast *cast, const et_reel *reel, int64_t track)
{
    if (!reel->role_count)
        return NULL;
    return bsearch(&track, cast->roles.items + reel->first_role, (size_t)reel->role_count,
                   sizeof(et_role), by_track);
}

int et_cast_portrait(et_cast *cast, const et_role *role, int rank, et_bytes *jpeg)
{
    const et_reel *reel = &cast->reels.items[role->reel];
    et_results *results;
    const int status = et_cast_results(cast, reel->kept, &results);
    return status ? status : et_results_portrait(results, reel->source.id, role->track, rank, jpeg);
}

void et_cast_close(et_cast *cast)
{
    for (int i = 0; i < cast->reels.count; i++) {
        const et_reel *reel = &cast->reels.items[i];
        free((char *)reel->source.name);
        free((char *)reel->source.path);
        free((char *)reel->source.recipe);
        free(reel->kept);
    }
    tdestroy(cast->by_name, free_member);
    free(cast->reels.items);
    free(cast->roles.items);
    free(cast->ranges.items);
    free(cast->people.items);
    et_results_close(&cast->opened);
    free(cast->opened_path);
    *cast = (et_cast){0};
}
