// The casino craps bet against the shooter, for a stake of 1.
//
// A first roll of 2 or 3 wins, 7 or 11 loses, and 12 is a push. Any other is
// the point: then a 7 wins, and the point loses.

fn setup() {
    #{ title: "Don't pass" }
}

fn start() {
    #{ point: 0 }
}

fn step() {
    let total = roll_total(2);
    if this.point == 0 {
        switch total {
            2 | 3 => collect(),
            7 | 11 => pay(),
            12 => finish(),
            _ => { this.point = total; say(`The point is ${total}.`); }
        }
    } else if total == 7 {
        collect();
    } else if total == this.point {
        pay();
    }
}

fn collect() { score(1); win(); }

fn pay() { score(-1); lose(); }
