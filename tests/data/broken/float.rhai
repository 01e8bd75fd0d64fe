// holds a float
fn start() { #{ dice: 2 } }
fn step() {
    this.dice = die() / 2.0;
    if die() == 6 { finish(); }
}
