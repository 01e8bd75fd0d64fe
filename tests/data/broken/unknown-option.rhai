// did you mean `target`
fn setup() { #{ options: #{ target: 7 } } }
fn start() { #{ dice: 2 } }
fn step() {
    score(option("traget"));
    finish();
}
