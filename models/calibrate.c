/* Measures how near different people come, in a gallery of a few hundred.
 *
 *     calibrate GALLERY         the tails for src/gallery/odds.c, and the real share of strangers
 *                               that get a name beside the promised one
 *     calibrate GALLERY means   the two vectors of src/face/population.c */
#include "face/crop.h"
#include "face/sface.h"
#include "gallery/odds.h"
#include "gallery/store.h"
#include "pipeline/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ONE_CROP, ALL_CROPS, SMALL_CROP, SMALL_GRADE, FORMS };

typedef struct person {
    char *name;
    et_crop *crops;
    int crop_count;
    et_signature *forms[FORMS];
} person;

static ET_ARRAY(person) people;

static void check(int status)
{
    if (!status)
        return;
    (void)fprintf(stderr, "calibrate: %s\n", et_status_text(status));
    exit(EXIT_FAILURE);
}

static void say(void *opaque, et_log_level level, const char *message)
{
    (void)opaque;
    (void)level;
    (void)fprintf(stderr, "calibrate: %s\n", message);
}

static int add_person(void *features, const char *name, const void *likeness, size_t size)
{
    et_signature *grades[ET_GRADES] = {0};
    check(et_likeness_read(grades, likeness, size, features));
    free(grades[ET_SOFT]);
    free(grades[ET_TINY]);
    const person added = {
        strdup(name), .forms = {[ALL_CROPS] = grades[ET_SHARP], [SMALL_GRADE] = grades[ET_SMALL]}};
    check(added.name && ET_APPEND(&people, added) ? ET_OK : ET_ERR_MEMORY);
    return ET_OK;
}

static void print_mean(et_net *net, const char *name, float face_width)
{
    float sum[ET_SFACE_DIMENSION] = {0}, count = 0;
    ET_EACH (p, &people)
        for (int i = 0; i < p->crop_count; i++) {
            et_crop crop = p->crops[i];
            float view[ET_SFACE_DIMENSION];
            check(face_width ? et_crop_shrink(&crop, &p->crops[i], face_width) : ET_OK);
            check(et_sface_embed(net, &crop, view));
            for (int k = 0; k < ET_SFACE_DIMENSION; k++)
                sum[k] += view[k];
            count++;
        }
    printf("\nconst float et_population_%s[ET_SFACE_DIMENSION] = {", name);
    for (int k = 0; k < ET_SFACE_DIMENSION; k++)
        printf("%s%.4ff", k ? ", " : "", sum[k] / count);
    puts("};");
}

static void print_means(et_settings settings)
{
    et_net *net = NULL;
    settings.threads = 1;
    check(et_sface_open(&net, &settings));
    puts("#include \"face/population.h\"");
    print_mean(net, "sharp", 0);
    print_mean(net, "small", ET_SMALL_FACE);
    et_net_close(&net);
}

static int descending(const void *a, const void *b)
{
    return ET_COMPARE(*(const double *)b, *(const double *)a);
}

/* Everyone plays the stranger before galleries of `size` others. */
static double share_named(const double *surprises, int size, double promised)
{
    const int others = people.count - 1;
    int named = 0, trials = 0;
    for (ptrdiff_t stranger = 0; stranger < people.count; stranger++)
        for (int first = 0; first + size <= others; first += size, trials++) {
            double best = 0;
            for (int i = first; i < first + size; i++)
                best = fmax(best, surprises[stranger * others + i]);
            named += et_chance(best, size) <= promised;
        }
    return (double)named / trials;
}

static void print_row(const char *title, const et_settings *settings, int seen, int enrolled)
{
    const size_t pairs = (size_t)people.count * (size_t)(people.count - 1);
    double *overlaps = calloc(2 * pairs, sizeof *overlaps), *surprises = overlaps + pairs;
    check(overlaps ? ET_OK : ET_ERR_MEMORY);
    size_t n = 0;
    for (int i = 0; i < people.count; i++)
        for (int j = 0; j < people.count; j++) {
            const et_signature *a = people.items[i].forms[seen],
                               *b = people.items[j].forms[enrolled];
            if (i == j)
                continue;
            overlaps[n] = et_signature_overlap(a, b);
            surprises[n] = et_surprise(settings->engine, a, b, overlaps[n]);
            n++;
        }
    qsort(overlaps, pairs, sizeof *overlaps, descending);
    printf("%-22s", title);
    static const double tails[] = {0.316, 0.1, 1e-2, 1e-3, 1e-4, 1e-5};
    for (int i = 0; i < ET_COUNT(tails); i++) {
        const double overlap = overlaps[(size_t)(tails[i] * (double)pairs)];
        printf(" %.3f", settings->engine == ET_ENGINE_NEURAL ? sqrt(overlap) : overlap);
    }
    const int sizes[] = {1, 20, ET_MIN(500, people.count - 1)};
    for (int i = 0; i < ET_COUNT(sizes); i++)
        printf("   %d: %.2f %%", sizes[i],
               100 * share_named(surprises, sizes[i], settings->false_names));
    putchar('\n');
    free(overlaps);
}

static void print_tails(et_describer *describer, const et_settings *settings)
{
    ET_EACH (p, &people) {
        et_crop small;
        check(et_crop_shrink(&small, p->crops, ET_SMALL_FACE));
        check(et_signature_of_crops(&p->forms[ONE_CROP], describer, p->crops, 1));
        check(et_signature_of_crops(&p->forms[SMALL_CROP], describer, &small, 1));
    }
    printf("%d people. The tail at surprises of 0.5 and 1 to 5, then the strangers named at a "
           "promised %g %%,\nby the size of the gallery.\n\n",
           people.count, 100 * settings->false_names);
    print_row("one crop, one enrolled", settings, ONE_CROP, ONE_CROP);
    print_row("one crop, all enrolled", settings, ONE_CROP, ALL_CROPS);
    print_row("all crops, all", settings, ALL_CROPS, ALL_CROPS);
    print_row("one small crop, all", settings, SMALL_CROP,
              people.items->forms[SMALL_GRADE] ? SMALL_GRADE : ALL_CROPS);
}

int main(int argc, char **argv)
{
    check(argc == 2 || argc == 3 ? ET_OK : ET_ERR_ARGUMENT);
    et_settings settings;
    et_settings_default(&settings);
    settings.log.write = say;
    et_gallery *gallery;
    check(et_gallery_open(&gallery, argv[1], ET_GALLERY_READ, &settings.log));
    settings.engine = et_gallery_engine(gallery);
    et_context *context;
    check(et_context_open(&context, &settings));
    et_describer *describer = et_context_describer(context);
    et_features features = *et_describer_features(describer);
    check(et_gallery_likenesses(gallery, describer, et_context_threads(context), add_person,
                                &features));
    check(people.count > 20 ? ET_OK : ET_ERR_ARGUMENT);
    ET_EACH (p, &people)
        check(et_gallery_crops(gallery, p->name, &p->crops, &p->crop_count));
    if (argc == 3)
        print_means(settings);
    else
        print_tails(describer, &settings);
    et_context_close(&context);
    et_gallery_close(&gallery);
    return EXIT_SUCCESS;
}
