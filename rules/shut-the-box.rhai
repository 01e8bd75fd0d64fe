// Roll two dice and shut tiles that add up to the roll. Shut them all to win.
//
// If no tiles fit, you lose, and score the total of those still open. With
// one_die=true you roll one die once the open tiles total 6 or less.

fn setup() {
    #{ title: "Shut the Box", goal: "win", totals: "low", options: #{ tiles: 9, one_die: false } }
}

fn start() {
    if option("tiles") < 1 { throw "tiles must be at least 1"; }
    let open = [];
    for tile in 1..=option("tiles") { open.push(tile); }
    #{ open: open }
}

fn step() {
    let dice = if option("one_die") && this.open.sum() <= 6 { 1 } else { 2 };
    let ways = ways_to_make(roll_total(dice), this.open);
    if ways.is_empty() {
        score(this.open.sum());
        lose();
        return;
    }
    this.open = this.open.without(choose("Shut which tiles?", ways));
    if this.open.is_empty() { win(); }
}

// Every handful of these tiles that adds up to the total.
fn ways_to_make(total, tiles) {
    let ways = [];
    while !tiles.is_empty() {
        let top = tiles.pop();
        if top == total { ways.push([top]); }
        if top < total {
            for rest in ways_to_make(total - top, tiles) { ways.push(rest + [top]); }
        }
    }
    ways
}
