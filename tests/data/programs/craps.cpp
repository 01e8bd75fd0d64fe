#include <cstdlib>
#include <ctime>
#include <iostream>
using namespace std;

int roll() { return rand() % 6 + 1; }

int main() {
    long seed;
    cout << "Seed, please: ";
    cin >> seed;
    cout << seed << endl;
    srand(seed < 0 ? time(0) : seed);
    int wins = 0, losses = 0, money = 0, target = 0;
    while (true) {
        char key = 'q';
        cout << "r rolls and q quits: ";
        cin >> key;
        cout << key << endl;
        if (key == 'q') break;
        if (key != 'r') continue;
        int a = roll(), b = roll(), sum = a + b;
        if (true) cout << a << " and " << b << " for a value of " << sum << endl;
        if (sum == 7) money += 1;
        bool won = target ? sum == target : sum == 7 || sum == 11;
        bool lost = target ? sum == 7 : sum == 2 || sum == 3 || sum == 10 || sum == 12;
        if (won || lost) {
            (won ? wins : losses) += 1;
            money += won ? 9 : -10;
            target = 0;
            cout << (won ? "You win" : "You lose") << "\n--------------------------------------\n";
            cout << "Wins: " << wins << " Losses: " << losses << " Money: " << money << endl;
        } else if (!target) {
            target = sum;
            cout << "Your target is " << target << endl;
        }
        /* after the roll */
    }
    cout << "Wins: " << wins << " Losses: " << losses << " Money: " << money << endl;
    int counts[7] = {0};
    for (int i = 0; i < 50000; i++) counts[roll()]++;
    for (int face = 1; face <= 6; face++) cout << face << ": " << counts[face] << endl;
}
