// too large
fn start() { #{ dice: 2 } }
fn step() {
    let text = "mud";
    loop { text += text; }
}
