/* The subcommands nearest and subspaces. Each tests itself on a set, or names photos from it. */
#include "commands.h"
#include "multiple.h"
#include "single.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_PIXELS = -1, MOST_SHIFTS = 16 };

/* What the two have in common. */
typedef struct experiment {
    cli_state *cli;
    protocol plan;
    int pixels;
    const char *folder;
    faces set;
    int photos;
} experiment;

static shares share_range(double from, double to, double step)
{
    shares made = {.count = (int)fmin((to - from) / step + 1 + 1e-9, MAX_SHARES + 1)};
    for (int i = 0; i < MIN(made.count, MAX_SHARES); i++)
        made.values[i] = round((from + i * step) * 1e9) / 1e9;
    return made;
}

shares usual_shares(void)
{
    return share_range(0.8, 1, 0.02);
}

static const char *parse_shares(void *target, const char *text)
{
    double field[3] = {NAN, NAN, 0.01};
    char *end = NULL;
    for (int i = 0; i < COUNT(field) && (!end || *end == ':'); i++) {
        field[i] = strtod(end ? end + 1 : text, &end);
        if (*end == '%') {
            field[i] /= 100;
            end++;
        }
        field[1] = i ? field[1] : field[0];
    }
    shares *out = target;
    if (*end || !(field[0] >= 1e-6 && field[0] <= field[1] && field[1] <= 1 && field[2] > 0 &&
                  field[2] <= 1))
        return "a share above 0 and up to 1, or FROM:TO:STEP";
    *out = share_range(field[0], field[1], field[2]);
    return out->count > MAX_SHARES ? "at most 100 steps" : NULL;
}

static const char *parse_shifts(void *target, const char *text)
{
    char *end;
    const long p = strtol(text, &end, 10), q = *end == 'x' ? strtol(end + 1, &end, 10) : p;
    if (*end || MIN(p, q) < 1 || MAX(p, q) > MOST_SHIFTS)
        return "P or PxQ, each from 1 to 16";
    *(recipe *)target = (recipe){.p = (int)p, .q = (int)q, .mirror = ((recipe *)target)->mirror};
    return NULL;
}

#define EXPERIMENT_OPTIONS(e)                                                                      \
    {.name = "pixels",                                                                             \
     .value = "KIND",                                                                              \
     .help = "raw, centre, normalise or contrast (default: the first three in turn; normalise "    \
             "for PHOTOs)",                                                                        \
     .choice = &(e).pixels,                                                                        \
     .choices = pixels_names},                                                                     \
        {.name = "share",                                                                          \
         .value = "THETA",                                                                         \
         .help = "the share of the eigenvalues to keep, or FROM:TO:STEP (default: 0.8:1:0.02; 1 "  \
                 "where only one can be used)",                                                    \
         .parse = parse_shares,                                                                    \
         .target = &(e).plan.shares},                                                              \
        {.name = "group",                                                                          \
         .value = "N",                                                                             \
         .help = "tell people apart N at a time (default: all at once)",                           \
         .integer = &(e).plan.group,                                                               \
         .low = 2,                                                                                 \
         .high = MAX_IMAGES},                                                                      \
        {.name = "trials",                                                                         \
         .value = "N",                                                                             \
         .help = "repeat with N random orders of each person's images (default: 0, the order of "  \
                 "the files)",                                                                     \
         .integer = &(e).plan.trials,                                                              \
         .high = 1000},                                                                            \
        {.name = "seed",                                                                           \
         .value = "N",                                                                             \
         .help = "of those orders (default: 0)",                                                   \
         .integer = &(e).plan.seed,                                                                \
         .high = INT32_MAX},                                                                       \
        folder_option(&(e).folder, false), force_option((e).cli), threads_option((e).cli),         \
        quiet_option((e).cli)

/* Settles the defaults and reads the operands. Free the set whatever this returns. */
static int begin(experiment *e, bool one_share)
{
    const cli_arguments *arguments = &e->cli->arguments;
    e->photos = arguments->count - 1;
    one_share |= e->photos > 0;
    if (e->photos && (e->folder || e->plan.trials || e->plan.group))
        options_refuse(arguments, "--output, --trials and --group are for tests, not for PHOTOs");
    if (one_share && e->plan.shares.count > 1)
        options_refuse(arguments, "PHOTOs, and a --gamma above 0, take only one --share");
    if (!e->plan.shares.count)
        e->plan.shares = one_share ? (shares){{1}, 1} : usual_shares();
    if (e->photos && e->pixels == ALL_PIXELS)
        e->pixels = NORMALISE;
    const int err = faces_read(e->cli, arguments->items[0], &e->set);
    if (!err && e->set.people_count < 2)
        return fail(e->cli, ET_ERR_FORMAT,
                    "%s holds only %s, and it takes two to tell people apart", arguments->items[0],
                    e->set.people->name);
    return err ? err : faces_add_photos(e->cli, &e->set, arguments->items + 1, e->photos);
}

