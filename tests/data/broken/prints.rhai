// not allowed
fn start() { #{ dice: 2 } }
fn step() {
    print(1);
    finish();
}
