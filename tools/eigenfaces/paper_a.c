/* "Face Recognition Using Principal Component Analysis". It does not say who its ten people were,
 * so every test here runs on all the groups of ten. */
#include "commands.h"
#include "multiple.h"
#include "single.h"

#include <eigentrack/models.h>

#include <stdlib.h>

enum { GROUP = 10 };

/* The ways to extend a person's images. */
enum { NO_SHIFTS, SIED, MIED_2, MIED_3, MIED_4, EXTENSIONS };

static const struct {
    const char *name;
    int p;
} extensions[EXTENSIONS] = {
    {"no shifts", 1}, {"SIED p=2", 2}, {"MIED p=2", 2}, {"MIED p=3", 3}, {"MIED p=4", 4}};

static const protocol fixed_halves = {.shares = {{1}, 1}, .group = GROUP};

/* False once anything has failed. */
static bool run_multiple(figures *out, const faces *set, const protocol *plan, multiple_test test,
                         scores *result)
{
    if (!out->status)
        out->status = multiple_score(out->cli, set, plan, &test, result);
    return !out->status;
}

/* Prints a row for each kind of pixels, and gives a sweep for each extension. */
static void extension_table(figures *out, const faces *set, const protocol *plan, sweep *sweeps)
{
    printf("%-10s", "");
    for (int i = 0; i < EXTENSIONS; i++) {
        printf("%11s", extensions[i].name);
        sweeps[i] = (sweep){.shares = &plan->shares, .count = PAPER_PIXELS};
    }
    putchar('\n');
    for (int kind = 0; kind < PAPER_PIXELS; kind++) {
        for (int i = 0; i < EXTENSIONS; i++) {
            const int p = extensions[i].p;
            const multiple_test test = {.recipe = {kind, p, p, false}, .single = i == SIED};
            sweeps[i].curves[kind].name = pixels_names[kind];
            if (!run_multiple(out, set, plan, test, &sweeps[i].curves[kind].scores))
                return;
        }
        printf("%-10s", pixels_names[kind]);
        for (int i = 0; i < EXTENSIONS; i++) {
            const scores *s = &sweeps[i].curves[kind].scores;
            if (plan->trials)
                printf("%11.1f", scores_percent(s, &plan->shares));
            else
                printf("%11ld", s->at->right);
        }
        putchar('\n');
    }
    putchar('\n');
}

static void random_halves(figures *out, const faces *set)
{
    const protocol plan = {.shares = usual_shares(), .group = GROUP, .trials = 1};
    sweep sweeps[EXTENSIONS];
    puts("A. The same on random halves, averaged over theta from 0.8 to 1: percent");
    extension_table(out, set, &plan, sweeps);
    figures_rates(out, "rates-no-shifts.svg", "One PCA a person, without shifts",
                  &sweeps[NO_SHIFTS]);
    figures_rates(out, "rates-sied.svg", "One PCA a person: SIED, 2 by 2 shifts", &sweeps[SIED]);
    figures_rates(out, "rates-mied.svg", "One PCA a person: MIED, 2 by 2 shifts", &sweeps[MIED_2]);
    figures_orders(out, "orders-sied.svg", "Order of the models: SIED, 2 by 2 shifts",
                   &sweeps[SIED]);
    figures_orders(out, "orders-mied.svg", "Order of the models: MIED, 2 by 2 shifts",
                   &sweeps[MIED_2]);
}

/* The paper's distance favours low orders, which shows once theta makes them differ. */
static void distances_compared(figures *out, const faces *set)
{
    const protocol plan = {.shares = usual_shares(), .group = GROUP};
    sweep s = {&plan.shares,
               {{.name = "the paper's distance"}, {.name = "with projectors of unit norm"}},
               2};
    for (int i = 0; i < s.count; i++) {
        const multiple_test test = {.recipe = {NORMALISE, 3, 3, false}, .weighted = i};
        run_multiple(out, set, &plan, test, &s.curves[i].scores);
    }
    figures_rates(out, "distances.svg", "Two distances: MIED, 3 by 3 shifts, normalised", &s);
}

