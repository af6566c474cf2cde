/* The formats. To add one, write its file, declare it here, and list it in sink.c. */
#ifndef ET_OUTPUT_FORMATS_H
#define ET_OUTPUT_FORMATS_H

#include "output/sink.h"

extern const et_format et_format_jsonl, et_format_csv, et_format_results;

#endif
