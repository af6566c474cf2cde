#include "figures.h"

#include "views.h"

#include <eigentrack/save.h>

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_TILES = 24, COLUMNS = 8 };

int save_bytes(const cli_state *cli, const char *path, void *bytes, size_t size)
{
    const int err = et_save(path, bytes, size, cli->force, &cli->settings.log);
    free(bytes);
    return err;
}

int save_picture(const cli_state *cli, const char *path, picture p)
{
    const bool jpeg = !fnmatch("*.jp?(e)g", path, FNM_EXTMATCH | FNM_CASEFOLD);
    size_t size;
    uint8_t *bytes = picture_encode(p, jpeg ? ET_IMAGE_JPEG : ET_IMAGE_PNG, &size);
    return save_bytes(cli, path, bytes, size);
}

int check_distinct(const cli_state *cli, const char *output, const char *input)
{
    struct stat a, b;
    if (!stat(output, &a) && !stat(input, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino)
        return fail(cli, ET_ERR_ARGUMENT, "%s is the input, so it cannot be the output", output);
    return ET_OK;
}

static int make_folder(const cli_state *cli, const char *path)
{
    DIR *folder = mkdir(path, 0777) && errno != EEXIST ? NULL : opendir(path);
    if (!folder)
        return fail(cli, ET_ERR_IO, "%s: %s", path, strerror(errno));
    const struct dirent *entry = readdir(folder);
    while (entry && entry->d_name[0] == '.')
        entry = readdir(folder);
    const bool taken = entry && !cli->force;
    closedir(folder);
    return taken ? fail(cli, ET_ERR_EXISTS, "%s is not empty; --force writes into it", path)
                 : ET_OK;
}

figures figures_open(const cli_state *cli, const char *folder, const char *input)
{
    const int err = folder ? check_distinct(cli, folder, input) : ET_OK;
    return (figures){cli, folder, folder && !err ? make_folder(cli, folder) : err};
}

static bool wanted(const figures *f)
{
    return f->folder && !f->status;
}

static void put_sheet(figures *f, const char *file, const picture *tiles, int count, int columns)
{
    if (!wanted(f) || !count)
        return;
    char *path = format_text("%s/%s", f->folder, file);
    const picture sheet = picture_sheet(tiles, count, columns);
    f->status = save_picture(f->cli, path, sheet);
    free(sheet.values);
    free(path);
}

void figures_chart(figures *f, const char *file, const chart *figure)
{
    if (!wanted(f))
        return;
    char *path = format_text("%s/%s", f->folder, file);
    f->status = chart_save(figure, path, f->cli->force, &f->cli->settings.log);
    free(path);
}

static void put_sweep(figures *f, const char *file, chart figure, const sweep *s,
                      double (*value)(score))
{
    double y[COUNT(s->curves)][MAX_SHARES];
    chart_series series[COUNT(s->curves)];
    for (int i = 0; i < s->count; i++) {
        for (int j = 0; j < s->shares->count; j++)
            y[i][j] = value(s->curves[i].scores.at[j]);
        series[i] = (chart_series){s->curves[i].name, s->shares->values, y[i], s->shares->count};
    }
    figure.x.label = "θ, the share of the eigenvalues that is kept";
    figure.series = series;
    figure.series_count = s->count;
    figures_chart(f, file, &figure);
}

void figures_rates(figures *f, const char *file, const char *title, const sweep *s)
{
    put_sweep(f, file, (chart){.title = title, .y = {"Named correctly, %", 0, 100, false}}, s,
              score_percent);
}

void figures_orders(figures *f, const char *file, const char *title, const sweep *s)
{
    put_sweep(f, file, (chart){.title = title, .y.label = "Mean order L"}, s, score_order);
}

/* Each of the first views, stretched over all the greys. */
static void put_views(figures *f, const char *file, const float *values, int count, picture shape)
{
    picture tiles[MOST_TILES] = {0};
    count = MIN(count, MOST_TILES);
    for (int i = 0; i < count; i++, values += picture_size(shape)) {
        tiles[i] = picture_new(shape.width, shape.height, 1);
        memcpy(tiles[i].values, values, picture_size(shape) * sizeof *values);
        picture_stretch(tiles[i]);
    }
    put_sheet(f, file, tiles, count, COLUMNS);
    for (int i = 0; i < count; i++)
        free(tiles[i].values);
}

static et_subspace *fit_faces(const faces *set, const int *indices, int count, pixels kind,
                              picture mean)
{
    const views v = views_make(set, indices, count, (recipe){kind, 1, 1, false}, mean);
    et_subspace *model = fit_views(v.values, v.count, v.dimension, 1);
    free(v.values);
    return model;
}

static void cumulate(const et_subspace *model, double *orders, double *percents)
{
    const int order = et_subspace_order(model);
    double sum = 0;
    for (int i = 0; i < order; i++) {
        orders[i] = i + 1;
        percents[i] = sum += et_subspace_eigenvalues(model)[i];
    }
    for (int i = 0; i < order; i++)
        percents[i] *= 100 / sum;
}

void figures_everyone(figures *f, const faces *set, int count)
{
    if (!wanted(f))
        return;
    int *indices = faces_shuffle(set, 0, 0);
    const picture mean = views_mean(set, indices, count);
    put_sheet(f, "mean.png", &mean, 1, 1);
    double *points = allocate((size_t)2 * PAPER_PIXELS * count, sizeof *points), *x = points;
    chart_series series[PAPER_PIXELS];
    for (int kind = 0; kind < PAPER_PIXELS; kind++, x += 2 * count) {
        et_subspace *model = fit_faces(set, indices, count, kind, mean);
        const int order = et_subspace_order(model);
        if (kind == CENTRE)
            put_views(f, "eigenfaces.png", et_subspace_basis(model), order, mean);
        cumulate(model, x, x + count);
        series[kind] = (chart_series){pixels_names[kind], x, x + count, order};
        et_subspace_free(&model);
    }
    figures_chart(f, "eigenvalues.svg",
                  &(chart){.title = "Cumulative sum of the eigenvalues",
                           .x.label = "Order L",
                           .y = {"Share of the sum, %", 0, 100, false},
                           .series = series,
                           .series_count = PAPER_PIXELS});
    free(points);
    free(mean.values);
    free(indices);
}

void figures_person(figures *f, const faces *set, const person *who)
{
    if (!wanted(f))
        return;
    const picture shape = set->items->image;
    int *indices = faces_shuffle(set, 0, 0);
    et_subspace *model = fit_faces(set, indices + who->first, who->count, NORMALISE, shape);
    put_views(f, "person.png", et_subspace_basis(model), et_subspace_order(model), shape);
    et_subspace_free(&model);

    const recipe how = {RAW, MIN(2, shape.height), MIN(2, shape.width), false};
    const views v = views_make(set, indices + who->first, MIN(who->count, 4), how, shape);
    put_views(f, "shifts.png", v.values, v.count,
              (picture){shape.width - how.q + 1, shape.height - how.p + 1, 1, NULL});
    free(v.values);
    free(indices);
}

void figures_restoration(figures *f, const char *file, const faces *set)
{
    picture tiles[4 * COMPARED] = {0};
    const int rows = MIN(set->people_count, COUNT(tiles) / COMPARED);
    for (int i = 0; i < rows; i++)
        filter_compare(set->items[set->people[i].first].image, (filter_settings){0},
                       tiles + i * COMPARED);
    put_sheet(f, file, tiles, rows * COMPARED, COMPARED);
    for (int i = 0; i < rows * COMPARED; i++)
        free(tiles[i].values);
}
