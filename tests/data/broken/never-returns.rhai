// does not return
fn start() { #{ dice: 2 } }
fn step() {
    loop { }
}
