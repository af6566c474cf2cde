#include "chart.h"

#include <eigentrack/save.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 720, HEIGHT = 440, LEFT = 72, RIGHT = 688, TOP = 84, BOTTOM = 380 };
enum { TICKS = 6, MOST_MARKERS = 24, LETTER_WIDTH = 7 };

/* Maps values to pixels. On a logarithmic axis `low`, `high` and `step` are exponents. */
typedef struct scale {
    double low, high, step;
    double from, to;
    bool logarithmic;
} scale;

/* Okabe and Ito's, which colour-blind readers can tell apart. */
static const char *colour(int series)
{
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73",
                                          "#cc79a7", "#e69f00", "#56b4e9"};
    return colours[(size_t)series % (sizeof colours / sizeof *colours)];
}

static void write_text(FILE *file, double x, double y, const char *attributes, const char *text)
{
    if (!text)
        return;
    fprintf(file, "<text x='%.1f' y='%.1f' %s>", x, y, attributes);
    for (; *text; text++)
        if (strchr("<>&", *text))
            fprintf(file, "&#%d;", *text);
        else /* XML has no way to write control characters. */
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
    fputs("</text>\n", file);
}

static void write_number(FILE *file, double x, double y, const char *attributes, double number)
{
    fprintf(file, "<text x='%.1f' y='%.1f' %s>%.5g</text>\n", x, y, attributes, number);
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double rough)
{
    const double unit = pow(10, floor(log10(rough))), ratio = rough / unit;
    return unit * (ratio < 1.5 ? 1 : ratio < 3 ? 2 : ratio < 7 ? 5 : 10);
}

static void include_value(scale *s, double value)
{
    value = s->logarithmic ? log10(value) : value;
    if (isfinite(value)) {
        s->low = fmin(s->low, value);
        s->high = fmax(s->high, value);
    }
}

static scale fit_scale(const chart *figure, const chart_axis *axis, double from, double to)
{
    scale s = {INFINITY, -INFINITY, 1, from, to, axis->logarithmic};
    const bool fixed = axis->low < axis->high;
    if (fixed) {
        include_value(&s, axis->low);
        include_value(&s, axis->high);
    } else if (figure->categories) {
        include_value(&s, 0);
    }
    for (int i = 0; i < figure->series_count && !fixed; i++) {
        const chart_series *series = &figure->series[i];
        for (int j = 0; j < series->count; j++)
            include_value(&s, axis == &figure->x ? series->x[j] : series->y[j]);
    }
    if (s.low > s.high)
        s.low = s.high = 0;
    if (s.high - s.low <= 1e-9 * fabs(s.high))
        s.high += fmax(1, fabs(s.high) / 10);
    if (!s.logarithmic)
        s.step = round_step((s.high - s.low) / TICKS);
    if (!fixed) {
        s.low = floor(s.low / s.step + 1e-9) * s.step;
        s.high = ceil(s.high / s.step - 1e-9) * s.step;
    }
    return s;
}

/* Values beyond the axis stay on its ends. */
static double place(const scale *s, double value)
{
    const double share = ((s->logarithmic ? log10(value) : value) - s->low) / (s->high - s->low);
    return isfinite(share) ? s->from + fmin(fmax(share, 0), 1) * (s->to - s->from) : NAN;
}

static void write_ticks(FILE *file, const scale *s, bool vertical)
{
    const long last = lround(floor(s->high / s->step + 1e-9));
    for (long tick = lround(ceil(s->low / s->step - 1e-9)); tick <= last; tick++) {
        const double value = s->logarithmic ? pow(10, (double)tick) : (double)tick * s->step;
        const double at = place(s, value);
        if (vertical) {
            fprintf(file, "<path d='M%d %.1fH%d' stroke='#e4e7eb'/>\n", LEFT, at, RIGHT);
            write_number(file, LEFT - 10, at + 4, "text-anchor='end'", value);
        } else {
            fprintf(file, "<path d='M%.1f %dv5' stroke='#7b8794'/>\n", at, BOTTOM);
            write_number(file, at, BOTTOM + 21, "text-anchor='middle'", value);
        }
    }
}

