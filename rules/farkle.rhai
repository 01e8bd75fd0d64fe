// Roll six dice, keep some that score, then bank or roll the rest.
//
// A 1 is worth 100 and a 5 is worth 50. Three 1s are worth 1,000, and other
// triples 100 times their face; six alike are two triples. A roll in which
// nothing scores loses the turn's points. Once all six dice have scored, you
// may roll all six again. At the limit you must bank.

fn setup() {
    #{ title: "Farkle, one turn", options: #{ limit: 10000 } }
}

// "scoring" holds the dice that may be kept, between a roll and the choice.
// Many rolls offer the same ones, so two small steps solve faster than one.
fn start() {
    if option("limit") < 1 { throw "limit must be at least 1"; }
    #{ dice: 6, turn: 0, scoring: [] }
}

fn step() {
    if !this.scoring.is_empty() {
        this.keep_some();
    } else if this.turn >= option("limit") || this.turn > 0 && choose(["roll", "bank"]) == "bank" {
        score(this.turn);
        finish();
    } else {
        this.scoring = scoring_dice(roll(this.dice));
        if this.scoring.is_empty() {
            say(if this.turn > 0 { `Farkle! That loses the turn's ${this.turn} points.` } else { "Farkle!" });
            this.turn = 0;
            finish();
        }
    }
}

fn view() {
    [#{ label: "At stake", value: this.turn }, #{ label: "Dice in play", value: this.dice }]
}

fn scoring_dice(faces) {
    let scoring = [];
    for face in faces {
        if face == 1 || face == 5 || faces.count(face) >= 3 { scoring.push(face); }
    }
    scoring
}

fn keep_some() {
    let keeps = this.scoring.subsets();
    keeps.shift(); // keeping nothing is not allowed
    for face in [2, 3, 4, 6] {
        if face in this.scoring { keeps = keeps.filter(|kept| kept.count(face) % 3 == 0); }
    }
    let kept = choose("Keep which dice?", keeps);
    this.turn += worth(kept);
    this.dice -= kept.len();
    this.scoring = [];
    if this.dice == 0 { this.dice = 6; }
}

fn worth(kept) {
    let ones = kept.count(1);
    let fives = kept.count(5);
    let other_triples = (kept.sum() - ones - 5 * fives) / 3 * 100;
    ones / 3 * 1000 + ones % 3 * 100 + fives / 3 * 500 + fives % 3 * 50 + other_triples
}