static void print_sweep(const sweep *s)
{
    printf("theta");
    for (int i = 0; i < s->count; i++)
        printf("  %21s  order", s->curves[i].name);
    for (int j = 0; j < s->shares->count; j++) {
        printf("\n%5.3f", s->shares->values[j]);
        for (int i = 0; i < s->count; i++) {
            const score at = s->curves[i].scores.at[j];
            printf("  %7ld/%-6ld %5.1f%% %6.1f", at.right, at.asked, score_percent(at),
                   score_order(at));
        }
    }
    if (s->shares->count > 1)
        printf("\n mean");
    for (int i = 0; i < s->count && s->shares->count > 1; i++)
        printf("%*.1f%%", i ? 29 : 22, scores_percent(&s->curves[i].scores, s->shares));
    putchar('\n');
}

/* Runs one of the two tests with each kind of pixels. */
static int test_and_report(const experiment *e, single_test *single, multiple_test *multiple)
{
    figures out = figures_open(e->cli, e->folder, e->cli->arguments.items[0]);
    sweep s = {.shares = &e->plan.shares, .count = e->pixels == ALL_PIXELS ? PAPER_PIXELS : 1};
    for (int i = 0; i < s.count && !out.status; i++) {
        const pixels kind = e->pixels == ALL_PIXELS ? i : e->pixels;
        const et_engine engine = e->cli->settings.engine;
        s.curves[i].name = engine ? et_engine_name(engine) : pixels_names[kind];
        *(single ? &single->pixels : &multiple->recipe.pixels) = kind;
        out.status = single
                         ? single_score(e->cli, &e->set, &e->plan, single, &s.curves[i].scores)
                         : multiple_score(e->cli, &e->set, &e->plan, multiple, &s.curves[i].scores);
    }
    if (!out.status)
        print_sweep(&s);
    figures_rates(&out, "rates.svg", single ? "One PCA of everyone" : "One PCA a person", &s);
    figures_orders(&out, "orders.svg", "Order of the models", &s);
    return out.status;
}

static int name_each(const experiment *e, single_test *test)
{
    int *answers = allocate((size_t)e->photos, sizeof *answers);
    test->pixels = e->pixels;
    const int err = single_name(e->cli, &e->set, test, e->plan.shares.values[0], answers);
    for (int i = 0; i < e->photos && !err; i++)
        printf("%s\t%s\n", e->cli->arguments.items[1 + i], e->set.people[answers[i]].name);
    free(answers);
    return err;
}

static int rank_people(const experiment *e, multiple_test *test)
{
    const int people = e->set.people_count - 1;
    double *distances = allocate((size_t)people, sizeof *distances);
    test->recipe.pixels = e->pixels;
    const int err = multiple_distances(e->cli, &e->set, test, e->plan.shares.values[0], distances);
    for (int shown = 0; shown < MIN(people, 10) && !err; shown++) {
        int best = 0;
        for (int i = 0; i < people; i++)
            best = distances[i] < distances[best] ? i : best;
        printf("%.4f\t%s\n", distances[best], e->set.people[best].name);
        distances[best] = INFINITY;
    }
    free(distances);
    return err;
}

static const char NEAREST[] =
    "Projects everyone's images on one PCA, and names an image by a vote of its\n"
    "nearest neighbours; a tie goes to the least mean distance. It names each\n"
    "PHOTO or, with none, tests itself and prints how many it got right at each\n"
    "theta.\n\n" ABOUT_FACES;

