/* Who is who in one run: gives each finished track a name or an unknown-N. */
#ifndef ET_TRACK_ROSTER_H
#define ET_TRACK_ROSTER_H

#include "gallery/matcher.h"
#include "track/appearance.h"

typedef struct et_roster et_roster;

typedef struct et_label {
    char person[ET_MAX_NAME + 1]; /* the name, or "unknown-N" */
    bool named;
    float distance; /* to the nearest enrolled person; NaN when there is none */
    double chance;  /* the share of strangers who come this close to someone in the gallery */
    char nearest[ET_MAX_NAME + 1]; /* the nearest enrolled person's name, or empty */
} et_label;

/* The tracks of one source, wherever they are stored. */
typedef struct et_track_list {
    void *opaque;
    int count;
    /* The track at `index`, valid until the next call. The views need only their crops, and
     * only when there is no signature: leave out one that was made under another recipe. */
    int (*read)(void *opaque, int index, et_appearance *appearance);
    int (*label)(void *opaque, int index, const et_label *label);
} et_track_list;

/* The describer and the matcher must outlive it. */
int et_roster_open(et_roster **roster, et_describer *describer, et_matcher *matcher);
void et_roster_close(et_roster **roster);

/* From now on a label's chance is that of being one of these people, unless there are none. The
 * names are borrowed. */
void et_roster_seek(et_roster *roster, et_strings names);

/* Takes note of how the surely named people of a source look, which helps to name their poorer
 * tracks in every source that is settled afterwards. */
int et_roster_meet(et_roster *roster, const et_track_list *tracks);

/* Labels every track of a source, once. Strangers keep their numbers from call to call. */
int et_roster_settle(et_roster *roster, const et_track_list *tracks);

#endif
