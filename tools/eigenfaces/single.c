#include "single.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Leaving one out takes time as the fourth power of the images. */
enum { MOST_LEFT_OUT = 600 };

/* What an image is in one round. */
enum { TRAINS = 1, ASKS = 2 };

typedef struct sample {
    int label;
    int rank; /* among its person's images */
    int role;
} sample;

/* The images of one group. */
typedef struct cohort {
    const single_test *test;
    const shares *shares;
    views views;
    sample *samples;
    int *answers; /* to each sample, at the last share */
} cohort;

typedef struct neighbour {
    double distance;
    int label;
} neighbour;

/* The commonest label; in a tie, that of the least mean distance. */
static int vote(const neighbour *nearest, int count)
{
    int winner = -1, most = 0;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        int votes = 0;
        double sum = 0;
        for (int j = 0; j < count; j++)
            if (nearest[j].label == nearest[i].label) {
                votes++;
                sum += nearest[j].distance;
            }
        if (votes > most || (votes == most && sum < least)) {
            winner = nearest[i].label;
            most = votes;
            least = sum;
        }
    }
    return winner;
}

/* Keeps the `wanted` nearest in order, in room for one more. Returns how many there are. */
static int keep_nearest(neighbour *nearest, int count, int wanted, neighbour candidate)
{
    int i = count;
    for (; i > 0 && nearest[i - 1].distance > candidate.distance; i--)
        nearest[i] = nearest[i - 1];
    nearest[i] = candidate;
    return MIN(count + 1, wanted);
}

