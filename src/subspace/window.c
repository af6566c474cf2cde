/* Views stay in the slot where they were put: a subspace does not depend on their order. */
#include "subspace/pca.h"

#include <cblas.h>
#include <stdlib.h>

struct et_window {
    et_views views;
    int capacity;
    int next;      /* the slot that the next view takes */
    double gram[]; /* capacity by capacity; the views follow it */
};

int et_window_open(et_window **window, int dimension, int capacity)
{
    *window = NULL;
    if (dimension < 1 || capacity < 1)
        return ET_ERR_ARGUMENT;
    const size_t slots = (size_t)capacity, values = slots * (slots + (size_t)dimension);
    et_window *made =
        values < SIZE_MAX / 16 ? malloc(sizeof *made + values * sizeof(double)) : NULL;
    if (!made)
        return ET_ERR_MEMORY;
    made->views = (et_views){made->gram + slots * slots, 0, dimension};
    made->capacity = capacity;
    made->next = 0;
    *window = made;
    return ET_OK;
}

void et_window_close(et_window **window)
{
    free(*window);
    *window = NULL;
}

void et_window_push(et_window *window, const float *view)
{
    et_views *views = &window->views;
    const size_t slot = (size_t)window->next, stride = (size_t)window->capacity;
    window->next = (window->next + 1) % window->capacity;
    views->count += views->count < window->capacity;

    double *stored = views->values + slot * views->dimension;
    for (int i = 0; i < views->dimension; i++)
        stored[i] = view[i];
    for (size_t i = 0; i < (size_t)views->count; i++)
        window->gram[slot * stride + i] = window->gram[i * stride + slot] =
            cblas_ddot(views->dimension, views->values + i * views->dimension, 1, stored, 1);
}

int et_window_count(const et_window *window)
{
    return window->views.count;
}

int et_window_subspace(const et_window *window, const et_pca_settings *settings,
                       et_subspace **subspace)
{
    return et_pca_dual(subspace, window->views, window->gram, window->capacity, settings);
}
