/* The experiments of the two papers that eigentrack comes from, on anyone's faces. */
#include "commands.h"

#include <malloc.h>

static const cli_command commands[] = {
    {"show", run_show, "draw the mean face, eigenfaces and eigenvalues"},
    {"nearest", run_nearest, "recognise with one PCA of everyone and the nearest neighbours"},
    {"subspaces", run_subspaces, "recognise with one PCA a person and the projection distance"},
    {"compress", run_compress, "shrink a picture to a quarter, with the filter that restores it"},
    {"restore", run_restore, "bring a compressed picture back to its size"},
    {"compare", run_compare, "show a picture before and after each way of restoring it"},
    {"papers", run_papers, "compute every table and figure of both papers"},
    {0},
};

int main(int argc, char **argv)
{
    /* Every trial wants megabytes, and the kernel would clear them anew each time. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    static const cli_program program = {
        .name = "eigenfaces",
        .about = "Recognises, draws and compresses faces with principal components.",
        .examples = "  eigenfaces show -o figures faces/\n"
                    "  eigenfaces subspaces faces/ who-1.png who-2.png\n"
                    "  eigenfaces compress -o small.png photo.jpg\n",
        .commands = commands};
    return cli_main(&program, argc, argv);
}
