// A craps shooter keeps the dice until a 7 comes after a point. The score is the number of rolls.
//
// That last 7 counts too. The tally "points" counts the points made.

fn setup() {
    #{ title: "A craps shooter's hand" }
}

fn start() {
    #{ point: 0 }
}

fn step() {
    let total = roll_total(2);
    score(1);
    if this.point == 0 {
        if total in [4, 5, 6, 8, 9, 10] {
            this.point = total;
            say(`The point is ${total}.`);
        }
    } else if total == this.point {
        say("Point made.");
        tally("points", 1);
        this.point = 0;
    } else if total == 7 {
        say("Seven out.");
        finish();
    }
}
