// not allowed
import "other" as other;
fn start() { #{ dice: 2 } }
fn step() { finish(); }
