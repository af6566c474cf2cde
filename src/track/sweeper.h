/* Decides when and where to search for new faces.
 *
 * The picture is covered by layers of tiles, from one coarse tile for large faces to many at full
 * size for the smallest. The finer a layer is, the more it costs and the more rarely
 * its tiles are due; one that has not changed waits longer still. */
#ifndef ET_TRACK_SWEEPER_H
#define ET_TRACK_SWEEPER_H

#include <eigentrack/stream.h>

#include "face/detector.h"
#include "track/thumbnail.h"

typedef struct et_sweeper et_sweeper;

int et_sweeper_open(et_sweeper **sweeper, const et_stream_settings *settings);
void et_sweeper_close(et_sweeper **sweeper);

/* A new shot begins, or the first: every tile is due soon. */
int et_sweeper_restart(et_sweeper *sweeper, et_box bounds, double clock);

/* The next tile to search in this frame, which then counts as searched; NULL when there is none. */
const et_tile *et_sweeper_next(et_sweeper *sweeper, const et_thumbnail *now, double clock);

#endif
