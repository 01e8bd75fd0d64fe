// Three rolls of five dice to find a ship (6), its captain (5) and their crew (4).
//
// They are set aside in that order, or together. Find all three and you win,
// and the other two dice are your cargo, which is your score. While rolls are
// left you may throw the cargo again, both dice together.

fn setup() {
    #{ title: "Ship, Captain and Crew", options: #{ rolls: 3 } }
}

fn start() {
    if option("rolls") < 1 { throw "rolls must be at least 1"; }
    #{ wanted: [6, 5, 4], rolls: option("rolls") }
}

fn step() {
    let faces = roll(2 + this.wanted.len());
    this.rolls -= 1;
    while !this.wanted.is_empty() && this.wanted[0] in faces {
        let found = this.wanted.shift();
        faces = faces.without([found]);
        say(["The crew is aboard.", "The captain is aboard.", "You have a ship."][found - 4]);
    }
    if !this.wanted.is_empty() {
        if this.rolls <= 0 { lose(); }
    } else if this.rolls <= 0 || choose(`A cargo of ${faces.sum()}.`, ["keep", "roll"]) == "keep" {
        score(faces.sum());
        win();
    }
}
