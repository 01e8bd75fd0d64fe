// takes no arguments
fn start() { #{} }
fn step(state) { finish(); }
