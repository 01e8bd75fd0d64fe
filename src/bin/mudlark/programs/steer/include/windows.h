/* Stands for each header that only Windows has. Its console calls do nothing. */
#pragma once
#pragma GCC system_header
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef void *HANDLE;
typedef unsigned long DWORD;
typedef unsigned short WORD;
typedef struct { short X, Y; } COORD;
enum { STD_OUTPUT_HANDLE, CP_UTF8, FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };

static inline HANDLE GetStdHandle(int which) { return which ? NULL : stdout; }
static inline int mudlark_key(void) {
    int key = getchar(), rest = key;
    while (rest != '\n' && rest != EOF) rest = getchar();
    return key == '\n' ? '\r' : key;
}

#define getch mudlark_key
#define _getch mudlark_key
#define getche mudlark_key
#define _getche mudlark_key
#define Sleep(milliseconds) usleep((milliseconds) * 1000)
#define _tmain(...) main(void)
#define clrscr() ((void)0)
#define Beep(...) ((void)0)
#define SetConsoleCP(...) ((void)0)
#define SetConsoleCursorPosition(...) ((void)0)
#define SetConsoleOutputCP(...) ((void)0)
#define SetConsoleTextAttribute(...) ((void)0)
#define SetConsoleTitle(...) ((void)0)
