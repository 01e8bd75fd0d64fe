// no `fn start()`
fn step() { finish(); }
