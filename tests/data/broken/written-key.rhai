// did you mean `dice`
fn start() { #{ dice: 2 } }
fn step() {
    this.dise = die();
    if die() == 6 { finish(); }
}
