// not allowed
fn start() { #{ dice: 2 } }
fn step() {
    eval("finish()");
}
