// only during `step`
fn start() { #{ face: die() } }
fn step() { finish(); }
