/* eigentrack eval */
#include "cli.h"

#include "common/chart.h"

#include <eigentrack/evaluate.h>

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const double usual_rates[] = {1e-5, 1e-4, 2e-4, 5e-4, 0.001, 0.002, 0.005,
                                     0.01, 0.02, 0.05, 0.1,  0.2,   0.5};
enum { MOST_RATES = sizeof usual_rates / sizeof *usual_rates + 1 };

typedef struct tally {
    cli_state *cli;
    et_score scores[MOST_RATES]; /* by rising rate */
    int count;
    const et_score *chosen; /* the one at --false-names */
} tally;

static void lay_out_rates(tally *t, double chosen)
{
    for (int i = 0; i < MOST_RATES - 1; i++) {
        if (!t->chosen && chosen <= usual_rates[i]) {
            t->chosen = &t->scores[t->count];
            t->scores[t->count++].false_names = chosen;
        }
        if (fabs(usual_rates[i] / chosen - 1) > 1e-9)
            t->scores[t->count++].false_names = usual_rates[i];
    }
}

static int count_trial(void *opaque, const et_trial *trial)
{
    tally *t = opaque;
    for (et_score *score = t->scores; score < t->scores + t->count; score++)
        if (et_score_add(score, trial) && score == t->chosen)
            console_say(t->cli, ET_LOG_INFO, "%s: %s%s is taken for %s", trial->file,
                        trial->enrolled ? "" : "the stranger ", trial->person, trial->nearest);
    if (!trial->nearest)
        console_say(t->cli, ET_LOG_DEBUG, "%s: no face found", trial->file);
    return ET_OK;
}

static void show_progress(void *opaque, double share, const char *file)
{
    const tally *t = opaque;
    console_progress(t->cli, share, file);
}

typedef struct ratio {
    int part, whole;
} ratio;

enum { NAMED, WRONG, STRANGERS_NAMED, RATIOS };

static ratio ratio_of(const et_score *s, int which)
{
    return (ratio[]){{s->named, s->known},
                     {s->misnamed + s->strangers_named, s->known + s->strangers},
                     {s->strangers_named, s->strangers}}[which];
}

static double share(ratio r)
{
    return r.whole ? (double)r.part / r.whole : NAN;
}

static void print_table(const tally *t)
{
    const et_score *chosen = t->chosen;
    printf("Files of enrolled people: %d\nFiles of strangers, with a face: %d\n"
           "Files without a face: %d\n\n%15s%19s%19s%19s\n",
           chosen->known, chosen->strangers, chosen->faceless, "--false-names", "named", "wrong",
           "strangers named");
    for (const et_score *s = t->scores; s < t->scores + t->count; s++) {
        printf("%c %12g%%", s == chosen ? '>' : ' ', 100 * s->false_names);
        for (int which = 0; which < RATIOS; which++) {
            const ratio r = ratio_of(s, which);
            if (r.whole)
                printf("%10d %7.2f%%", r.part, 100 * share(r));
            else
                printf("%19s", "-");
        }
        putchar('\n');
    }
}

static json_t *score_json(const et_score *s)
{
    /* json_real gives NULL for NaN, which "o?" writes as null. */
    return json_pack("{sf so? so? so? s{si si si si si si}}", "false_names", s->false_names,
                     "named", json_real(share(ratio_of(s, NAMED))), "wrong",
                     json_real(share(ratio_of(s, WRONG))), "strangers_named",
                     json_real(share(ratio_of(s, STRANGERS_NAMED))), "files", "known", s->known,
                     "named", s->named, "misnamed", s->misnamed, "strangers", s->strangers,
                     "strangers_named", s->strangers_named, "faceless", s->faceless);
}

