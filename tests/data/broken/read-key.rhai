// no key `dise`
fn start() { #{ dice: 2 } }
fn step() {
    score(roll_total(this.dise));
    finish();
}
