// Climb from square 0 to square 100, up ladders and down chutes. A roll that would overshoot 100 stays put.
//
// The score is the number of moves, and low is best.

fn setup() {
    #{ title: "Chutes and Ladders", goal: "low", race: true }
}

fn start() {
    #{ square: 0 }
}

fn step() {
    let landed = this.square + die();
    score(1);
    if landed > 100 {
        say(`That would pass 100, so stay on ${this.square}.`);
        return;
    }
    this.square = leads_to(landed);
    if this.square == landed { say(`On to ${landed}.`); }
    if this.square > landed { say(`Up a ladder, from ${landed} to ${this.square}.`); }
    if this.square < landed { say(`Down a chute, from ${landed} to ${this.square}.`); }
    if this.square == 100 { finish(); }
}

fn leads_to(square) {
    switch square {
        1 => 38, 4 => 14, 9 => 31, 21 => 42, 28 => 84, 36 => 44, 51 => 67, 71 => 91, 80 => 100,
        16 => 6, 47 => 26, 49 => 11, 56 => 53, 62 => 19, 64 => 60, 87 => 24, 93 => 73, 95 => 75, 98 => 78,
        _ => square
    }
}

fn view() {
    let jumps = [];
    for square in 1..=100 {
        if leads_to(square) != square { jumps.push([square, leads_to(square)]); }
    }
    #{ squares: 100, at: this.square, jumps: jumps }
}
