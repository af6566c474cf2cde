/* Which figure of each file is the person. A wrong choice means wrong names for good, so evidence
 * of identity goes before the look of the picture, and doubt leaves the file out. In order:
 *
 *  1. The only figure of a file is the person, unless it is at the edge of the picture, or
 *     nothing like their other faces.
 *  2. If that leaves us knowing nothing, so is someone who alone recurs in most of the files.
 *  3. Failing that, so is the figure that stands out most clearly in any file.
 *  4. Any other figure must agree with what we know by then, or stand out and resemble it. */
#include "pipeline/enrol_figures.h"

#include <stdlib.h>

enum {
    REFERENCE_CROPS = 6,
    COMPARED_LINEUPS = 8,  /* in looking for someone who recurs */
    COMPARED_FIGURES = 12, /* of each of those */
};

/* How many times more prominent than all the others together a figure must be to stand out. */
static const double CLEAR_LEAD = 2.5;

/* The overlap of SFace subspaces below which two faces are almost never one person's. */
static const double UNLIKE = 0.07;

typedef struct choice {
    et_lineup *lineups;
    int count;
    et_context *context;
    bool neural; /* pixels often fail to recognise someone, so they cannot rule a face out */
} choice;

static bool resembles(const et_figure *figure, const et_subspace *who)
{
    return et_subspace_overlap(figure->subspace, who) >= UNLIKE;
}

static bool is_open(const et_lineup *lineup)
{
    return !lineup->subject && !lineup->misfit && lineup->figures.count;
}

/* Such a face is often a bystander's, found where the subject's was missed. */
static bool is_at_edge(const et_figure *figure)
{
    return fabsf(figure->place.x - 0.5F) > 0.3F;
}

/* Of the most prominent figure over the others. One at the edge never more than just stands out. */
static double lead(const et_lineup *lineup)
{
    double others = 0;
    for (int i = 1; i < lineup->figures.count; i++)
        others += lineup->figures.items[i].prominence;
    const et_figure *first = &lineup->figures.items[0];
    return fmin(first->prominence / fmax(others, 1e-9), is_at_edge(first) ? CLEAR_LEAD : INFINITY);
}

/* The lineup's figure that is the person in `who`; NULL if none is, or it is unclear which. */
static int find_match(et_lineup *lineup, int most, const et_subspace *who, et_context *context,
                      const et_figure **match)
{
    *match = NULL;
    for (int i = 0; i < ET_MIN(lineup->figures.count, most); i++) {
        et_figure *figure = &lineup->figures.items[i];
        const int err = et_figure_describe(figure, context);
        if (err)
            return err;
        if (!et_context_same_person(context, who, figure->subspace))
            continue;
        *match = *match ? NULL : figure;
        if (!*match || (i == 0 && lead(lineup) >= CLEAR_LEAD))
            break;
    }
    return ET_OK;
}

static int choose_recurring(const choice *c, bool *chosen)
{
    et_lineup *lineups[COMPARED_LINEUPS], *best_lineup = NULL;
    int count = 0;
    for (int i = 0; i < c->count && count < COMPARED_LINEUPS; i++)
        if (is_open(&c->lineups[i]))
            lineups[count++] = &c->lineups[i];
    const et_figure *best = NULL;
    int most = ET_MAX(count / 2, 1);
    bool rivalled = false;
    for (int i = 0; count > 1 && i < count; i++)
        for (int j = 0; j < ET_MIN(lineups[i]->figures.count, COMPARED_FIGURES); j++) {
            et_figure *figure = &lineups[i]->figures.items[j];
            int recurrences = 0, err = et_figure_describe(figure, c->context);
            for (int k = 0; !err && k < count; k++) {
                const et_figure *match;
                err =
                    find_match(lineups[k], COMPARED_FIGURES, figure->subspace, c->context, &match);
                recurrences += match != NULL;
            }
            if (err)
                return err;
            if (recurrences > most) {
                best = figure;
                best_lineup = lineups[i];
                most = recurrences;
                rivalled = false;
            } else if (best && recurrences == most) {
                rivalled |= !et_context_same_person(c->context, best->subspace, figure->subspace);
            }
        }
    *chosen = best && !rivalled;
    if (*chosen)
        best_lineup->subject = best;
    return ET_OK;
}

