// overflow
fn start() { #{ dice: 2 } }
fn step() {
    this.dice *= 1000000007;
    if die() == 6 { finish(); }
}
