// Stake 1 on a number and roll three dice. It pays 1, 2 or 3 to 1 as it shows once, twice or three times.

fn setup() {
    #{ title: "Chuck-a-luck", options: #{ single: 1, double: 2, triple: 3 } }
}

fn start() {
    #{}
}

// Every number has the same odds, so the stake is always on 6.
fn step() {
    let hits = roll(3).count(6);
    if hits == 0 {
        score(-1);
        lose();
    } else {
        score(option(["single", "double", "triple"][hits - 1]));
        win();
    }
}
