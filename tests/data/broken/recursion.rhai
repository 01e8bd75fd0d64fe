// too deeply
fn start() { #{ dice: 2 } }
fn step() { again(); }
fn again() { again(); }
