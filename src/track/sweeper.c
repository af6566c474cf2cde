#include "track/sweeper.h"

#include <stdlib.h>

/* Sizes are in pixels as the detector sees them. */
#define COARSE_AREA (320.0f * 192)
#define FINEST_AREA (1920.0f * 1088) /* of a video, unless the search is thorough */
#define FINEST_AREA_THOROUGH (4096.0f * 2176)
#define LAYER_RATIO 2.6f /* at most, from one layer's scale to the next */
#define TILE_SIDE 416.0f
#define TILE_OVERLAP 32.0f /* a face that no tile holds whole is for the coarser layer */
#define LAYER_LARGEST 72.0f

#define COARSE_PERIOD 0.5 /* seconds */
#define RARITY 1.4        /* above 1, finer layers get less of the time */
/* Above this a picture is slow to decode, and has more faces that only the finer layers see. Those
 * get more time, by this power of its area. */
#define LARGE_AREA (1280.0f * 720)
#define LARGE_POWER 1.5
#define THOROUGH_PACE 3.0
#define THOROUGH_PERIOD 1.0 /* at most, so that following a face back reaches where it came in */
#define STILL_PERIODS 8     /* between searches of a tile that has not changed */
#define CUT_PERIODS 0.25    /* at least, between searches when cuts come quickly */
#define CELL_CHANGE 8.0f    /* grey levels */
enum { TILES_A_FRAME = 2 };

typedef struct slot {
    et_tile tile;
    double period, searched;
    bool cut_since;
    et_thumbnail before;
} slot;

struct et_sweeper {
    bool live, thorough;
    et_box bounds;
    ET_ARRAY(slot) slots; /* coarsest first */
    double restarted;
    double clock; /* of the frame in which */
    int handed;   /* this many tiles were handed out */
};

int et_sweeper_open(et_sweeper **sweeper, const et_stream_settings *settings)
{
    *sweeper = malloc(sizeof **sweeper);
    if (!*sweeper)
        return ET_ERR_MEMORY;
    **sweeper = (et_sweeper){.live = settings->live, .thorough = settings->thorough, .clock = -1};
    return ET_OK;
}

void et_sweeper_close(et_sweeper **sweeper)
{
    if (*sweeper)
        free((*sweeper)->slots.items);
    free(*sweeper);
    *sweeper = NULL;
}

/* Equal, overlapping spans along one side of the picture. */
typedef struct spans {
    int count;
    float length, step;
} spans;

static spans divide(float side, float scale)
{
    const float overlap = TILE_OVERLAP / scale;
    const float count = fmaxf(1, ceilf((side - overlap) / (TILE_SIDE / scale - overlap)));
    const float step = (side - overlap) / count;
    return (spans){(int)count, step + overlap, step};
}

/* Seconds between searches of a layer. */
static double period_at(const et_sweeper *sweeper, float scale)
{
    const double area = et_box_area(sweeper->bounds), cost = area * scale * scale / COARSE_AREA;
    const double allowance = fmax(1, pow(area / LARGE_AREA, LARGE_POWER));
    const double period = COARSE_PERIOD * fmax(1, pow(cost, RARITY) / allowance);
    return sweeper->thorough ? fmin(period / THOROUGH_PACE, THOROUGH_PERIOD) : period;
}

static int add_layer(et_sweeper *sweeper, float scale, float largest)
{
    const spans across = divide(sweeper->bounds.w, scale), down = divide(sweeper->bounds.h, scale);
    const double period = period_at(sweeper, scale);
    for (int y = 0; y < down.count; y++)
        for (int x = 0; x < across.count; x++) {
            const et_box region = {(float)x * across.step, (float)y * down.step, across.length,
                                   down.length};
            const slot added = {{region, scale, largest}, period, .searched = -INFINITY};
            if (!ET_APPEND(&sweeper->slots, added))
                return ET_ERR_MEMORY;
        }
    return ET_OK;
}

static int lay_out(et_sweeper *sweeper)
{
    const float area = et_box_area(sweeper->bounds);
    const float finest =
        fminf(1, sqrtf((sweeper->thorough ? FINEST_AREA_THOROUGH : FINEST_AREA) / area));
    float coarsest = fminf(sqrtf(COARSE_AREA / area), finest);
    if (coarsest > 0.75f * finest) /* too near to be worth two layers */
        coarsest = finest;
    const int steps = (int)ceilf(logf(finest / coarsest) / logf(LAYER_RATIO));
    sweeper->slots.count = 0;
    int status = add_layer(sweeper, coarsest, 2 * fmaxf(sweeper->bounds.w, sweeper->bounds.h));
    for (int i = 1; i <= steps && !status; i++) {
        const float scale = coarsest * powf(finest / coarsest, (float)i / (float)steps);
        status = add_layer(sweeper, scale, LAYER_LARGEST / scale);
    }
    return status;
}

int et_sweeper_restart(et_sweeper *sweeper, et_box bounds, double clock)
{
    int status = ET_OK;
    if (bounds.w != sweeper->bounds.w || bounds.h != sweeper->bounds.h) {
        sweeper->bounds = bounds;
        status = lay_out(sweeper);
    }
    for (int i = 0; i < sweeper->slots.count; i++)
        sweeper->slots.items[i].cut_since = true;
    sweeper->restarted = clock;
    return status;
}

static bool has_changed(const slot *s, et_box bounds, const et_thumbnail *now)
{
    return et_thumbnail_change(&s->before, now, bounds, s->tile.region).greatest > CELL_CHANGE;
}

/* A tile is due from 1 on. */
static double urgency(const et_sweeper *sweeper, const slot *s, const et_thumbnail *now)
{
    const double periods = (sweeper->clock - s->searched) / s->period;
    if (s->cut_since)
        return s == sweeper->slots.items && periods > 0 ? INFINITY : periods / CUT_PERIODS;
    const bool still = periods >= 1 && !sweeper->thorough && !has_changed(s, sweeper->bounds, now);
    return still ? periods / STILL_PERIODS : periods;
}

const et_tile *et_sweeper_next(et_sweeper *sweeper, const et_thumbnail *now, double clock)
{
    if (clock != sweeper->clock)
        sweeper->handed = 0;
    sweeper->clock = clock;
    /* A shot may last one frame, as a photo does. Otherwise the work is spread out. */
    const bool all_at_once = !sweeper->live && clock == sweeper->restarted;
    if (!all_at_once && !sweeper->thorough &&
        sweeper->handed == (sweeper->live ? 1 : TILES_A_FRAME))
        return NULL;
    slot *due = NULL;
    double highest = 0.999;
    ET_EACH (s, &sweeper->slots) {
        const double u = urgency(sweeper, s, now);
        if (u > highest) {
            highest = u;
            due = s;
        }
    }
    if (!due)
        return NULL;
    due->searched = clock;
    due->cut_since = false;
    due->before = *now;
    sweeper->handed++;
    return &due->tile;
}
