// no `fn step()`
fn start() { #{ dice: 2 } }

