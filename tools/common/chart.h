/* Line and bar charts, as SVG. */
#ifndef TOOLS_COMMON_CHART_H
#define TOOLS_COMMON_CHART_H

#include <eigentrack/common.h>

#include <stdio.h>

/* Points that are not finite, or not positive on a logarithmic axis, are left out. */
typedef struct chart_series {
    const char *name; /* for the legend; NULL leaves it out */
    const double *x;  /* bars have none */
    const double *y;
    int count;
} chart_series;

typedef struct chart_axis {
    const char *label;
    double low, high; /* equal, as when zeroed, to fit the data */
    bool logarithmic;
} chart_axis;

/* Texts are UTF-8, and may be NULL. */
typedef struct chart {
    const char *title;
    chart_axis x, y;
    const chart_series *series;
    int series_count;
    const char *const *categories; /* with these the chart has bars, one a series in each */
    int category_count;
} chart;

/* The caller checks the file for errors. */
void chart_write(const chart *figure, FILE *file);

/* As et_save does. */
int chart_save(const chart *figure, const char *path, bool overwrite, const et_log *log);

#endif
