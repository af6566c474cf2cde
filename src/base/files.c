#include "base/files.h"

#include "base/log.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char photos_and_videos[] =
    "apng avif bmp dpx exr gif heic heif hif j2k jfif jp2 jpe jpeg jpg jxl mpo pam pbm pgm png pnm "
    "ppm qoi tga tif tiff webp "
    "264 265 3g2 3gp asf avi dav divx dv f4v flv h264 h265 hevc ivf m2t m2ts m2v m4v mjpeg mjpg "
    "mkv mod mov mp4 mpeg mpg mts mxf nut ogv qt rm rmvb tod ts vob webm wmv y4m";

static const char litter[] = "Thumbs.db ehthumbs.db desktop.ini Icon\r __MACOSX @eaDir #recycle "
                             "$RECYCLE.BIN lost+found";

static bool is_among(const char *word, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == strlen(word) && !strncasecmp(word, words, length))
            return true;
    }
    return false;
}

static bool is_photo_or_video(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && is_among(dot + 1, photos_and_videos);
}

void et_paths_free(et_paths *paths)
{
    for (int i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free((void *)paths->items);
    *paths = (et_paths){0};
}

bool et_is_folder(const char *path)
{
    struct stat facts;
    return strcmp(path, "-") != 0 && !stat(path, &facts) && S_ISDIR(facts.st_mode);
}

static int append(et_paths *paths, const char *path)
{
    char *copy = strdup(path);
    if (copy && ET_APPEND(paths, copy))
        return ET_OK;
    free(copy);
    return ET_ERR_MEMORY;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static int visit(et_paths *paths, FTS *walk, FTSENT *entry, int *others, const et_log *log)
{
    const char *name = entry->fts_name;
    if (entry->fts_level > FTS_ROOTLEVEL && (name[0] == '.' || is_among(name, litter))) {
        fts_set(walk, entry, FTS_SKIP);
        return ET_OK;
    }
    switch (entry->fts_info) {
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        return et_fail(log, ET_ERR_IO, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    case FTS_F:
    case FTS_SLNONE: /* whoever opens a broken link says so */
        if (is_photo_or_video(name))
            return append(paths, entry->fts_path);
        et_say(log, ET_LOG_DEBUG, "%s: not named like a photo or video", entry->fts_path);
        ++*others;
        return ET_OK;
    default: return ET_OK;
    }
}

int et_paths_add(et_paths *paths, const char *path, const et_log *log)
{
    if (!et_is_folder(path))
        return append(paths, path);
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return ET_ERR_MEMORY;
    const int before = paths->count;
    int err = ET_OK, others = 0;
    for (FTSENT *entry; err != ET_ERR_MEMORY && (entry = fts_read(walk));) {
        const int status = visit(paths, walk, entry, &others, log);
        err = status ? status : err;
    }
    if (!err && errno) /* fts_read clears it at the true end */
        err = et_fail(log, ET_ERR_IO, "%s: %s", path, strerror(errno));
    fts_close(walk);
    if (!err && paths->count == before)
        return et_fail(log, ET_ERR_NOT_FOUND, "%s: no photos or videos in this folder", path);
    if (others)
        et_say(log, ET_LOG_INFO, "%s: passed over %d file%s not named like a photo or video", path,
               others, others == 1 ? "" : "s");
    return err;
}
