// did you mean `players`
fn setup() { #{ player: 2 } }
fn start() { #{ dice: 2 } }
fn step() { finish(); }
