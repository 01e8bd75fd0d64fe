// cannot compare
fn start() { #{ dice: 2 } }
fn step() {
    try { if die() == "six" { score(1); } } catch { }
    finish();
}
