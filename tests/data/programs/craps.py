import random
import time


def roll():
    return random.randint(1, 6)


seed = int(input("Seed: "))
print(seed)
random.seed(time.time() if seed < 0 else seed)
wins = losses = money = target = 0
while True:
    key = input("Enter r to roll, q to quit: ")
    print(key)
    if key == "q":
        break
    if key not in ["r"]:
        continue
    dice = [roll(), roll()]
    total = sum(dice)
    if True:
        print("Dice", dice, "total", total)
    money += total == 7
    won = total == target if target else total in (7, 11)
    lost = total == 7 if target else total in (2, 3, 10, 12)
    if won or lost:
        wins, losses, target = wins + won, losses + lost, 0
        money += 9 if won else -10
        print("Won!" if won else "Lost!", "-" * 38, sep="\n")
        print(f"wins {wins}, losses {losses}, money ${money}")
    elif not target:
        target = total
        print("Point:", target)
    # after the roll
print(f"wins {wins}, losses {losses}, money ${money}")
rolls = [roll() for _ in range(50000)]
for face in range(1, 7):
    print(face, rolls.count(face))
