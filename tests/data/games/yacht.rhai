// Yacht: roll five dice up to three times, keeping any you like between rolls.
// Five of a kind wins.
fn setup() {
    #{ title: "Yacht", goal: "win", options: #{ dice: 5, rolls: 3 } }
}

fn start() { #{ hand: [], rolls_left: option("rolls") } }

fn step() {
    let kept = choose("Keep which dice?", this.hand.subsets());
    let hand = kept + roll(option("dice") - kept.len());
    hand.sort();
    this.hand = hand;
    this.rolls_left -= 1;
    if hand.count(hand[0]) == hand.len() {
        win();
    } else if this.rolls_left == 0 {
        lose();
    }
}
