// later version
fn setup() { #{ format: 2, deck: 52 } }
fn start() { #{ dice: 2 } }
fn step() { finish(); }
