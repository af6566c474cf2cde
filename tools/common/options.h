/* Command lines, parsed from a table that also prints the help. */
#ifndef TOOLS_COMMON_OPTIONS_H
#define TOOLS_COMMON_OPTIONS_H

#include <stdbool.h>

enum { EXIT_USAGE = 2, MAX_OPTIONS = 48, MAX_REPEATS = 256 };

/* The values of an option that may be given more than once. */
typedef struct text_list {
    const char *items[MAX_REPEATS];
    int count;
} text_list;

/* Set one target, which holds the default until the option is given. Use designators:
 *     {.name = "fps", .value = "N", .help = "frames a second", .number = &fps, .high = 1000} */
typedef struct cli_option {
    const char *name;  /* without its dashes; NULL ends a table */
    char letter;       /* the short form, if there is one */
    const char *value; /* what the help calls the value; NULL for a flag */
    const char *help;  /* wrapped when it is printed */
    bool required;
    bool *flag;
    const char **text;
    text_list *list;
    int *integer;    /* from `low` to `high` */
    double *number;  /* from `low` to `high`; "5%" is 0.05 where `high` is at most 1 */
    double *seconds; /* "90.5", "1:30.5" or "0:01:30.5" */
    int *choice;     /* the index in `choices`, which NULL ends; an empty one is never chosen */
    const char *const *choices;
    /* For any other value: returns NULL, or what was expected, such as "WIDTHxHEIGHT". */
    const char *(*parse)(void *target, const char *text);
    void *target;
    double low, high;
} cli_option;

typedef struct cli_usage {
    const char *synopsis; /* what follows the command's name; one line for each form */
    const char *about;    /* printed as it is */
    const char *examples; /* printed indented */
    const cli_option *options;
    int least, most; /* operands; a `most` of -1 sets no limit */
} cli_usage;

typedef struct cli_arguments {
    const char *command; /* as messages call it, such as "eigentrack track" */
    char **items;        /* before parsing, an argv; afterwards, the operands */
    int count;
} cli_arguments;

/* Stores the options, which may stand among the operands. Exits after --help or wrong usage, so
 * call it before anything is opened. */
void options_parse(cli_arguments *arguments, const cli_usage *usage);

/* Says what is wrong with the command line, and exits with EXIT_USAGE. */
__attribute__((format(printf, 2, 3))) _Noreturn void options_refuse(const cli_arguments *arguments,
                                                                    const char *format, ...);

#endif
