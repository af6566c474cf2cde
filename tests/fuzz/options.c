/* The bytes are a command line, a word a line, and also a file for --inputs-from. What is accepted
 * lies in its range. mk/test.mk has the linker send the parser's exit here. */
#include "../../tools/eigentrack/live.h"
#include "base/spool.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_WORDS = 2 * MAX_REPEATS };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
_Noreturn void leave_parser(int status) __asm__("__wrap_exit");

_Noreturn void really_exit(int status) __asm__("__real_exit");

static jmp_buf refused;
static bool parsing;

void leave_parser(int status)
{
    if (!parsing)
        really_exit(status);
    if (status != EXIT_USAGE && status != EXIT_SUCCESS)
        abort();
    longjmp(refused, 1);
}

static void parse(cli_state *cli, const char *list)
{
    cli_job job = {.cli = cli};
    cli_live live = {.job = &job};
    int count = 1, choice = 0;
    double share = 0;
    const cli_option own[] = {
        output_option(&job, false),
        start_option(&job),
        {.name = "count", .value = "N", .help = "", .integer = &count, .low = 1, .high = 9},
        {.name = "share", .value = "S", .help = "", .number = &share, .high = 1},
        {.name = "choice",
         .value = "C",
         .help = "",
         .choice = &choice,
         .choices = (const char *[]){"a", "b", NULL}},
        {0},
    };
    cli_option all[MAX_OPTIONS];
    live_add_options(&live, own, all);
    optind = 0;
    options_parse(&cli->arguments, &(cli_usage){"", "", "", all, .most = -1});
    if (count < 1 || count > 9 || !(share >= 0 && share <= 1) || choice > 1 ||
        !(job.job.start >= 0))
        abort();
    for (int i = 0; i < job.job.ignored_count; i++)
        if (!(job.job.ignored[i].box.w > 0) || !isfinite(job.job.ignored[i].box.x))
            abort();
    live.list = list;
    if (live_apply(&live))
        abort();
    live_free(&live);
}

static void parse_to_the_end(cli_state *cli, const char *list)
{
    parsing = true;
    if (!setjmp(refused))
        parse(cli, list);
    parsing = false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *silence;
    if (!silence)
        stdout = stderr = silence = fopen("/dev/null", "we");
    char *text = strndup((const char *)data, size), *words[MOST_WORDS + 1] = {"fuzz"};
    cli_state cli = {.arguments = {"fuzz", words, 1}};
    for (char *rest = text; rest && cli.arguments.count < MOST_WORDS;)
        words[cli.arguments.count++] = strsep(&rest, "\n");
    const int list = memfd_create("list", MFD_CLOEXEC);
    if (et_write_all(list, data, size))
        parse_to_the_end(&cli, et_path_of(list).text);
    close(list);
    free(text);
    return 0;
}
