/* Numbers as people like to read them. */
#pragma once

double four_figures(double value);

/* The series 1, 2, 5, 10, 20, 50 and so on, which goes below 1 for a negative index. */
double round_number(int index);
