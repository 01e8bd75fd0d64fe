// needs two players
fn start() { #{ dice: 2 } }
fn step() {
    pass();
    finish();
}
