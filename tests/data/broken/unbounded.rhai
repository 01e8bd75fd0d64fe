// without bound
fn start() { #{ dice: 2 } }
fn step() {
    if choose(["stop", "again"]) == "stop" { finish(); } else { score(die()); }
}
