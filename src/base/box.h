/* The geometry of boxes. */
#ifndef ET_BASE_BOX_H
#define ET_BASE_BOX_H

#include <eigentrack/common.h>

#include <math.h>

typedef struct et_point {
    float x, y;
} et_point;

static inline et_point et_box_centre(et_box box)
{
    return (et_point){box.x + box.w / 2, box.y + box.h / 2};
}

static inline et_box et_box_around(et_point centre, float w, float h)
{
    return (et_box){centre.x - w / 2, centre.y - h / 2, w, h};
}

static inline float et_box_area(et_box box)
{
    return box.w * box.h;
}

/* The side of a square of the same area. */
static inline float et_box_size(et_box box)
{
    return sqrtf(et_box_area(box));
}

static inline et_box et_box_scaled(et_box box, float factor)
{
    return et_box_around(et_box_centre(box), box.w * factor, box.h * factor);
}

static inline bool et_box_holds(et_box box, et_point p)
{
    return p.x >= box.x && p.x < box.x + box.w && p.y >= box.y && p.y < box.y + box.h;
}

/* Of no area where the two do not meet. */
static inline et_box et_box_intersection(et_box a, et_box b)
{
    const float x = fmaxf(a.x, b.x), y = fmaxf(a.y, b.y);
    return (et_box){x, y, fmaxf(0, fminf(a.x + a.w, b.x + b.w) - x),
                    fmaxf(0, fminf(a.y + a.h, b.y + b.h) - y)};
}

/* The smallest box that holds both. */
static inline et_box et_box_hull(et_box a, et_box b)
{
    const float x = fminf(a.x, b.x), y = fminf(a.y, b.y);
    return (et_box){x, y, fmaxf(a.x + a.w, b.x + b.w) - x, fmaxf(a.y + a.h, b.y + b.h) - y};
}

/* Intersection over union. */
static inline float et_box_iou(et_box a, et_box b)
{
    const float shared = et_box_area(et_box_intersection(a, b));
    return shared > 0 ? shared / (et_box_area(a) + et_box_area(b) - shared) : 0;
}

/* The share of the smaller box that lies in the other. */
static inline float et_box_cover(et_box a, et_box b)
{
    const float shared = et_box_area(et_box_intersection(a, b));
    return shared > 0 ? shared / fminf(et_box_area(a), et_box_area(b)) : 0;
}

/* `a` at t = 0 and `b` at t = 1. */
static inline et_box et_box_between(et_box a, et_box b, float t)
{
    return (et_box){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.w + t * (b.w - a.w),
                    a.h + t * (b.h - a.h)};
}

#endif