static int print_json(const tally *t)
{
    json_t *report = score_json(t->chosen), *curve = json_array();
    int failed = 0;
    for (int i = 0; i < t->count; i++)
        failed |= json_array_append_new(curve, score_json(&t->scores[i]));
    failed |= json_object_set_new(report, "curve", curve);
    if (!failed) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(report);
    return failed ? ET_ERR_MEMORY : ET_OK;
}

static int save_plot(const tally *t, const char *path)
{
    double wrong[MOST_RATES], named[MOST_RATES];
    for (int i = 0; i < t->count; i++) {
        wrong[i] = 100 * share(ratio_of(&t->scores[i], WRONG));
        named[i] = 100 * share(ratio_of(&t->scores[i], NAMED));
    }
    char setting[48];
    (void)snprintf(setting, sizeof setting, "--false-names %g%%", 100 * t->chosen->false_names);
    const ptrdiff_t at = t->chosen - t->scores;
    const chart_series series[] = {{"every setting", wrong, named, t->count},
                                   {setting, wrong + at, named + at, 1}};
    const chart plot = {.title = "Named against wrong",
                        .x = {.label = "wrong names, % of all files"},
                        .y = {.label = "named, % of enrolled people's files"},
                        .series = series,
                        .series_count = 2};
    return chart_save(&plot, path, t->cli->force, &t->cli->settings.log);
}

static int evaluate(cli_state *cli, bool as_json, const char *plot)
{
    tally t = {.cli = cli};
    lay_out_rates(&t, cli->settings.false_names);
    const et_evaluation evaluation = {.folders = (const char *const *)cli->arguments.items,
                                      .folder_count = cli->arguments.count,
                                      .on_trial = count_trial,
                                      .on_progress = show_progress,
                                      .opaque = &t,
                                      .stop = cli->stop};
    const int fault = et_evaluate(&cli->settings, &evaluation);
    const bool judged = t.chosen->known || t.chosen->strangers || t.chosen->faceless;
    if (!judged && !fault)
        console_say(cli, ET_LOG_ERROR, "no file is left to judge");
    if (!judged || fault == ET_ERR_STOPPED || fault == ET_ERR_MEMORY)
        return fault ? fault : ET_ERR_NOT_FOUND;
    console_clear();
    int err = ET_OK;
    if (as_json)
        err = print_json(&t);
    else
        print_table(&t);
    if (!err && plot)
        err = save_plot(&t, plot);
    return err ? err : fault;
}

int run_eval(cli_state *cli)
{
    bool as_json = false;
    const char *plot = NULL;
    const cli_option options[] = {
        gallery_option(cli, true),
        false_names_option(cli),
        {.name = "json", .help = "print JSON in place of the table", .flag = &as_json},
        {.name = "plot", .value = "FILE.svg", .help = "draw named against wrong", .text = &plot},
        force_option(cli),
        CONTEXT_OPTIONS(cli),
        {0}};
    const cli_usage usage = {
        .synopsis = "-g GALLERY [OPTION]... FOLDER...",
        .about = "Measures right and wrong names on your own files, at every --false-names.\n"
                 "A FOLDER holds FOLDER/NAME/* and FOLDER/NAME.jpg, and each file is judged by\n"
                 "its most prominent face. Names that are not in the gallery are strangers.",
        .examples = "eigentrack eval -g people.db --plot curve.svg labelled/\n"
                    "eigentrack eval -g people.db --json --false-names 0.1% staff/ visitors/",
        .options = options,
        .least = 1,
        .most = -1};
    options_parse(&cli->arguments, &usage);
    if (plot && (!strrchr(plot, '.') || strcasecmp(strrchr(plot, '.'), ".svg") != 0))
        options_refuse(&cli->arguments, "--plot takes a name that ends in .svg, not '%s'", plot);
    if (plot && !cli->force && !access(plot, F_OK)) {
        console_say(cli, ET_LOG_ERROR, "%s: exists already; --force overwrites it", plot);
        return ET_ERR_EXISTS;
    }
    return evaluate(cli, as_json, plot);
}
