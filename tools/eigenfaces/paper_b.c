/* "Eigenface++". */
#include "commands.h"
#include "single.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { TRAIN = 6, SHARED_SPLITS = 100, VERSIONS = RESTORED + 1 };

static const char *const version_names[VERSIONS] = {"original", "compressed", "restored"};
static const char BLANKS[] = " \t\r\n";

/* Moves the person's image with this name, less its extension, to the given rank. */
static bool promote(const faces *set, const person *who, const char *stem, int rank, int *order)
{
    int *own = order + who->first;
    for (int i = rank; stem && i < who->count; i++) {
        const int index = own[i];
        const char *file = basename(set->items[index].path);
        if (strcspn(file, ".") == strlen(stem) && !strncmp(file, stem, strlen(stem))) {
            own[i] = own[rank];
            own[rank] = index;
            return true;
        }
    }
    return false;
}

/* A line is "VERSION PERSON" and the person's training images. Returns how many people it placed
 * for this version, which is 0 or 1; or -1 if it is wrong. */
static int parse_split(const faces *set, char *line, version wanted, int *order)
{
    char *rest;
    const char *word = strtok_r(line, BLANKS, &rest);
    if (!word || strcmp(word, version_names[wanted]) != 0)
        return 0;
    word = strtok_r(NULL, BLANKS, &rest);
    const person *who = word ? faces_find(set, word) : NULL;
    for (int rank = 0; rank < TRAIN; rank++)
        if (!who || !promote(set, who, strtok_r(NULL, BLANKS, &rest), rank, order))
            return -1;
    return strtok_r(NULL, BLANKS, &rest) ? -1 : 1;
}

static int read_split(const cli_state *cli, const faces *set, const char *path, version wanted,
                      int *order)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return fail(cli, ET_ERR_IO, "%s: %s", path, strerror(errno));
    char *line = NULL;
    size_t room = 0;
    int number = 0, people = 0, placed = 0;
    for (; placed >= 0 && getline(&line, &room, file) >= 0; number++)
        people += placed = parse_split(set, line, wanted, order);
    free(line);
    fclose(file);
    if (placed < 0)
        return fail(cli, ET_ERR_FORMAT, "%s:%d: expected a person and %d of their images", path,
                    number, TRAIN);
    if (people != set->people_count)
        return fail(cli, ET_ERR_FORMAT, "%s has %d lines for the %s faces, but there are %d people",
                    path, people, version_names[wanted], set->people_count);
    return ET_OK;
}

static double mean_psnr(const faces *originals, const faces *others)
{
    double sum = 0;
    for (int i = 0; i < originals->count; i++)
        sum += picture_psnr(originals->items[i].image, others->items[i].image);
    return sum / originals->count;
}

/* Prints one row of the recognition table. */
static int recognise(const cli_state *cli, const faces *set, version which, const char *splits)
{
    const single_test test = {SPLIT, CENTRE, .train = TRAIN, .neighbours = 1};
    int *order = faces_shuffle(set, 0, 0);
    scores own, shared;
    int err = splits ? read_split(cli, set, splits, which, order) : ET_OK;
    if (!err)
        err = single_score(cli, set, &(protocol){.shares = {{0.85}, 1}, .orders = order}, &test,
                           &own);
    if (!err)
        err = single_score(cli, set, &(protocol){.shares = {{0.85}, 1}, .trials = SHARED_SPLITS},
                           &test, &shared);
    if (!err)
        printf("%-11s%9ld of %-4ld%12ld%21.2f%%\n", version_names[which], own.at->right,
               own.at->asked, own.at->orders, score_percent(*shared.at));
    free(order);
    return err;
}

static void recognition_table(figures *out, const faces *orl, const char *splits)
{
    printf("B. Eigenfaces, theta = 0.85, %d images a person to train on\n%-11s%17s%12s%8d shared "
           "splits\n",
           TRAIN, "", splits ? "the paper's split" : "the first images", "components",
           SHARED_SPLITS);
    for (int which = 0; which < VERSIONS && !out->status; which++) {
        faces set;
        out->status = faces_transform(out->cli, orl, which, PAPER_FILTER, &set);
        if (!out->status)
            out->status = recognise(out->cli, &set, which, splits);
        faces_free(&set);
    }
    putchar('\n');
}

static void psnr_table(figures *out, const faces *orl)
{
    static const struct {
        const char *name;
        version version;
        filter_settings settings;
    } rows[] = {
        {"pixels repeated", COMPRESSED, {0}},
        {"deep-LSE, kernel 2", RESTORED, {DEEP_LSE, 2, 0}},
        {"deep-LSE, kernel 3", RESTORED, {DEEP_LSE, 3, 0}},
        {"deep-PCA, kernel 3, m = 1", RESTORED, {DEEP_PCA, 3, 1}},
        {"bicubic", BICUBIC, {0}},
        {"phases, kernel 3", RESTORED, {PHASES, 3, 0}},
        {"compress and restore, in 8 bits", AS_STORED, {0}},
    };
    puts("B. Mean PSNR");
    for (int i = 0; i < COUNT(rows) && !out->status; i++) {
        faces set;
        out->status = faces_transform(out->cli, orl, rows[i].version, rows[i].settings, &set);
        if (!out->status)
            printf("%-32s%6.2f dB\n", rows[i].name, mean_psnr(orl, &set));
        faces_free(&set);
    }
    putchar('\n');
}

void paper_b(const faces *orl, const char *splits, figures *out)
{
    if (!out->status)
        recognition_table(out, orl, splits);
    if (!out->status)
        psnr_table(out, orl);
    figures_restoration(out, "restoration.png", orl);
}
