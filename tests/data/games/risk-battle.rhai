// A Risk battle, fought to the last army: up to three dice attack and up to two
// defend. The highest dice are paired off, and a tie goes to the defender.
//
// `attackers` leaves out the army that must stay at home. The score is the
// number of attackers who survive.
fn setup() {
    #{ title: "Risk battle", goal: "win", options: #{ attackers: 10, defenders: 10 } }
}

fn start() { #{ attackers: option("attackers"), defenders: option("defenders") } }

fn step() {
    let attack = roll(min(this.attackers, 3));
    let defence = roll(min(this.defenders, 2));
    while !attack.is_empty() && !defence.is_empty() {
        if attack.pop() > defence.pop() { this.defenders -= 1; } else { this.attackers -= 1; }
    }
    say(`${this.attackers} attacking, ${this.defenders} defending`);
    if this.attackers == 0 {
        lose();
    } else if this.defenders == 0 {
        score(this.attackers);
        win();
    }
}
