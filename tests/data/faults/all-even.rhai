// Roll until a 6. Given that every roll was even, how many rolls on average?
fn start() { #{} }
fn step() {
    let face = die();
    given(face.is_even());
    score(1);
    if face == 6 { finish(); }
}
