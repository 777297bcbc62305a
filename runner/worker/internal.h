/* The judge's helper processes are the same binary, run as `judge internal ROLE`. */
#pragma once

/* For main to call first, with the words after "internal". Returns the exit status. */
int internal_main(int argc, char **argv);
