// it is not there
fn start() { #{ dice: 2 } }
fn step() {
    score(roll(2).without([1]).sum());
    finish();
}
