// Roll two dice. A first roll among the winners wins, and one among the losers loses. Any other is the target, which must
// come again before a 7. A win pays, a loss costs, and every 7 pays a little too.

fn setup() {
    #{ title: "Craps", options: #{ win: 9, lose: 10, seven: 1, winners: [7, 11], losers: [2, 3, 10, 12] } }
}

// The target is 0 until there is one.
fn start() {
    #{ target: 0 }
}

fn step() {
    let dice = roll(2);
    let total = dice.sum();
    if total == 7 { score(option("seven")); }

    let is_first = this.target == 0;
    let has_won = if is_first { total in option("winners") } else { total == this.target };
    let has_lost = if is_first { total in option("losers") } else { total == 7 };
    if has_won {
        score(option("win"));
        win();
    } else if has_lost {
        score(-option("lose"));
        lose();
    } else if is_first {
        this.target = total;
    }
}
