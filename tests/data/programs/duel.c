#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int turn(const char *name) {
    int live = 5, score = 0;
    printf("%s to play\n", name);
    while (live > 0) {
        int rolled = live;
        printf("Dice:");
        for (int i = 0; i < rolled; i++) {
            int face = rand() % 6 + 1;
            printf(" %d", face);
            if (face == 2 || face == 5) live--; else score += face;
        }
        printf("\n%s has %d\n", name, score);
    }
    return score;
}

int main(void) {
    srand(time(NULL));
    int first = turn("Red"), second = turn("Blue");
    printf("Final: Red %d, Blue %d\n", first, second);
    if (first == second) puts("It is a tie");
    else if (first > second) puts("Red wins");
    else puts("Blue wins");
}
