/* Views stay in the slot where they were put: a subspace does not depend on their order. */
#include "subspace/pca.h"

#include <stdlib.h>
#include <string.h>

struct et_window {
    int dimension, capacity, count;
    float *views;
    int next;      /* the slot that the next view takes */
    double gram[]; /* capacity by capacity; the views follow it */
};

int et_window_open(et_window **window, int dimension, int capacity)
{
    *window = NULL;
    if (dimension < 1 || capacity < 1)
        return ET_ERR_ARGUMENT;
    const size_t slots = (size_t)capacity;
    const size_t per_slot = slots * sizeof(double) + (size_t)dimension * sizeof(float);
    et_window *made =
        per_slot < SIZE_MAX / 2 / slots ? malloc(sizeof *made + slots * per_slot) : NULL;
    if (!made)
        return ET_ERR_MEMORY;
    *made = (et_window){dimension, capacity, .views = (float *)(made->gram + slots * slots)};
    *window = made;
    return ET_OK;
}

void et_window_close(et_window **window)
{
    free(*window);
    *window = NULL;
}

static double dot(const float *a, const float *b, size_t size)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < size; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

void et_window_push(et_window *window, const float *view)
{
    const size_t slot = (size_t)window->next, stride = (size_t)window->capacity;
    const size_t size = (size_t)window->dimension;
    window->next = (window->next + 1) % window->capacity;
    window->count += window->count < window->capacity;
    memcpy(window->views + slot * size, view, size * sizeof *view);
    for (size_t i = 0; i < (size_t)window->count; i++)
        window->gram[slot * stride + i] = window->gram[i * stride + slot] =
            dot(window->views + i * size, view, size);
}

int et_window_count(const et_window *window)
{
    return window->count;
}

int et_window_subspace(const et_window *window, const et_pca_settings *settings,
                       et_subspace **subspace)
{
    const et_views views = {window->views, window->count, window->dimension};
    return et_pca_dual(subspace, views, window->gram, window->capacity, settings);
}
