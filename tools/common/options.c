#include "options.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 26, HELP_WIDTH = 80, FIRST_LONG = 256 };

void options_refuse(const cli_arguments *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)fprintf(stderr, "%s: ", arguments->command);
    (void)vfprintf(stderr, format, values);
    (void)fprintf(stderr, " (see '%s --help')\n", arguments->command);
    va_end(values);
    exit(EXIT_USAGE);
}

static void print_lines(const char *prefix, const char *text)
{
    while (*text) {
        const int length = (int)strcspn(text, "\n");
        printf("  %s%s%.*s\n", prefix, *prefix ? " " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_option(const cli_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    if (column > HELP_COLUMN - 2)
        column = HELP_WIDTH;
    for (const char *word = option->help; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        if (column + 1 + length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

_Noreturn static void print_help(const char *command, const cli_usage *usage)
{
    puts("Usage:");
    print_lines(command, usage->synopsis);
    printf("\n%s\n\nOptions:\n", usage->about);
    for (const cli_option *option = usage->options; option->name; option++)
        print_option(option);
    print_option(&(cli_option){.name = "help", .letter = 'h', .help = "show this help"});
    puts("\nExamples:");
    print_lines("", usage->examples);
    exit(fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* The parsers return NaN for what they cannot read, which no range holds. */
static double parse_number(const char *text, bool is_share)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text)
        return NAN;
    end += strspn(end, " ");
    if (is_share && *end == '%') {
        number /= 100;
        end++;
    }
    return end[strspn(end, " ")] ? NAN : number;
}

static double parse_seconds(const char *text)
{
    double seconds = 0;
    for (int field = 0; field < 3; field++) {
        char *end;
        const double part = strtod(text, &end);
        if (end == text || signbit(part) || !isfinite(part) || (field && part >= 60))
            break;
        seconds = seconds * 60 + part;
        if (*end != ':')
            return end[strspn(end, " ")] ? NAN : seconds;
        text = end + 1;
    }
    return NAN;
}

static void store_number(const cli_arguments *arguments, const cli_option *option, const char *text)
{
    const double number = parse_number(text, option->number && option->high <= 1);
    if (!(number >= option->low && number <= option->high) ||
        (option->integer && number != floor(number)))
        options_refuse(arguments, "--%s takes a %snumber from %.10g to %.10g, not '%s'",
                       option->name, option->integer ? "whole " : "", option->low, option->high,
                       text);
    if (option->integer)
        *option->integer = (int)number;
    else
        *option->number = number;
}

static void store_choice(const cli_arguments *arguments, const cli_option *option, const char *text)
{
    char listed[512] = "";
    for (int i = 0; option->choices[i]; i++) {
        if (*text && !strcasecmp(text, option->choices[i])) {
            *option->choice = i;
            return;
        }
        const size_t used = strlen(listed);
        const char *last_or_not = option->choices[i + 1] ? ", " : " or ";
        (void)snprintf(listed + used, sizeof listed - used, "%s%s", used ? last_or_not : "",
                       option->choices[i]);
    }
    options_refuse(arguments, "--%s takes %s, not '%s'", option->name, listed, text);
}

static void store(const cli_arguments *arguments, const cli_option *option, const char *text)
{
    const char *expected = NULL;
    if (option->flag) {
        *option->flag = true;
    } else if (!*text) {
        expected = option->value;
    } else if (option->text) {
        *option->text = text;
    } else if (option->list) {
        if (option->list->count == MAX_REPEATS)
            options_refuse(arguments, "--%s is given over %d times", option->name, MAX_REPEATS);
        option->list->items[option->list->count++] = text;
    } else if (option->seconds) {
        *option->seconds = parse_seconds(text);
        expected = isnan(*option->seconds) ? "seconds or H:MM:SS" : NULL;
    } else if (option->choice) {
        store_choice(arguments, option, text);
    } else if (option->parse) {
        expected = option->parse(option->target, text);
    } else {
        store_number(arguments, option, text);
    }
    if (expected)
        options_refuse(arguments, "--%s takes %s, not '%s'", option->name, expected, text);
}

/* The table as getopt_long wants it. */
typedef struct getopt_table {
    struct option longs[MAX_OPTIONS + 2];
    char shorts[2 * MAX_OPTIONS + 3];
    int count;
} getopt_table;

static getopt_table translate(const cli_option *options)
{
    getopt_table table = {.shorts = ":h"};
    char *next = strchr(table.shorts, '\0');
    for (; options[table.count].name && table.count < MAX_OPTIONS; table.count++) {
        const cli_option *option = &options[table.count];
        const int code = option->letter ? option->letter : FIRST_LONG + table.count;
        table.longs[table.count] = (struct option){option->name, !option->flag, NULL, code};
        if (option->letter)
            *next++ = option->letter;
        if (option->letter && !option->flag)
            *next++ = ':';
    }
    table.longs[table.count] = (struct option){"help", no_argument, NULL, 'h'};
    return table;
}

/* The index of the option that getopt_long calls `code`, or -1. */
static int find(const getopt_table *table, int code)
{
    for (int i = 0; i < table->count; i++)
        if (table->longs[i].val == code)
            return i;
    return -1;
}

_Noreturn static void refuse_option(const cli_arguments *arguments, const getopt_table *table)
{
    const int known = find(table, optopt);
    if (known >= 0)
        options_refuse(arguments, "--%s %s value", table->longs[known].name,
                       table->longs[known].has_arg ? "needs a" : "takes no");
    if (optopt && optopt != 'h')
        options_refuse(arguments, "unknown option '-%c'", optopt);
    options_refuse(arguments, "unknown option '%s'", arguments->items[optind - 1]);
}

void options_parse(cli_arguments *arguments, const cli_usage *usage)
{
    const getopt_table table = translate(usage->options);
    bool given[MAX_OPTIONS] = {false};
    int code;
    while ((code = getopt_long(arguments->count, arguments->items, table.shorts, table.longs,
                               NULL)) != -1) {
        if (code == 'h')
            print_help(arguments->command, usage);
        const int i = find(&table, code);
        if (i < 0)
            refuse_option(arguments, &table);
        if (given[i] && usage->options[i].text)
            options_refuse(arguments, "--%s is given twice", usage->options[i].name);
        store(arguments, &usage->options[i], optarg);
        given[i] = true;
    }
    for (int i = 0; i < table.count; i++)
        if (usage->options[i].required && !given[i])
            options_refuse(arguments, "--%s %s is missing", usage->options[i].name,
                           usage->options[i].value);
    arguments->items += optind;
    arguments->count -= optind;
    if (arguments->count < usage->least)
        options_refuse(arguments, "expected %.*s", (int)strcspn(usage->synopsis, "\n"),
                       usage->synopsis);
    if (usage->most >= 0 && arguments->count > usage->most)
        options_refuse(arguments, "unexpected argument '%s'", arguments->items[usage->most]);
}
