// Roll the dice. Any that shows a sticking face leaves play, and the others are added to the score. Roll what is left,
// until every die is stuck.

fn setup() {
    #{ title: "Stuck in the Mud", options: #{ dice: 5, sides: 6, stuck: [2, 5] } }
}

// How many dice are still in play.
fn start() {
    #{ dice: option("dice") }
}

fn step() {
    let faces = roll(this.dice, option("sides"));
    let free = faces.filter(|face| !option("stuck").contains(face));
    score(free.sum());
    this.dice = free.len();
    if this.dice == 0 { finish(); }
}
