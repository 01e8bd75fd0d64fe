import java.util.Random;
import java.util.Scanner;

public class Craps {
    static Random random;

    static int roll() {
        return random.nextInt(6) + 1;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Enter a seed: ");
        long seed = in.nextLong();
        System.out.println(seed);
        random = new Random(seed < 0 ? System.nanoTime() : seed);
        int wins = 0, losses = 0, money = 0, target = 0;
        while (true) {
            System.out.print("[r]oll or [q]uit? ");
            char key = in.next().charAt(0);
            System.out.println(key);
            if (key == 'q') break;
            if (key != 'r') continue;
            int a = roll(), b = roll(), sum = a + b;
            if (true) System.out.println("You rolled " + a + " and " + b + " for a value of " + sum);
            if (sum == 7) money += 1;
            boolean won = target > 0 ? sum == target : sum == 7 || sum == 11;
            boolean lost = target > 0 ? sum == 7 : sum == 2 || sum == 3 || sum == 10 || sum == 12;
            if (won || lost) {
                if (won) wins++; else losses++;
                money += won ? 9 : -10;
                target = 0;
                System.out.println((won ? "You win" : "You lose") + "\n--------------------------------------");
                System.out.println("Wins: " + wins + " Losses: " + losses + " Money: " + money);
            } else if (target == 0) {
                target = sum;
                System.out.println("The target is " + target);
            }
            /* after the roll */
        }
        System.out.println("Wins: " + wins + " Losses: " + losses + " Money: " + money);
        int[] counts = new int[6];
        for (int i = 0; i < 50000; i++) counts[roll() - 1]++;
        for (int face = 0; face < 6; face++) System.out.println((face + 1) + ": " + counts[face]);
    }
}
