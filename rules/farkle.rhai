// One turn: roll six dice, keep some that score, then bank or roll the rest.
//
// A 1 is worth 100 and a 5 is worth 50. Three 1s are worth 1,000, and other
// triples 100 times their face; six alike are two triples. A roll in which
// nothing scores loses the turn's points. Once all six dice have scored, you
// may roll all six again. At the limit you must bank.

fn setup() {
    #{ title: "Farkle, one turn", options: #{ limit: 10000 } }
}

// A state is a moment to bank or roll, so "turn" must be in it.
fn start() {
    #{ dice: 6, turn: 0 }
}

fn step() {
    if this.turn >= option("limit") || this.turn > 0 && choose(["roll", "bank"]) == "bank" {
        score(this.turn);
        finish();
        return;
    }
    let keeps = scoring_keeps(roll(this.dice));
    if keeps.is_empty() {
        say("Farkle!");
        finish();
        return;
    }
    let kept = choose("Keep which dice?", keeps);
    this.turn += worth(kept);
    this.dice -= kept.len();
    if this.dice == 0 { this.dice = 6; }
}

// Every way to keep some dice so that each of them scores.
fn scoring_keeps(faces) {
    let scoring = [];
    let triple = 0;
    for face in faces {
        if face == 1 || face == 5 {
            scoring.push(face);
        } else if faces.count(face) >= 3 {
            scoring.push(face);
            triple = face;
        }
    }
    let keeps = scoring.subsets();
    keeps.shift();
    if triple == 0 { keeps } else { keeps.filter(|kept| whole_triples(kept)) }
}

fn whole_triples(kept) {
    kept.count(2) % 3 + kept.count(3) % 3 + kept.count(4) % 3 + kept.count(6) % 3 == 0
}

fn worth(kept) {
    let ones = kept.count(1);
    let fives = kept.count(5);
    let other_triples = (kept.sum() - ones - 5 * fives) / 3 * 100;
    ones / 3 * 1000 + ones % 3 * 100 + fives / 3 * 500 + fives % 3 * 50 + other_triples
}
