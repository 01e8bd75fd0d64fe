// cannot end from the state dice=0
fn start() { #{ dice: 2 } }
fn step() {
    if this.dice > 0 && die() == 6 { finish(); }
    this.dice = 0;
}
