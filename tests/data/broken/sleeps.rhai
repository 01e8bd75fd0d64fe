// not allowed
fn start() { #{ dice: 2 } }
fn step() {
    sleep(100);
    finish();
}
