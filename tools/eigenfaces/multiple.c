#include "multiple.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Unknown people who are measured at once. */
enum { BATCH = 10 };

/* Some of a person's images. */
typedef struct part {
    const int *indices;
    int count;
} part;

/* A model of one part of each person. */
typedef struct models {
    et_subspace **items;
    int count;
} models;

static part part_of(const multiple_test *test, const int *indices, int count)
{
    return (part){indices, test->single ? 1 : count};
}

static picture mean_of(const faces *set, const part *parts, int count)
{
    int *indices = allocate((size_t)set->count, sizeof *indices), total = 0;
    for (int i = 0; i < count; total += parts[i++].count)
        memcpy(indices + total, parts[i].indices, parts[i].count * sizeof *indices);
    const picture mean = views_mean(set, indices, total);
    free(indices);
    return mean;
}

static et_subspace *describe(const faces *set, const multiple_test *test, part images)
{
    et_crop *crops = allocate((size_t)images.count, sizeof *crops);
    for (int i = 0; i < images.count; i++)
        crops[i] = views_crop(set->items[images.indices[i]].image, test->tight);
    et_subspace *model;
    must(et_context_describe(test->context, crops, images.count, &model));
    free(crops);
    return model;
}

static models models_fit(const trial *t, const multiple_test *test, const part *parts, int count,
                         picture mean)
{
    const et_pca_settings settings = {.share = t->shares->values[t->shares->count - 1],
                                      .gamma = test->gamma};
    const models made = {allocate((size_t)count, sizeof(et_subspace *)), count};
    for (int i = 0; i < count; i++) {
        if (test->context) {
            made.items[i] = describe(t->set, test, parts[i]);
            continue;
        }
        const views v = views_make(t->set, parts[i].indices, parts[i].count, test->recipe, mean);
        must(et_subspace_fit(&made.items[i], v.values, v.count, v.dimension, &settings));
        free(v.values);
    }
    return made;
}

static void models_free(models m)
{
    for (int i = 0; i < m.count; i++)
        et_subspace_free(&m.items[i]);
    free(m.items);
}

/* |Ua Ua' - Ub Ub'| = sqrt(La + Lb - 2 |Ua' Ub|^2) at each share, from Ua' Ub, whose rows are
 * `stride` apart. A smaller share takes a corner of that matrix. Scaled, the two projectors have
 * unit norm, which is the tracker's distance at gamma 0. */
static void sweep_pair(const et_subspace *a, const et_subspace *b, const float *products,
                       size_t stride, const shares *over, bool scaled, double *distances)
{
    int rows = 0, columns = 0;
    double squares = 0;
    for (int s = 0; s < over->count; s++) {
        const int la = et_subspace_order_for(a, over->values[s]);
        const int lb = et_subspace_order_for(b, over->values[s]);
        for (int i = 0; i < la; i++) {
            const float *row = products + i * stride;
#pragma omp simd reduction(+ : squares)
            for (int j = i < rows ? columns : 0; j < lb; j++)
                squares += (double)row[j] * row[j];
        }
        rows = la;
        columns = lb;
        const double squared =
            scaled ? 2 - 2 * squares / sqrt(MAX(la * lb, 1)) : la + lb - 2 * squares;
        distances[s] = sqrt(fmax(squared, 0));
    }
}

/* All the components, one after another: one large product is quicker than many small ones. */
static views stack(models m)
{
    views all = {.dimension = et_subspace_dimension(m.items[0])};
    for (int i = 0; i < m.count; i++)
        all.count += et_subspace_order(m.items[i]);
    float *next = all.values = allocate((size_t)all.count * all.dimension, sizeof *next);
    for (int i = 0; i < m.count; i++)
        next = mempcpy(next, et_subspace_basis(m.items[i]),
                       sizeof *next * et_subspace_order(m.items[i]) * all.dimension);
    return all;
}

/* From each of `some` to each of `others`, at each share. */
static void measure(const multiple_test *test, models some, models others, views stacked,
                    const shares *over, double *distances)
{
    if (test->context || test->gamma > 0) {
        for (int i = 0; i < some.count; i++)
            for (int j = 0; j < others.count; j++)
                *distances++ = et_subspace_distance(some.items[i], others.items[j]);
        return;
    }
    const views own = stack(some);
    const size_t stride = (size_t)MAX(stacked.count, 1);
    float *products = allocate(stride * own.count, sizeof *products), *row = products;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, own.count, stacked.count, own.dimension, 1,
                own.values, own.dimension, stacked.values, own.dimension, 1, products, (int)stride);
    for (int i = 0; i < some.count; row += stride * et_subspace_order(some.items[i++])) {
        const float *corner = row;
        for (int j = 0; j < others.count; corner += et_subspace_order(others.items[j++])) {
            sweep_pair(some.items[i], others.items[j], corner, stride, over, test->weighted,
                       distances);
            distances += over->count;
        }
    }
    free(products);
    free(own.values);
}

typedef struct match {
    double distance;
    int person;
} match;

