// two endings
fn start() { #{ dice: 2 } }
fn step() {
    if die() == 6 { win(); }
    lose();
}