static void single_pca(figures *out, const faces *set)
{
    static const struct {
        single_kind kind;
        const char *name, *file;
    } tests[] = {{FOLDS, "8-fold", "single-folds.svg"},
                 {LEAVE_ONE_OUT, "leave one out", "single-leave-one-out.svg"},
                 {IN_PCA, "test image in the PCA", "single-in-pca.svg"},
                 {IN_TRAINING, "test image in the training set", "single-in-training.svg"}};
    const protocol plan = {.shares = usual_shares(), .group = GROUP};
    printf(
        "A. One PCA of everyone, nearest neighbour, theta = 1: right answers\n%-30s%10s%10s%10s\n",
        "", pixels_names[RAW], pixels_names[CENTRE], pixels_names[NORMALISE]);
    for (int i = 0; i < COUNT(tests); i++) {
        sweep s = {.shares = &plan.shares, .count = PAPER_PIXELS};
        for (int kind = 0; kind < PAPER_PIXELS && !out->status; kind++) {
            const single_test test = {tests[i].kind, kind, .folds = 8, .neighbours = 1};
            s.curves[kind].name = pixels_names[kind];
            out->status = single_score(out->cli, set, &plan, &test, &s.curves[kind].scores);
        }
        if (out->status)
            return;
        const int last = plan.shares.count - 1;
        printf("%-30s", tests[i].name);
        for (int kind = 0; kind < PAPER_PIXELS; kind++)
            printf("%10ld", s.curves[kind].scores.at[last].right);
        printf(" of %ld\n", s.curves->scores.at[last].asked);
        char *title = format_text("One PCA of everyone: %s", tests[i].name);
        figures_rates(out, tests[i].file, title, &s);
        free(title);
    }
    putchar('\n');
}

static bool have_nets(const cli_state *cli)
{
    const et_log silent = {0};
    char *folder = NULL;
    et_model_state state = ET_MODEL_MISSING;
    if (!et_models_folder(cli->settings.models, &folder, &silent))
        et_model_check(et_model_published(ET_MODEL_EMBEDDER), folder, &state, &silent);
    free(folder);
    return state != ET_MODEL_MISSING;
}

static void beyond(figures *out, const faces *set)
{
    static const struct {
        const char *name, *label;
        et_engine engine;
        multiple_test test;
    } rows[] = {
        {"normalise, p=4", "paper", 0, {.recipe = {NORMALISE, 4, 4, false}}},
        {"contrast, mirrored, p=3", "contrast", 0, {.recipe = {CONTRAST, 3, 3, true}}},
        {"contrast, mirrored, p=5, gamma 0.25",
         "contrast, γ",
         0,
         {.recipe = {CONTRAST, 5, 5, true}, .weighted = true, .gamma = 0.25}},
        {"classic engine", "classic", ET_ENGINE_CLASSIC, {.tight = false}},
        {"classic engine, reframed", "reframed", ET_ENGINE_CLASSIC, {.tight = true}},
        {"neural engine, reframed", "neural", ET_ENGINE_NEURAL, {.tight = true}},
    };
    const char *labels[COUNT(rows)];
    double percents[COUNT(rows)];
    int done = 0;
    puts("A. Beyond the paper, on the halves of the first table: right answers");
    for (; done < COUNT(rows) && !out->status; done++) {
        et_settings settings = out->cli->settings;
        settings.engine = rows[done].engine;
        if (settings.engine == ET_ENGINE_NEURAL && !have_nets(out->cli)) {
            printf("%-36s needs the nets: run 'eigentrack models'\n", rows[done].name);
            break;
        }
        multiple_test test = rows[done].test;
        out->status = settings.engine ? et_context_open(&test.context, &settings) : ET_OK;
        scores s;
        if (run_multiple(out, set, &fixed_halves, test, &s)) {
            labels[done] = rows[done].label;
            percents[done] = score_percent(*s.at);
            printf("%-36s%4ld of %ld  %5.1f%%\n", rows[done].name, s.at->right, s.at->asked,
                   percents[done]);
        }
        et_context_close(&test.context);
    }
    putchar('\n');
    figures_chart(out, "beyond.svg",
                  &(chart){.title = "One of ten people, from four images of each",
                           .y = {"Named correctly, %", 0, 100, false},
                           .series = &(chart_series){.y = percents, .count = done},
                           .series_count = 1,
                           .categories = labels,
                           .category_count = done});
}

void paper_a(const faces *lfwcrop, bool only_table, figures *out)
{
    if (out->status)
        return;
    const int group = protocol_group(&fixed_halves, lfwcrop);
    sweep sweeps[EXTENSIONS];
    printf("A. One PCA a person, theta = 1: right answers of %d\n",
           2 * (lfwcrop->people_count / group * group));
    extension_table(out, lfwcrop, &fixed_halves, sweeps);
    void (*const rest[])(figures *, const faces *) = {random_halves, distances_compared, single_pca,
                                                      beyond};
    for (int i = 0; i < COUNT(rest) && !only_table && !out->status; i++)
        rest[i](out, lfwcrop);
    const person *last = &lfwcrop->people[group - 1];
    figures_everyone(out, lfwcrop, last->first + last->count);
    figures_person(out, lfwcrop, lfwcrop->people);
}
