#include "faces.h"

#include <eigentrack/gallery.h>

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct reader {
    const cli_state *cli;
    faces *set;
    et_gallery *gallery;
    const char *gallery_path;
} reader;

/* Takes over the face, and gives it to the last person if they have this name. */
static int add_face(const reader *r, const char *name, face new_face)
{
    faces *set = r->set;
    set->items[set->count++] = new_face;
    if (!set->people_count || strcmp(set->people[set->people_count - 1].name, name) != 0)
        set->people[set->people_count++] = (person){format_text("%s", name), set->count - 1, 0};
    set->people[set->people_count - 1].count++;

    const picture image = new_face.image, first = set->items->image;
    if (image.width != first.width || image.height != first.height)
        return fail(r->cli, ET_ERR_FORMAT, "%s is %dx%d, but %s is %dx%d: all must be of one size",
                    new_face.path, image.width, image.height, set->items->path, first.width,
                    first.height);
    if (set->count > MAX_IMAGES || set->count * picture_size(image) > MAX_VALUES)
        return fail(r->cli, ET_ERR_LIMIT, "%s: a set may hold %d images and %d pixels in all",
                    new_face.path, MAX_IMAGES, MAX_VALUES);
    return ET_OK;
}

static int add_file(const reader *r, const char *name, const char *path)
{
    picture image;
    const int err = picture_read(r->cli, path, 1, &image);
    return err ? err : add_face(r, name, (face){image, format_text("%s", path)});
}

