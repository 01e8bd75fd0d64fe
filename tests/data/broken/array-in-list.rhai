// cannot compare an array with an integer
fn start() { #{} }
fn step() {
    if roll(2) in [7, 11] { win(); } else { lose(); }
}
