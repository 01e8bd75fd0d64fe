// cannot compare an array with an integer
fn start() { #{ dice: 2 } }
fn step() {
    if roll(2) >= 7 { win(); } else { lose(); }
}
