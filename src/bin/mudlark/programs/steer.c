/* Linked into a C or C++ program, ahead of the C library: it gives chosen dice, and a clock that does not wait.
 * Each function is weak, so that a program's own function of the same name wins. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

/* A loop that waits for the clock to move gets a second for each so many looks. */
#define LOOKS_A_SECOND 1000

static double slept;

static FILE *open_named_by(const char *variable) {
    const char *path = getenv(variable);
    return path ? fopen(path, "r") : NULL;
}

WEAK int rand(void) {
    static int (*real_rand)(void);
    static FILE *draws;
    int draw;
    if (!real_rand) {
        real_rand = (int (*)(void))dlsym(RTLD_NEXT, "rand");
        draws = open_named_by("MUDLARK_DRAWS");
    }
    if (draws && fscanf(draws, "%d", &draw) == 1) return draw;
    if (draws) fclose(draws);
    draws = NULL;
    return real_rand();
}

WEAK time_t time(time_t *out) {
    static long looks;
    long now = 0;
    FILE *clock = open_named_by("MUDLARK_CLOCK");
    if (clock && fscanf(clock, "%ld", &now) != 1) now = 0;
    if (clock) fclose(clock);
    now += (long)slept + looks++ / LOOKS_A_SECOND;
    if (out) *out = now;
    return now;
}

WEAK unsigned sleep(unsigned seconds) {
    slept += seconds;
    return 0;
}

WEAK int usleep(useconds_t microseconds) {
    slept += microseconds / 1e6;
    return 0;
}

WEAK int nanosleep(const struct timespec *wanted, struct timespec *left) {
    (void)left;
    slept += wanted->tv_sec + wanted->tv_nsec / 1e9;
    return 0;
}

/* Programs call this to clear the screen or to pause. */
WEAK int system(const char *command) {
    (void)command;
    return 0;
}