static void consider(match *best, int person_index, double distance)
{
    if (!person_index || distance < best->distance)
        *best = (match){distance, person_index};
}

static void tally(const match *best, models known, const shares *over, scores *out)
{
    for (int i = 0; i < known.count; i++)
        for (int s = 0; s < over->count; s++) {
            out->at[s].right += best++->person == i;
            out->at[s].asked++;
            out->at[s].orders += et_subspace_order_for(known.items[i], over->values[s]);
            out->at[s].models++;
        }
}

/* Names the unknown halves from the known. The same distances can name those from these. */
static void contest(const trial *t, const multiple_test *test, const part *known_parts,
                    const part *unknown_parts, bool reverse_too, scores *out)
{
    const int people = t->people_count, count = t->shares->count;
    const picture mean = mean_of(t->set, known_parts, people);
    const models known = models_fit(t, test, known_parts, people, mean);
    const models unknown = models_fit(t, test, unknown_parts, people, mean);
    const views stacked = stack(known);
    double *distances = allocate((size_t)BATCH * people * count, sizeof *distances);
    match *forward = allocate(2 * (size_t)people * count, sizeof *forward);
    match *reverse = forward + people * count;
    for (int u = 0; u < people && !stopped(t->cli); u++) {
        if (u % BATCH == 0)
            measure(test, (models){unknown.items + u, MIN(BATCH, people - u)}, known, stacked,
                    t->shares, distances);
        const double *next = distances + (size_t)(u % BATCH) * people * count;
        for (int k = 0; k < people; k++)
            for (int s = 0; s < count; s++, next++) {
                consider(&forward[u * count + s], k, *next);
                consider(&reverse[k * count + s], u, *next);
            }
    }
    tally(forward, known, t->shares, out);
    if (reverse_too)
        tally(reverse, unknown, t->shares, out);
    free(forward);
    free(distances);
    free(stacked.values);
    models_free(unknown);
    models_free(known);
    free(mean.values);
}

static void run_trial(const trial *t, const void *opaque, scores *out)
{
    const multiple_test *test = opaque;
    part *first = allocate(2 * (size_t)t->people_count, sizeof *first);
    part *second = first + t->people_count;
    for (int i = 0; i < t->people_count; i++) {
        const int *own = t->order + t->people[i].first, half = t->people[i].count / 2;
        first[i] = part_of(test, own, half);
        second[i] = part_of(test, own + half, half);
    }
    /* The mean is that of the known halves, so with it the reverse needs models of its own. */
    const bool centred = !test->context && test->recipe.pixels == CENTRE;
    contest(t, test, first, second, !centred, out);
    if (centred)
        contest(t, test, second, first, false, out);
    free(first);
}

/* `group` people have models at once, each of 1 / `parts` of their images. */
static int check_size(const cli_state *cli, const faces *set, const multiple_test *test, int group,
                      int parts)
{
    const recipe how = test->recipe;
    const picture image = set->items->image;
    if (how.p > image.height || how.q > image.width)
        return fail(cli, ET_ERR_ARGUMENT, "%s is too small for %dx%d shifts", set->items->path,
                    how.p, how.q);
    double values = 0;
    for (int i = 0; i < set->people_count && !test->context; i++) {
        const person *p = &set->people[i];
        const int count = (test->single ? 1 : p->count / parts) * how.p * how.q * (1 + how.mirror);
        values = (i % group ? values : 0) + (double)count * (double)picture_size(image);
        if (count > MAX_VIEWS || values > MAX_VALUES)
            return fail(cli, ET_ERR_LIMIT,
                        "%s: with these shifts, a person would have over %d views, or a group over "
                        "%d pixels",
                        set->items[p->first].path, MAX_VIEWS, MAX_VALUES);
    }
    return ET_OK;
}

int multiple_score(const cli_state *cli, const faces *set, const protocol *plan,
                   const multiple_test *test, scores *out)
{
    int err = faces_require(cli, set, 2);
    if (!err)
        err = check_size(cli, set, test, protocol_group(plan, set), 2);
    return err ? err : trials_run(cli, set, plan, run_trial, test, out);
}

int multiple_distances(const cli_state *cli, const faces *set, const multiple_test *test,
                       double share, double *distances)
{
    const int people = set->people_count, err = check_size(cli, set, test, people, 1);
    if (err)
        return err;
    int *order = faces_shuffle(set, 0, 0);
    const trial t = {cli, set, set->people, people, order, &(shares){{share}, 1}};
    part *parts = allocate((size_t)people, sizeof *parts);
    for (int i = 0; i < people; i++)
        parts[i] = part_of(test, order + set->people[i].first, set->people[i].count);
    const picture mean = mean_of(set, parts, people - 1);
    const models all = models_fit(&t, test, parts, people, mean), known = {all.items, people - 1};
    const views stacked = stack(known);
    measure(test, (models){all.items + known.count, 1}, known, stacked, t.shares, distances);
    free(stacked.values);
    models_free(all);
    free(mean.values);
    free(parts);
    free(order);
    return ET_OK;
}
