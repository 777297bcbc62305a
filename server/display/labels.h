/* Figures as text, each to the precision that it deserves. */
#pragma once

#include "base/text.h"

struct label whole_label(double number);                /* "25,000,000" */
struct label duration_label(double microseconds);       /* "82.46 µs", "2.651 ms" */
struct label rough_duration_label(double microseconds); /* "82.5 µs": for a modelled time */
struct label rate_label(double rate);                   /* "0.125", "2,425" */
struct label percent_label(double share);               /* "0.42%", "77%" */

/* The fewest digits that tell the value from its neighbours, so that 0.1f reads as 0.1. */
struct label value_label(double number);

/* "1,025" and "1025". Both are empty for 0. */
struct label nonzero_label(uint64_t count);
struct label number_label(uint64_t number); /* of a line, a rank or a submission */

bool is_exact_integer(double number);
