// unknown variable `dice`
fn start() { #{ dice: 2 } }
fn step() {
    score(roll_total(dice));
    finish();
}
