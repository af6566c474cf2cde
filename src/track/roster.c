/* Tracks are settled strongest first: the surest claim to a name wins over others in the same
 * frames, and a stranger is founded on good views before glimpses are compared with them. */
#include "track/roster.h"

#include "track/strangers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RIVAL_CHANCE 0.05 /* a track this near to one enrolled person is not linked to another */
#define MOMENT 1.2        /* seconds for which a face may be hidden behind another */
#define LINK_MARGIN 100   /* a link adds no more than a hundredth to the share of false names */

enum { CUT_FRAMES = 3 };

struct et_roster {
    et_describer *describer;
    et_matcher *matcher;
    et_strangers *strangers;
    et_numbers shown_as; /* each stranger's N: they count in order of first appearance */
    int shown_count;
    et_strangers *met;       /* the named people, as this run's sure tracks show them */
    ET_ARRAY(char *) met_as; /* their names, by their numbers from 1 */
    et_strings sought;
};

typedef struct entry {
    int index; /* in the track list */
    int64_t first_frame, last_frame;
    double first_time, last_time;
    float evidence;
    et_match match; /* accepted only while the name is this track's */
    double chance;  /* for its label */
    bool settled;
    int stranger;
    ET_ARRAY(const struct entry *) company; /* the tracks that are within a MOMENT of it */
    et_signature *rebuilt;                  /* kept only when it had to be made from crops */
} entry;

int et_roster_open(et_roster **roster, et_describer *describer, et_matcher *matcher)
{
    *roster = malloc(sizeof **roster);
    if (!*roster)
        return ET_ERR_MEMORY;
    **roster = (et_roster){.describer = describer, .matcher = matcher};
    int status = et_strangers_open(&(*roster)->strangers, et_describer_features(describer));
    if (!status)
        status = et_strangers_open(&(*roster)->met, et_describer_features(describer));
    if (status)
        et_roster_close(roster);
    return status;
}

void et_roster_close(et_roster **roster)
{
    if (!*roster)
        return;
    et_strangers_close(&(*roster)->strangers);
    et_strangers_close(&(*roster)->met);
    for (int i = 0; i < (*roster)->met_as.count; i++)
        free((*roster)->met_as.items[i]);
    free((*roster)->met_as.items);
    free((*roster)->shown_as.items);
    free(*roster);
    *roster = NULL;
}

void et_roster_seek(et_roster *roster, et_strings names)
{
    roster->sought = names;
}

static int rebuild_signature(et_roster *roster, const et_appearance *track,
                             et_signature **signature)
{
    et_crop *crops = calloc((size_t)track->view_count + 1, sizeof *crops);
    if (!crops)
        return ET_ERR_MEMORY;
    for (int i = 0; i < track->view_count; i++)
        crops[i] = track->views[i].crop;
    const int status =
        et_signature_of_crops(signature, roster->describer, crops, ET_MAX(track->view_count, 1));
    free(crops);
    return status;
}

/* Signatures are read when needed and not held, since a source may have very many tracks. */
static int read_entry(et_roster *roster, const et_track_list *tracks, entry *e,
                      et_signature **signature)
{
    const et_features *features = et_describer_features(roster->describer);
    et_appearance track;
    int status = tracks->read(tracks->opaque, e->index, &track);
    if (status)
        return status;
    e->first_frame = track.first_frame;
    e->last_frame = track.last_frame;
    e->first_time = track.first_time;
    e->last_time = track.last_time;
    status = et_signature_read(signature, track.signature, track.signature_size, features);
    if (status != ET_ERR_FORMAT)
        return status;
    if (!e->rebuilt && (status = rebuild_signature(roster, &track, &e->rebuilt)))
        return status;
    return et_signature_read(signature, e->rebuilt, et_signature_size(e->rebuilt), features);
}

static int meet(et_roster *roster, const et_signature *signature)
{
    et_match match;
    et_matcher_find(roster->matcher, signature, &match);
    if (!match.sure)
        return ET_OK;
    int number = roster->met_as.count;
    while (number && strcmp(roster->met_as.items[number - 1], match.name) != 0)
        number--;
    char *name = number ? NULL : strdup(match.name);
    if (!number && !(name && ET_APPEND(&roster->met_as, name))) {
        free(name);
        return ET_ERR_MEMORY;
    }
    return et_strangers_learn(roster->met, &number, signature);
}

int et_roster_meet(et_roster *roster, const et_track_list *tracks)
{
    int status = ET_OK;
    for (int i = 0; i < tracks->count && !status; i++) {
        entry e = {.index = i};
        et_signature *signature = NULL;
        status = read_entry(roster, tracks, &e, &signature);
        if (!status)
            status = meet(roster, signature);
        free(signature);
        free(e.rebuilt);
    }
    return status;
}

/* A face in poor light may be far from its enrolled crops, yet very near a better view of itself
 * from the same day. Not so in pixels, where two people in one room and light are as near. */
static void link_to_met(et_roster *roster, const et_signature *signature, et_match *match)
{
    if (et_describer_features(roster->describer)->engine == ET_ENGINE_CLASSIC)
        return;
    const double needed = et_matcher_false_names(roster->matcher);
    const int number =
        et_strangers_find(roster->met, signature, &(et_clues){.risk = needed / LINK_MARGIN});
    const char *name = number ? roster->met_as.items[number - 1] : NULL;
    if (!name || (match->chance <= RIVAL_CHANCE && strcmp(name, match->name) != 0))
        return;
    (void)snprintf(match->name, sizeof match->name, "%s", name);
    match->chance = needed;
    match->accepted = true;
}

