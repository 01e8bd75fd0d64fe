// Beachcomber: search the shore with two dice. A shell is worth 1 and a pearl 3.
// Go home with your bag before the third wave washes it away.
//
// Crabs are worth nothing, but are counted: see `--of crabs`.
const SHORE = ["shell", "shell", "pearl", "crab", "wave", "wave"];

fn setup() {
    #{ title: "Beachcomber", options: #{ tide: 3, capacity: 20 } }
}

fn start() { #{ bag: 0, waves: 0 } }

fn step() {
    let found = roll(2, SHORE);
    tally("crabs", found.count("crab"));
    this.waves += found.count("wave");
    if this.waves >= option("tide") {
        say("The tide takes your bag.");
        finish();
        return;
    }
    this.bag = min(this.bag + found.count("shell") + 3 * found.count("pearl"), option("capacity"));
    if this.bag == option("capacity") || choose("Search on?", ["search", "home"]) == "home" {
        score(this.bag);
        finish();
    }
}