int run_nearest(cli_state *cli)
{
    static const char *const kinds[] = {"folds",  "leave-one-out", "split",
                                        "in-pca", "in-training",   NULL};
    static const char *const versions[] = {"original", "compressed", "restored", NULL};
    experiment e = {.cli = cli, .pixels = ALL_PIXELS};
    single_test test = {.folds = 8, .train = 6, .neighbours = 1};
    filter_settings settings = {0};
    int kind = FOLDS, wanted = ORIGINAL;
    const cli_option options[] = {
        {.name = "test",
         .value = "TEST",
         .help = "folds (the default); leave-one-out; split; in-pca, where the image that is left "
                 "out stays in the PCA; or in-training, where it stays among the neighbours too",
         .choice = &kind,
         .choices = kinds},
        {.name = "folds",
         .value = "K",
         .help = "how many (default: 8)",
         .integer = &test.folds,
         .low = 2,
         .high = 100},
        {.name = "train",
         .value = "N",
         .help = "a split trains on N images a person (default: 6)",
         .integer = &test.train,
         .low = 1,
         .high = MAX_VIEWS},
        {.name = "neighbours",
         .letter = 'k',
         .value = "K",
         .help = "how many vote (default: 1)",
         .integer = &test.neighbours,
         .low = 1,
         .high = 100},
        {.name = "faces",
         .value = "VERSION",
         .help = "original (the default), compressed or restored",
         .choice = &wanted,
         .choices = versions},
        FILTER_OPTIONS(&settings),
        EXPERIMENT_OPTIONS(e),
        {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){.synopsis = "[OPTION]... FACES [PHOTO]...",
                     .about = NEAREST,
                     .examples =
                         "eigenfaces nearest --test leave-one-out -o figures faces/\n"
                         "eigenfaces nearest --test split --trials 100 --faces restored orl/\n"
                         "eigenfaces nearest -k 3 faces/ who.png",
                     .options = options,
                     .least = 1,
                     .most = -1});
    test.kind = kind;
    int err = begin(&e, false);
    if (!err && wanted != ORIGINAL) {
        faces originals = e.set;
        err = faces_transform(cli, &originals, wanted, settings, &e.set);
        faces_free(&originals);
    }
    if (!err)
        err = e.photos ? name_each(&e, &test) : test_and_report(&e, &test, NULL);
    faces_free(&e.set);
    return err;
}

static const char SUBSPACES[] =
    "Gives each person a PCA of shifted copies of their images, and names a set\n"
    "of images by the nearest subspace. It lists the ten people nearest to the\n"
    "one in the PHOTOs or, with none, names each half of everyone's images from\n"
    "the other half and prints how many it got right at each theta.\n\n" ABOUT_FACES;

int run_subspaces(cli_state *cli)
{
    experiment e = {.cli = cli, .pixels = ALL_PIXELS};
    multiple_test test = {.recipe = {.p = 3, .q = 3}, .gamma = NAN};
    const cli_option options[] = {
        {.name = "shifts",
         .value = "PxQ",
         .help = "copies of each image, down and across (default: 3x3)",
         .parse = parse_shifts,
         .target = &test.recipe},
        {.name = "single",
         .help = "use one image of a person (SIED), not all (MIED)",
         .flag = &test.single},
        {.name = "mirror", .help = "add the mirror images", .flag = &test.recipe.mirror},
        {.name = "gamma",
         .value = "G",
         .help = "use the tracker's distance, which weighs components by their eigenvalues to this "
                 "power and, unlike the paper's, is fair to people with more images (default: 0.25 "
                 "for PHOTOs)",
         .number = &test.gamma,
         .high = 4},
        {.name = "tight",
         .help = "for an engine: the images hold only the inner face, as LFWcrop's",
         .flag = &test.tight},
        {.name = "engine",
         .value = "ENGINE",
         .help = "use the models of eigentrack's neural or classic engine, not pixels",
         .parse = engine_option(cli).parse,
         .target = &cli->settings.engine},
        models_option(cli),
        EXPERIMENT_OPTIONS(e),
        {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){.synopsis = "[OPTION]... FACES [PHOTO]...",
                     .about = SUBSPACES,
                     .examples = "eigenfaces subspaces --shifts 2x2 --trials 50 -o figures faces/\n"
                                 "eigenfaces subspaces --group 10 --engine classic lfwcrop/\n"
                                 "eigenfaces subspaces faces/ who-1.png who-2.png",
                     .options = options,
                     .least = 1,
                     .most = -1});
    const bool engine = cli->settings.engine != ET_ENGINE_DEFAULT;
    if (engine && (e.pixels != ALL_PIXELS || e.plan.shares.count || !isnan(test.gamma)))
        options_refuse(&cli->arguments, "an engine sets --pixels, --share and --gamma itself");
    test.weighted = !isnan(test.gamma) || cli->arguments.count > 1;
    test.gamma = !isnan(test.gamma) ? test.gamma : test.weighted ? 0.25 : 0;
    e.pixels = engine ? RAW : e.pixels;
    int err = begin(&e, engine || test.gamma > 0);
    if (!err && engine)
        err = et_context_open(&test.context, &cli->settings);
    if (!err)
        err = e.photos ? rank_people(&e, &test) : test_and_report(&e, NULL, &test);
    et_context_close(&test.context);
    faces_free(&e.set);
    return err;
}