static void choose_clearest(const choice *c)
{
    et_lineup *best = NULL;
    for (int i = 0; i < c->count; i++)
        if (is_open(&c->lineups[i]) && lead(&c->lineups[i]) >= (best ? lead(best) : CLEAR_LEAD))
            best = &c->lineups[i];
    if (best)
        best->subject = &best->figures.items[0];
}

/* Thins the crops and describes those that are left. *who stays NULL if there are none. */
static int describe_crops(const choice *c, et_crops *crops, et_subspace **who)
{
    const int err = et_crops_thin(crops, REFERENCE_CROPS);
    return err || !crops->count ? err
                                : et_context_describe(c->context, crops->items, crops->count, who);
}

/* What the person is known to look like so far; NULL if nothing is. */
static int describe_person(const choice *c, const et_crops *known, et_subspace **who)
{
    et_crops crops = {0};
    int err = et_crops_append(&crops, known->items, known->count);
    for (int i = 0; !err && i < c->count; i++) {
        const et_figure *subject = c->lineups[i].subject;
        if (subject)
            err = et_crops_append(&crops, subject->crops.items, subject->crops.count);
    }
    if (!err)
        err = describe_crops(c, &crops, who);
    free(crops.items);
    return err;
}

static int choose_agreeing(const choice *c, const et_crops *known)
{
    et_subspace *who = NULL;
    int err = describe_person(c, known, &who);
    for (int i = 0; !err && who && i < c->count; i++) {
        et_lineup *lineup = &c->lineups[i];
        if (!is_open(lineup))
            continue;
        err = find_match(lineup, ET_MAX_FACES, who, c->context, &lineup->subject);
        const et_figure *first = &lineup->figures.items[0];
        if (!err && !lineup->subject && lead(lineup) >= CLEAR_LEAD &&
            (c->neural ? resembles(first, who) : !is_at_edge(first)))
            lineup->subject = first;
    }
    et_subspace_free(&who);
    return err;
}

static int count_open(const choice *c)
{
    int open = 0;
    for (int i = 0; i < c->count; i++)
        open += is_open(&c->lineups[i]);
    return open;
}

static bool resembles_another(const choice *c, const et_figure *figure, const et_subspace *known)
{
    if (known && resembles(figure, known))
        return true;
    for (int i = 0; i < c->count; i++) {
        const et_figure *other = c->lineups[i].subject;
        if (other && other != figure && resembles(figure, other->subspace))
            return true;
    }
    return false;
}

/* A photo may be misfiled, or its one face a friend's while the person looks away. Telling so takes
 * the gallery's word, or other files that agree among themselves. */
static int reject_misfits(const choice *c, const et_crops *known)
{
    et_crops crops = {0};
    et_subspace *who = NULL;
    int err = et_crops_append(&crops, known->items, known->count);
    if (!err)
        err = describe_crops(c, &crops, &who);
    free(crops.items);
    for (int i = 0; !err && i < c->count; i++)
        if (c->lineups[i].subject)
            err = et_figure_describe(&c->lineups[i].figures.items[0], c->context);
    bool established = who != NULL;
    for (et_lineup *lineup = c->lineups; !err && lineup < c->lineups + c->count; lineup++) {
        lineup->misfit = lineup->subject && !resembles_another(c, lineup->subject, who);
        established |= lineup->subject && !lineup->misfit;
    }
    for (et_lineup *lineup = c->lineups; lineup < c->lineups + c->count; lineup++) {
        lineup->misfit &= established;
        if (lineup->misfit)
            lineup->subject = NULL;
    }
    et_subspace_free(&who);
    return err;
}

int et_lineups_choose(et_lineup *lineups, int count, const et_crops *known, et_context *context)
{
    const choice c = {lineups, count, context, et_context_engine(context) == ET_ENGINE_NEURAL};
    int alone = 0, err = ET_OK;
    for (int i = 0; i < count; i++)
        if (lineups[i].figures.count == 1 && !is_at_edge(&lineups[i].figures.items[0])) {
            lineups[i].subject = &lineups[i].figures.items[0];
            alone++;
        }
    if (c.neural && alone >= (known->count ? 1 : 3))
        err = reject_misfits(&c, known);
    bool acquainted = known->count || alone;
    if (!acquainted)
        err = choose_recurring(&c, &acquainted);
    if (!err && !acquainted)
        choose_clearest(&c);
    for (int before = 0, open; !err && (open = count_open(&c)) && open != before; before = open)
        err = choose_agreeing(&c, known);
    return err;
}