static int match_entry(et_roster *roster, const et_track_list *tracks, entry *e)
{
    et_signature *signature = NULL;
    const int status = read_entry(roster, tracks, e, &signature);
    if (!status) {
        et_matcher_find(roster->matcher, signature, &e->match);
        if (!e->match.accepted && !e->match.contested)
            link_to_met(roster, signature, &e->match);
        e->chance = roster->sought.count
                        ? et_matcher_chance_among(roster->matcher, signature, roster->sought)
                        : e->match.chance;
        e->evidence = signature->support.evidence;
    }
    free(signature);
    return status;
}

static int earlier_first(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->first_frame != b->first_frame ? ET_COMPARE(a->first_frame, b->first_frame)
                                            : ET_COMPARE(a->index, b->index);
}

static int stronger_first(const void *first, const void *second)
{
    const entry *a = *(const entry *const *)first, *b = *(const entry *const *)second;
    if (a->match.accepted != b->match.accepted)
        return a->match.accepted ? -1 : 1;
    const int order = a->match.sure && b->match.sure ? ET_COMPARE(b->last_frame - b->first_frame,
                                                                  a->last_frame - a->first_frame)
                      : a->match.accepted            ? ET_COMPARE(a->match.chance, b->match.chance)
                                                     : ET_COMPARE(b->evidence, a->evidence);
    return order ? order : ET_COMPARE(a->index, b->index);
}

/* The entries are in order of their first frames. */
static int find_company(entry *entries, int count)
{
    for (entry *a = entries; a < entries + count; a++)
        for (entry *b = a + 1; b < entries + count && b->first_time <= a->last_time + MOMENT; b++)
            if (!ET_APPEND(&a->company, b) || !ET_APPEND(&b->company, a))
                return ET_ERR_MEMORY;
    return ET_OK;
}

/* Frames from the end of one to the start of the other: 0 or less if they share one. */
static int64_t frames_apart(const entry *a, const entry *b)
{
    return ET_MAX(a->first_frame - b->last_frame, b->first_frame - a->last_frame);
}

static bool name_is_taken(const entry *e)
{
    for (int i = 0; i < e->company.count; i++) {
        const entry *other = e->company.items[i];
        if (other->settled && other->match.accepted && frames_apart(e, other) <= 0 &&
            !strcmp(other->match.name, e->match.name))
            return true;
    }
    return false;
}

static int settle_entry(et_roster *roster, const et_track_list *tracks, entry *e)
{
    e->settled = true;
    e->match.accepted = e->match.accepted && !name_is_taken(e);
    if (e->match.accepted)
        return ET_OK;
    et_clues clues = {.risk = e->last_frame ? ET_FALSE_MERGES : ET_FALSE_MERGES_OF_PHOTOS};
    et_signature *signature = NULL;
    int status = read_entry(roster, tracks, e, &signature);
    for (int i = 0; i < e->company.count && !status; i++) {
        /* A track that follows at once comes after a cut or a split, which is no hint. */
        const int64_t apart = frames_apart(e, e->company.items[i]);
        et_numbers *list = apart <= 0 ? &clues.busy : apart > CUT_FRAMES ? &clues.near : NULL;
        if (list && !ET_APPEND(list, e->company.items[i]->stranger))
            status = ET_ERR_MEMORY;
    }
    if (!status) {
        e->stranger = et_strangers_find(roster->strangers, signature, &clues);
        status = et_strangers_learn(roster->strangers, &e->stranger, signature);
    }
    free(signature);
    free(clues.busy.items);
    free(clues.near.items);
    return status;
}

static int label_entry(et_roster *roster, const et_track_list *tracks, const entry *e)
{
    et_label label = {
        .named = e->match.accepted, .distance = e->match.distance, .chance = e->chance};
    memcpy(label.nearest, e->match.name, sizeof label.nearest);
    memcpy(label.person, e->match.name, sizeof label.person);
    if (!label.named) {
        while (roster->shown_as.count <= e->stranger)
            if (!ET_APPEND(&roster->shown_as, 0))
                return ET_ERR_MEMORY;
        int *shown = &roster->shown_as.items[e->stranger];
        if (!*shown)
            *shown = ++roster->shown_count;
        et_stranger_name(label.person, *shown);
    }
    return tracks->label(tracks->opaque, e->index, &label);
}

static int settle(et_roster *roster, const et_track_list *tracks, entry *entries, entry **order)
{
    int status = ET_OK;
    for (int i = 0; i < tracks->count && !status; i++) {
        entries[i].index = i;
        order[i] = &entries[i];
        status = match_entry(roster, tracks, &entries[i]);
    }
    if (status)
        return status;
    qsort(entries, (size_t)tracks->count, sizeof *entries, earlier_first);
    status = find_company(entries, tracks->count);
    qsort(order, (size_t)tracks->count, sizeof(entry *), stronger_first);
    for (int i = 0; i < tracks->count && !status; i++)
        status = settle_entry(roster, tracks, order[i]);
    for (int i = 0; i < tracks->count && !status; i++)
        status = label_entry(roster, tracks, &entries[i]);
    return status;
}

int et_roster_settle(et_roster *roster, const et_track_list *tracks)
{
    if (!tracks->count)
        return ET_OK;
    entry *entries = calloc((size_t)tracks->count, sizeof *entries);
    entry **order = calloc((size_t)tracks->count, sizeof(entry *));
    const int status = entries && order ? settle(roster, tracks, entries, order) : ET_ERR_MEMORY;
    for (int i = 0; entries && i < tracks->count; i++) {
        free(entries[i].company.items);
        free(entries[i].rebuilt);
    }
    free(order);
    free(entries);
    return status;
}
