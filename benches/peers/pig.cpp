// Pig to 100, between a player who holds at 25 and one who holds at 20, as a careful C++ programmer writes it.
//   g++ -O3 -march=native pig.cpp -o pig && ./pig GAMES
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>

// xoshiro256++, with sixteen dice cut from each 64-bit word.
struct Dice {
    uint64_t s[4] = {0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 614};
    uint64_t word = 0;
    int left = 0;
    static uint64_t rotl(uint64_t x, int k) { return x << k | x >> (64 - k); }
    int die() {
        if (left-- == 0) {
            word = rotl(s[0] + s[3], 23) + s[0], left = 15;
            uint64_t t = s[1] << 17;
            s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= t, s[3] = rotl(s[3], 45);
        }
        __uint128_t wide = (__uint128_t)word * 6;
        word = (uint64_t)wide;
        return (int)(wide >> 64) + 1;
    }
};

static int turn(Dice &dice, int enough) {
    int pot = 0, face;
    do pot += face = dice.die(); while ((face != 1) & (pot < enough));
    return face == 1 ? 0 : pot;
}

int main(int, char **words) {
    long games = atol(words[1]), wins = 0;
    Dice dice;
    clock_t start = clock();
    for (long game = 0; game < games; game++) {
        int first = 100, other = 100;
        while ((first -= turn(dice, first < 25 ? first : 25)) > 0 && (other -= turn(dice, other < 20 ? other : 20)) > 0) {}
        wins += first <= 0;
    }
    printf("{\"answer\": %.6f, \"compute_s\": %.6f}\n", (double)wins / games, (double)(clock() - start) / CLOCKS_PER_SEC);
}
