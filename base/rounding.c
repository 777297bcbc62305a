#include "base/rounding.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double four_figures(double value)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%.4g", value);
    return strtod(digits, NULL);
}

double round_number(int index)
{
    static const double leads[] = {1, 2, 5};
    int decade = (int)floor(index / 3.0);

    return leads[index - 3 * decade] * pow(10, decade);
}
