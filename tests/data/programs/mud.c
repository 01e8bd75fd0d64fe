#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define STUCK (-1) // A die that is out of play

void a(int *dice) {
    int i;
    for (i = 0; i < 5; i++) dice[i] = 0;
}

int one(void) { return rand() % 6 + 1; }

int b(int *dice, int sum) {
    for (int i = 0; i < 5; i++) {
        if (dice[i] == STUCK) continue;
        dice[i] = one();
        if (dice[i] != 2 && dice[i] != 5) sum += dice[i];
    }
    return sum;
}

void c(int *dice, int sum) {
    for (int i = 0; i < 5; i++) {
        if (dice[i] == STUCK) printf("Stuck\t"); else printf("%d\t", dice[i]);
    }
    printf("%d\n", sum);
}

int d(int *dice) {
    int out = 0;
    for (int i = 0; i < 5; i++) {
        if (dice[i] == 2 || dice[i] == 5) dice[i] = STUCK;
        out += dice[i] == STUCK;
    }
    return out == 5;
}

int main(void) {
    int dice[5] = {1, 1, 1, 1, 1}, sum = 0;
    srand(time(NULL));
    a(dice);
    puts("Die#1\tDie#2\tDie#3\tDie#4\tDie#5\tSUM");
    while (!d(dice)) {
        sum = b(dice, sum);
        c(dice, sum);
    }
    c(dice, sum); /* the last row */
    printf("Your final score: %d\n", sum);
}
