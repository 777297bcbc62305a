/* glibc keeps freed blocks for each thread, and the server has a thread for each connection: with
 * 500 that is 20 MB and more. Only GLIBC_TUNABLES turns those caches off, and only as a program
 * starts. */
#pragma once

/* Starts the program again with the caches off, unless the operator has set that variable. The
 * server's workers do not inherit the setting. To be called before there are threads. */
void allocator_restart_without_caches(char **argv);
