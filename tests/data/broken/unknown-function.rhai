// did you mean `roll`
fn start() { #{ dice: 2 } }
fn step() {
    score(rol(2).sum());
    finish();
}
