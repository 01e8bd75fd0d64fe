// goal: "win"
fn start() { #{ dice: 2 } }
fn step() {
    if choose([1, 6]) == die() { win(); } else { lose(); }
}