static void write_line(FILE *file, const chart_series *series, const char *paint, const scale *x,
                       const scale *y)
{
    fprintf(file, "<g stroke='%s' stroke-width='2' stroke-linejoin='round'>\n", paint);
    fputs("<polyline fill='none' points='", file);
    for (int i = 0; i < series->count; i++) {
        const double left = place(x, series->x[i]), top = place(y, series->y[i]);
        if (isfinite(left + top))
            fprintf(file, "%.1f,%.1f ", left, top);
    }
    fputs("'/>\n", file);
    for (int i = 0; i < series->count && series->count <= MOST_MARKERS; i++) {
        const double left = place(x, series->x[i]), top = place(y, series->y[i]);
        if (isfinite(left + top))
            fprintf(file, "<circle cx='%.1f' cy='%.1f' r='3' fill='#fff'/>\n", left, top);
    }
    fputs("</g>\n", file);
}

static void write_bars(FILE *file, const chart *figure, const scale *y)
{
    const double slot = (double)(RIGHT - LEFT) / figure->category_count;
    const double width = fmin(0.8 * slot / figure->series_count, 72);
    const double base = y->logarithmic ? BOTTOM : place(y, 0);
    for (int i = 0; i < figure->category_count; i++) {
        const double centre = LEFT + (i + 0.5) * slot;
        write_text(file, centre, BOTTOM + 21, "text-anchor='middle'", figure->categories[i]);
        for (int j = 0; j < figure->series_count; j++) {
            const double value = i < figure->series[j].count ? figure->series[j].y[i] : NAN;
            const double left = centre + (j - figure->series_count / 2.0) * width;
            const double top = place(y, value);
            if (isnan(top))
                continue;
            fprintf(file, "<path d='M%.1f %.1fV%.1fh%.1fV%.1fz' fill='%s'/>\n", left + width * 0.03,
                    base, top, width * 0.94, base, colour(j));
            if (width >= 4 * LETTER_WIDTH)
                write_number(file, left + width / 2, top - 6, "text-anchor='middle' font-size='11'",
                             fabs(value) < 1 ? value : round(value * 10) / 10);
        }
    }
}

static void write_legend(FILE *file, const chart *figure)
{
    double left = LEFT;
    for (int i = 0; i < figure->series_count; i++) {
        const char *name = figure->series[i].name;
        if (!name)
            continue;
        fprintf(file, "<rect x='%.1f' y='49' width='12' height='12' rx='3' fill='%s'/>\n", left,
                colour(i));
        write_text(file, left + 18, 60, "", name);
        left += 36 + LETTER_WIDTH * (double)strlen(name);
    }
}

void chart_write(const chart *figure, FILE *file)
{
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'"
            " font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#3e4c59'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    write_text(file, LEFT, 32, "font-size='17' font-weight='bold' fill='#1f2933'", figure->title);
    write_legend(file, figure);
    write_text(file, (LEFT + RIGHT) / 2.0, HEIGHT - 14, "text-anchor='middle'", figure->x.label);
    write_text(file, (TOP + BOTTOM) / -2.0, 22, "text-anchor='middle' transform='rotate(-90)'",
               figure->y.label);

    const scale y = fit_scale(figure, &figure->y, BOTTOM, TOP);
    write_ticks(file, &y, true);
    fprintf(file, "<path d='M%d %dH%d' stroke='#7b8794'/>\n", LEFT, BOTTOM, RIGHT);
    if (figure->categories) {
        write_bars(file, figure, &y);
    } else {
        const scale x = fit_scale(figure, &figure->x, LEFT, RIGHT);
        write_ticks(file, &x, false);
        for (int i = 0; i < figure->series_count; i++)
            write_line(file, &figure->series[i], colour(i), &x, &y);
    }
    fputs("</svg>\n", file);
}

int chart_save(const chart *figure, const char *path, bool overwrite, const et_log *log)
{
    char *text = NULL;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        return ET_ERR_MEMORY;
    chart_write(figure, memory);
    const bool failed = ferror(memory);
    const int err =
        fclose(memory) || failed ? ET_ERR_MEMORY : et_save(path, text, size, overwrite, log);
    free(text);
    return err;
}
