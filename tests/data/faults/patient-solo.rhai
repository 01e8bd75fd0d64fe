// Risk 1 in 100 a roll, and a hundred rolls win for sure.
fn setup() { #{ goal: "win" } }
fn start() { #{ n: 0 } }
fn step() {
  if choose(["roll","stop"]) == "roll" { if die(100) == 1 { lose(); } this.n += 1; return; }
  if this.n >= 100 { win(); } else if die(4) == 1 { win(); } else { lose(); }
}
