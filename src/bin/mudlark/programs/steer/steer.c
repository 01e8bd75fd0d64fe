/* Linked into a C or C++ program, ahead of the C library, so that its random numbers and clocks are the grader's.
 * `marks.rs` has the protocol. Each function is weak, so that a program's own function of the same name wins. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <stdio_ext.h>
#endif

#define WEAK __attribute__((weak))
#define LONGEST_CYCLE 4096

static long long reply[LONGEST_CYCLE];
static int is_seeded, cycle_length;

static void mark(char kind, long long number) {
    printf("\036%c%lld\037", kind, number);
    fflush(stdout);
}

/* Returns how many numbers came. */
static int ask(char kind, long long number) {
    static FILE *replies;
    int count = 0;
    if (!replies) replies = fopen(getenv("MUDLARK_REPLIES"), "r");
    mark(kind, number);
    if (!replies || fscanf(replies, "%d", &count) != 1) _exit(1);
    for (int at = 0; at < count; at++)
        if (fscanf(replies, "%lld", &reply[at % LONGEST_CYCLE]) != 1) _exit(1);
    return count < LONGEST_CYCLE ? count : LONGEST_CYCLE;
}

long long mudlark_draw(long long range) {
    static long long cycle[LONGEST_CYCLE];
    static int at;
    if (cycle_length < 2) {
        cycle_length = ask('d', range);
        for (int place = 0; place < cycle_length; place++) cycle[place] = reply[place];
    }
    at = cycle_length < 2 ? 0 : at % cycle_length;
    return range ? cycle[at++] % range : cycle[at++];
}

/* Once the dice go round by themselves there may be thousands, so nothing more is asked or told. */
void mudlark_seed(long long seed) {
    if (cycle_length < 2) mark('s', seed);
}

long long mudlark_now(void) {
    static long long now;
    if (cycle_length < 2) ask('c', 0);
    return now = cycle_length < 2 ? reply[0] : now + 10;
}

WEAK void srand(unsigned seed) {
    is_seeded = 1;
    mudlark_seed(seed);
}

/* The C standard has an unseeded generator act as if it were given 1. */
WEAK int rand(void) {
    if (!is_seeded) srand(1);
    return (int)mudlark_draw(0);
}

WEAK void srandom(unsigned seed) { srand(seed); }
WEAK long random(void) { return rand(); }
WEAK void srand48(long seed) { srand((unsigned)seed); }
WEAK long lrand48(void) { return rand(); }
WEAK double drand48(void) { return rand() / 2147483648.0; }
WEAK unsigned arc4random(void) { return (unsigned)mudlark_draw(0); }
WEAK unsigned arc4random_uniform(unsigned range) { return (unsigned)mudlark_draw(range); }

WEAK time_t time(time_t *out) {
    time_t now = mudlark_now() / 1000;
    if (out) *out = now;
    return now;
}

WEAK clock_t clock(void) {
    static long long began;
    if (!began) began = mudlark_now() / 1000000 * 1000000;
    return (mudlark_now() - began) * (CLOCKS_PER_SEC / 1000);
}

WEAK int clock_gettime(clockid_t which, struct timespec *out) {
    long long now = mudlark_now();
    (void)which;
    *out = (struct timespec){now / 1000, now % 1000 * 1000000};
    return 0;
}

WEAK int gettimeofday(struct timeval *out, void *zone) {
    long long now = mudlark_now();
    (void)zone;
    *out = (struct timeval){now / 1000, now % 1000 * 1000};
    return 0;
}

WEAK int usleep(useconds_t microseconds) {
    mark('z', microseconds / 1000);
    return 0;
}

WEAK unsigned sleep(unsigned seconds) {
    mark('z', seconds * 1000LL);
    return 0;
}

WEAK int nanosleep(const struct timespec *wanted, struct timespec *left) {
    (void)left;
    mark('z', wanted->tv_sec * 1000LL + wanted->tv_nsec / 1000000);
    return 0;
}

/* Programs call this to clear the screen or to pause. */
WEAK int system(const char *command) {
    (void)command;
    return 0;
}

/* This is `ios::sync_with_stdio`. Were it turned off, `cout` would fall out of order with the marks. */
WEAK _Bool _ZNSt8ios_base15sync_with_stdioEb(_Bool on) {
    (void)on;
    return 1;
}

#ifdef __GLIBC__
/* On Windows, flushing the input throws away the rest of the line, and programs count on it. */
WEAK int fflush(FILE *stream) {
    if (stream == stdin) __fpurge(stdin);
    return stream == stdin ? 0 : fflush_unlocked(stream);
}
#endif

/* The sanitisers call these as they find something. */
WEAK const char *__asan_get_report_description(void);
WEAK void __ubsan_get_current_report_data(const char **, const char **, const char **, unsigned *, unsigned *, char **);

void __asan_on_error(void) { printf("\036m%s\037", __asan_get_report_description()); }

void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    /* Its own report comes next, and would be taken for the program's output. */
    if (!freopen("/dev/null", "w", stderr)) return;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    printf("\036m%s, on line %u of %s\037", message, line, file);
}
