import random

names = [input("First player's name: "), input("Second player's name: ")]
scores, seat = [0, 0], 0
while max(scores) < 100:
    print(f"{names[seat]} has the die")
    turn = 0
    while input("(r)oll or (h)old? ") == "r":
        face = random.randint(1, 6)
        print("Rolled", face)
        if face == 1:
            print("Bad luck\nThe turn is lost")
            turn = 0
            break
        turn += face
        print("Turn total:", turn)
    scores[seat] += turn
    print(f"{names[seat]} has a score of {scores[seat]}")
    seat = 1 - seat
print(names[1 - seat], "wins")
