// Roll the dice. Any that shows a sticking face leaves play. A roll in which none sticks is added to the score, and any
// other scores nothing. Roll what is left, until every die is stuck.

fn setup() {
    #{ title: "Stuck in the Mud, strict", options: #{ dice: 5, sides: 6, stuck: [2, 5] } }
}

// How many dice are still in play.
fn start() {
    #{ dice: option("dice") }
}

fn step() {
    let faces = roll(this.dice, option("sides"));
    let stuck = faces.count(option("stuck"));
    if stuck == 0 { score(faces.sum()); }
    this.dice -= stuck;
    if this.dice == 0 { finish(); }
}
