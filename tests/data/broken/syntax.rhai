// syntax error
fn start() { #{ dice: 2 } }
fn step() {
    let face = die()
    finish();
}
