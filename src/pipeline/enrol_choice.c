/* Which figure of each file is the person. A wrong choice means wrong names for good, so evidence
 * of identity goes before the look of the picture, and doubt leaves the file out. In order:
 *
 *  1. The only figure of a file is the person.
 *  2. If that leaves us knowing nothing, so is someone who alone recurs in most of the files.
 *  3. Failing that, so is the figure that stands out most clearly in any file.
 *  4. Any other figure must agree with what we know by then, or stand out beyond all doubt. */
#include "pipeline/enrol_figures.h"

#include <stdlib.h>

enum {
    REFERENCE_CROPS = 6,
    COMPARED_LINEUPS = 8,  /* in looking for someone who recurs */
    COMPARED_FIGURES = 12, /* of each of those */
};

/* How many times more prominent than all the others together a figure must be: when there is
 * nothing to compare it with, and when it fails to agree with the person's other faces. */
static const double CLEAR_LEAD = 2.5, OVERWHELMING_LEAD = 10;

typedef struct choice {
    et_lineup *lineups;
    int count;
    et_context *context;
} choice;

static bool is_open(const et_lineup *lineup)
{
    return !lineup->subject && lineup->figures.count;
}

static double lead(const et_lineup *lineup)
{
    double others = 0;
    for (int i = 1; i < lineup->figures.count; i++)
        others += lineup->figures.items[i].prominence;
    return lineup->figures.items[0].prominence / fmax(others, 1e-9);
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

/* In how many of the lineups the figure appears. */
static int count_recurrences(const choice *c, et_lineup **lineups, int count, et_figure *figure,
                             int *recurrences)
{
    *recurrences = 0;
    int err = et_figure_describe(figure, c->context);
    for (int i = 0; !err && i < count; i++) {
        const et_figure *match;
        err = find_match(lineups[i], COMPARED_FIGURES, figure->subspace, c->context, &match);
        *recurrences += match != NULL;
    }
    return err;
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
            int recurrences;
            const int err = count_recurrences(c, lineups, count, figure, &recurrences);
            if (err)
                return err;
            if (recurrences > most) {
                best = figure, best_lineup = lineups[i], most = recurrences, rivalled = false;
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
        err = et_crops_thin(&crops, REFERENCE_CROPS);
    if (!err && crops.count)
        err = et_context_describe(c->context, crops.items, crops.count, who);
    free(crops.items);
    return err;
}

static int choose_agreeing(const choice *c, const et_crops *known)
{
    /* Pixels seldom recognise someone in another photo, so their silence says little. */
    const bool neural = et_context_engine(c->context) == ET_ENGINE_NEURAL;
    et_subspace *who = NULL;
    int err = describe_person(c, known, &who);
    for (int i = 0; !err && who && i < c->count; i++) {
        et_lineup *lineup = &c->lineups[i];
        if (!is_open(lineup))
            continue;
        err = find_match(lineup, ET_MAX_FACES, who, c->context, &lineup->subject);
        if (!lineup->subject && lead(lineup) >= (neural ? OVERWHELMING_LEAD : CLEAR_LEAD))
            lineup->subject = &lineup->figures.items[0];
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

int et_lineups_choose(et_lineup *lineups, int count, const et_crops *known, et_context *context)
{
    const choice c = {lineups, count, context};
    bool acquainted = known->count > 0;
    for (int i = 0; i < count; i++) {
        if (lineups[i].figures.count == 1)
            lineups[i].subject = &lineups[i].figures.items[0];
        acquainted |= lineups[i].subject != NULL;
    }
    int err = acquainted ? ET_OK : choose_recurring(&c, &acquainted);
    if (!err && !acquainted)
        choose_clearest(&c);
    for (int before = 0, open; !err && (open = count_open(&c)) && open != before; before = open)
        err = choose_agreeing(&c, known);
    return err;
}
