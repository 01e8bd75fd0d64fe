#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int roll(void) { return rand() % 6 + 1; }

int main(void) {
    int seed, wins = 0, losses = 0, money = 0, target = 0, counts[7] = {0};
    printf("Type a seed\n");
    scanf("%d", &seed);
    printf("You typed %d\n", seed);
    srand(seed < 0 ? time(NULL) : seed);
    for (;;) {
        char key = 'q';
        printf("Roll (r) or quit (q)? ");
        scanf(" %c", &key);
        printf("You typed %c\n", key);
        if (key == 'q') break;
        if (key != 'r') continue;
        int a = roll(), b = roll(), sum = a + b;
        if (1) printf("%d + %d = %d\n", a, b, sum);
        if (sum == 7) money += 1;
        int won = target ? sum == target : sum == 7 || sum == 11;
        int lost = target ? sum == 7 : sum == 2 || sum == 3 || sum == 10 || sum == 12;
        if (won || lost) {
            wins += won, losses += lost, money += won ? 9 : -10, target = 0;
            printf("%s\n----------\n%d up, %d down, purse $%d\n", won ? "Hurrah!" : "Alas.", wins, losses, money);
        } else if (!target) {
            printf("Now aim for %d\n", target = sum);
        }
        /* after the roll */
    }
    printf("%d up, %d down, purse $%d\n", wins, losses, money);
    for (int i = 0; i < 50000; i++) counts[roll()]++;
    for (int face = 1; face <= 6; face++) printf("%d came up %d times\n", face, counts[face]);
    return 0;
}
