// curly quote
fn start() { #{ dice: 2 } }
fn step() {
    say(“hello”);
    finish();
}
