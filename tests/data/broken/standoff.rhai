// stall for ever
fn setup() { #{ players: 2 } }
fn start() { #{ dice: 2 } }
fn step() {
    if choose(["roll", "wait"]) == "wait" { pass(); } else if die() == 6 { win(); } else { lose(); }
}
