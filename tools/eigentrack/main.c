#include "cli.h"

static const cli_command commands[] = {
    {"enroll", run_enroll, "add people to a gallery, from photos and clips"},
    {"people", run_people, "list the people in a gallery"},
    {"rename", run_rename, "give a person another name"},
    {"merge", run_merge, "join entries that are one person"},
    {"forget", run_forget, "remove people without a trace"},
    {"track", run_track, "find, follow and name the faces in videos and photos"},
    {"redact", run_redact, "hide faces in a video or a photo"},
    {"export", run_export, "name the faces in kept results, and write them in any format"},
    {"eval", run_eval, "measure right and wrong names on your own labelled files"},
    {"bench", run_bench, "measure the speed on your own video"},
    {"models", run_models, "download and check the nets"},
    {0},
};

int main(int argc, char **argv)
{
    static const cli_program program = {
        .name = "eigentrack",
        .about = "Says who is in a video, where and when.",
        .examples = "  eigentrack enroll -g people.db photos/\n"
                    "  eigentrack track -g people.db -o faces.csv -o annotated.mp4 meeting.mp4\n",
        .commands = commands};
    return cli_main(&program, argc, argv);
}