static double squared_distance(const float *a, const float *b, int from, int to)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = from; i < to; i++)
        sum += (double)(a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

/* Each larger share only adds coordinates to the distances. */
static void ask(const cohort *c, int query, views projected, const int *orders, scores *out)
{
    const int wanted = c->test->neighbours;
    const float *own = projected.values + (size_t)query * projected.dimension;
    double *squares = allocate((size_t)projected.count, sizeof *squares);
    neighbour *nearest = allocate((size_t)wanted + 1, sizeof *nearest);
    for (int s = 0; s < c->shares->count; s++) {
        int found = 0;
        for (int i = 0; i < projected.count; i++) {
            if (!(c->samples[i].role & TRAINS) || (i == query && c->test->kind == IN_PCA))
                continue;
            squares[i] += squared_distance(own, projected.values + (size_t)i * projected.dimension,
                                           s ? orders[s - 1] : 0, orders[s]);
            found = keep_nearest(nearest, found, wanted,
                                 (neighbour){sqrt(squares[i]), c->samples[i].label});
        }
        c->answers[query] = vote(nearest, found);
        out->at[s].right += c->answers[query] == c->samples[query].label;
        out->at[s].asked++;
    }
    free(squares);
    free(nearest);
}

static et_subspace *train(const cohort *c)
{
    const int size = c->views.dimension;
    float *rows = allocate((size_t)c->views.count * size, sizeof *rows);
    float *sum = allocate((size_t)size, sizeof *sum);
    int count = 0;
    for (int i = 0; i < c->views.count; i++)
        if (c->samples[i].role & TRAINS) {
            const float *view = c->views.values + (size_t)i * size;
            cblas_scopy(size, view, 1, rows + (size_t)count++ * size, 1);
            cblas_saxpy(size, 1, view, 1, sum, 1);
        }
    for (int i = 0; i < count && c->test->pixels == CENTRE; i++)
        cblas_saxpy(size, -1 / (float)count, sum, 1, rows + (size_t)i * size, 1);
    et_subspace *model = fit_views(rows, count, size, c->shares->values[c->shares->count - 1]);
    free(rows);
    free(sum);
    return model;
}

static views project(const et_subspace *model, views all)
{
    views projected = {NULL, all.count, MAX(et_subspace_order(model), 1)};
    projected.values = allocate((size_t)all.count * projected.dimension, sizeof(float));
    et_subspace_project(model, all.values, all.count, projected.values);
    return projected;
}

/* The mean cancels in a difference, so what is projected need not be centred. */
static void run_round(const cohort *c, scores *out)
{
    et_subspace *model = train(c);
    const views projected = project(model, c->views);
    int orders[MAX_SHARES];
    for (int s = 0; s < c->shares->count; s++) {
        orders[s] = et_subspace_order_for(model, c->shares->values[s]);
        out->at[s].orders += orders[s];
        out->at[s].models++;
    }
    for (int i = 0; i < projected.count; i++)
        if (c->samples[i].role & ASKS)
            ask(c, i, projected, orders, out);
    free(projected.values);
    et_subspace_free(&model);
}

/* PCA and distances are the same in any orthonormal basis. One of the images' own span has a
 * value an image rather than a pixel, which pays when there are many rounds to come. */
static void shorten(views *all)
{
    et_subspace *span = fit_views(all->values, all->count, all->dimension, 1);
    const views shorter = project(span, *all);
    free(all->values);
    *all = shorter;
    et_subspace_free(&span);
}

static int role_in(const cohort *c, int round, int index)
{
    const int rank = c->samples[index].rank;
    switch (c->test->kind) {
    case FOLDS: return rank % c->test->folds == round ? ASKS : TRAINS;
    case LEAVE_ONE_OUT: return index == round ? ASKS : TRAINS;
    case SPLIT: return rank < c->test->train ? TRAINS : ASKS;
    default: return TRAINS | ASKS;
    }
}

static int rounds_of(const single_test *test, int images)
{
    return test->kind == FOLDS ? test->folds : test->kind == LEAVE_ONE_OUT ? images : 1;
}

static int images_of(const person *people, int count)
{
    return people[count - 1].first + people[count - 1].count - people->first;
}

/* The views of a group, in the order of the trial. Centring waits for the training set. */
static views gather(const trial *t, const single_test *test)
{
    const recipe how = {test->pixels == CENTRE ? RAW : test->pixels, 1, 1, false};
    return views_make(t->set, t->order + t->people->first, images_of(t->people, t->people_count),
                      how, (picture){0});
}

/* `all` is in the order of the files. Free the samples and the answers. */
static cohort arrange(const trial *t, const single_test *test, views all)
{
    const cohort c = {test, t->shares, all, allocate((size_t)all.count, sizeof(sample)),
                      allocate((size_t)all.count, sizeof(int))};
    for (int label = 0; label < t->people_count; label++)
        for (int rank = 0; rank < t->people[label].count; rank++)
            c.samples[t->order[t->people[label].first + rank] - t->people->first] =
                (sample){.label = label, .rank = rank};
    return c;
}

typedef struct job {
    const single_test *test;
    int trials;
    views *groups; /* which the trials share; each at the index of its first person */
} job;

static void prepare(const trial *t, const void *opaque, scores *out)
{
    (void)out;
    const job *j = opaque;
    views *own = &j->groups[t->people - t->set->people];
    *own = gather(t, j->test);
    if (rounds_of(j->test, own->count) > 2 || j->trials > 2)
        shorten(own);
}

static void run_trial(const trial *t, const void *opaque, scores *out)
{
    const job *j = opaque;
    const cohort c = arrange(t, j->test, j->groups[t->people - t->set->people]);
    for (int round = 0; round < rounds_of(j->test, c.views.count) && !stopped(t->cli); round++) {
        int roles = 0;
        for (int i = 0; i < c.views.count; i++)
            roles |= c.samples[i].role = role_in(&c, round, i);
        if (roles & ASKS)
            run_round(&c, out);
    }
    free(c.samples);
    free(c.answers);
}

static int check_size(const cli_state *cli, const faces *set, int group, int most)
{
    for (int i = 0; i + group <= set->people_count; i += group)
        if (images_of(set->people + i, group) > most)
            return fail(cli, ET_ERR_LIMIT, "this test takes %d images at a time, not %d", most,
                        images_of(set->people + i, group));
    return ET_OK;
}

int single_score(const cli_state *cli, const faces *set, const protocol *plan,
                 const single_test *test, scores *out)
{
    int err = faces_require(cli, set, test->kind == SPLIT ? test->train + 1 : 2);
    if (!err)
        err = check_size(cli, set, protocol_group(plan, set),
                         test->kind == LEAVE_ONE_OUT ? MOST_LEFT_OUT : MAX_VIEWS);
    const job j = {test, plan->trials, allocate((size_t)set->people_count, sizeof(views))};
    if (!err)
        err = trials_run(cli, set, &(protocol){.group = plan->group}, prepare, &j, out);
    if (!err)
        err = trials_run(cli, set, plan, run_trial, &j, out);
    for (int i = 0; i < set->people_count; i++)
        free(j.groups[i].values);
    free(j.groups);
    return err;
}

int single_name(const cli_state *cli, const faces *set, const single_test *test, double share,
                int *answers)
{
    const int err = check_size(cli, set, set->people_count, MAX_VIEWS);
    if (err)
        return err;
    int *order = faces_shuffle(set, 0, 0);
    const trial t = {cli, set, set->people, set->people_count, order, &(shares){{share}, 1}};
    const cohort c = arrange(&t, test, gather(&t, test));
    const person *queries = &set->people[set->people_count - 1];
    for (int i = 0; i < set->count; i++)
        c.samples[i].role = i < queries->first ? TRAINS : ASKS;
    run_round(&c, &(scores){0});
    memcpy(answers, c.answers + queries->first, queries->count * sizeof *answers);
    free(c.views.values);
    free(c.samples);
    free(c.answers);
    free(order);
    return ET_OK;
}