static bool is_folder(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static bool is_image(const char *name)
{
    return !fnmatch("*.@(p[gpn]m|png|jp?(e)g|jfif|bmp|gif|tif?(f)|webp|hei[cf]|avif)", name,
                    FNM_EXTMATCH | FNM_CASEFOLD);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* How much of "Ada_Lovelace_0001.pgm" or "Ada (2).jpg" is the name. */
static int name_length(const char *file)
{
    const int stem = (int)(strrchr(file, '.') - file);
    int length = stem;
    while (length && strchr("0123456789()", file[length - 1]))
        length--;
    while (length && strchr("_- .", file[length - 1]))
        length--;
    return length ? length : stem;
}

/* Bytewise by name, and by number within a name. */
static int by_person(const struct dirent **a, const struct dirent **b)
{
    const char *x = (*a)->d_name, *y = (*b)->d_name;
    const int m = is_image(x) ? name_length(x) : (int)strlen(x);
    const int n = is_image(y) ? name_length(y) : (int)strlen(y);
    const int order = strncmp(x, y, (size_t)MIN(m, n));
    return order ? order : m != n ? m - n : strverscmp(x, y);
}

/* With a name, the folder is that person's. */
/* NOLINTNEXTLINE(misc-no-recursion): one level */
static int read_folder(const reader *r, const char *folder, const char *name)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, name ? versionsort : by_person);
    if (count < 0)
        return fail(r->cli, ET_ERR_IO, "%s: %s", folder, strerror(errno));
    int err = ET_OK;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        char *path = format_text("%s%s%s", folder, strchr(folder, 0)[-1] == '/' ? "" : "/", file);
        if (!err && is_folder(path)) {
            err = name ? ET_OK : read_folder(r, path, file);
        } else if (!err && is_image(file)) {
            char *own = format_text("%.*s", name_length(file), file);
            err = add_file(r, name ? name : own, path);
            free(own);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return err;
}

static int add_crops(void *opaque, const et_person *enrolled)
{
    const reader *r = opaque;
    et_crop *crops = NULL;
    int count = 0, err = et_gallery_crops(r->gallery, enrolled->name, &crops, &count);
    for (int i = 0; i < count && !err; i++) {
        const picture image = picture_new(ET_CROP_SIDE, ET_CROP_SIDE, 1);
        for (int j = 0; j < ET_CROP_PIXELS; j++)
            image.values[j] = crops[i].pixels[j];
        err = add_face(r, enrolled->name, (face){image, format_text("%s", r->gallery_path)});
    }
    free(crops);
    return err;
}

int faces_read(const cli_state *cli, const char *path, faces *set)
{
    *set = (faces){.items = allocate(MAX_IMAGES + 1, sizeof(face)),
                   .people = allocate(MAX_IMAGES + 1, sizeof(person))};
    reader r = {cli, set, NULL, path};
    struct stat status;
    if (stat(path, &status))
        return fail(cli, ET_ERR_IO, "%s: %s", path, strerror(errno));
    int err = is_folder(path)
                  ? read_folder(&r, path, NULL)
                  : et_gallery_open(&r.gallery, path, ET_GALLERY_READ, &cli->settings.log);
    if (r.gallery)
        err = et_gallery_people(r.gallery, add_crops, &r);
    et_gallery_close(&r.gallery);
    return err || set->count ? err : fail(cli, ET_ERR_NOT_FOUND, "%s holds no images", path);
}

int faces_add_photos(const cli_state *cli, faces *set, char *const *paths, int count)
{
    int err = ET_OK;
    for (int i = 0; i < count && !err; i++)
        err = add_file(&(reader){.cli = cli, .set = set}, "", paths[i]);
    return err;
}

typedef struct transform {
    const faces *from, *to;
    version wanted;
    filter_settings settings;
} transform;

static void transform_one(void *opaque, int i)
{
    const transform *t = opaque;
    t->to->items[i] = (face){filter_version(t->from->items[i].image, t->wanted, t->settings),
                             format_text("%s", t->from->items[i].path)};
}

int faces_transform(const cli_state *cli, const faces *set, version wanted,
                    filter_settings settings, faces *out)
{
    *out =
        (faces){allocate((size_t)set->count, sizeof(face)),
                allocate((size_t)set->people_count, sizeof(person)), set->count, set->people_count};
    for (int i = 0; i < set->people_count; i++) {
        out->people[i] = set->people[i];
        out->people[i].name = format_text("%s", set->people[i].name);
    }
    return in_parallel(cli, set->count, transform_one, &(transform){set, out, wanted, settings});
}

static void face_free(face f)
{
    free(f.image.values);
    free(f.path);
}

void faces_free(faces *set)
{
    for (int i = 0; i < set->count; i++)
        face_free(set->items[i]);
    for (int i = 0; i < set->people_count; i++)
        free(set->people[i].name);
    free(set->items);
    free(set->people);
    *set = (faces){0};
}

void faces_trim(faces *set, int count)
{
    const int people = set->people_count;
    set->count = set->people_count = 0;
    for (int i = 0; i < people; i++) {
        const person p = set->people[i];
        const int kept = p.count < count ? 0 : count;
        for (int j = kept; j < p.count; j++)
            face_free(set->items[p.first + j]);
        memmove(set->items + set->count, set->items + p.first, kept * sizeof *set->items);
        if (kept)
            set->people[set->people_count++] = (person){p.name, set->count, kept};
        else
            free(p.name);
        set->count += kept;
    }
}

int faces_require(const cli_state *cli, const faces *set, int least)
{
    for (const person *p = set->people; p < set->people + set->people_count; p++)
        if (p->count < least)
            return fail(cli, ET_ERR_FORMAT, "%s: %s has only %d image%s, and this needs %d",
                        set->items[p->first].path, p->name, p->count, p->count == 1 ? "" : "s",
                        least);
    return ET_OK;
}

const person *faces_find(const faces *set, const char *name)
{
    for (int i = 0; i < set->people_count; i++)
        if (!strcmp(set->people[i].name, name))
            return &set->people[i];
    return NULL;
}

/* POSIX fixes the sequence of nrand48, so a seed means the same everywhere. */
int *faces_shuffle(const faces *set, int trials, int seed)
{
    unsigned short state[3] = {0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)};
    int *orders = allocate((size_t)MAX(trials, 1) * set->count, sizeof *orders);
    for (int trial = 0; trial < MAX(trials, 1); trial++)
        for (const person *p = set->people; p < set->people + set->people_count; p++) {
            int *own = orders + (size_t)trial * set->count + p->first;
            for (int i = 0; i < p->count; i++) {
                const int j = trials ? (int)(nrand48(state) % (i + 1)) : i;
                own[i] = own[j];
                own[j] = p->first + i;
            }
        }
    return orders;
}
