"""`mud DICE`, `mud-strict DICE` or `craps LOSSES` in Storm: one die a step, with a capped score `s` in the state."""

import json
import sys
import tempfile

import stormpy
from timing import report


def scoring(chance: str, cap: int, rest: str) -> str:
    return " + ".join(f"{chance}:(s'=min(s+{face},{cap}))&{rest}" for face in (1, 3, 4, 6))


def mud(dice: int) -> tuple[str, str]:
    cap = 340 + 19 * dice
    rolls = scoring("1/6", cap, "(n'=n)")
    return f"n:[0..{dice}] init {dice}; s:[0..{cap}] init 0; [] n>0 -> 1/3:(n'=n-1) + {rolls};", "n=0"


def mud_strict(dice: int) -> tuple[str, str]:
    cap = 300 + 4 * dice
    rolls = scoring("1/4", cap, "(add'=add-1)")
    model = f"""n:[0..{dice}] init {dice}; s:[0..{cap}] init 0;
        i:[0..{dice}] init 0; k:[0..{dice}] init 0; add:[0..{dice}] init 0;
        [] n>0 & add=0 & i<n -> 1/3:(i'=i+1)&(k'=min(k+1,{dice})) + 2/3:(i'=i+1);
        [] n>0 & add=0 & i=n -> (n'=max(n-k,0))&(i'=0)&(k'=0)&(add'=k=0?n:0);
        [] add>0 -> {rolls};"""
    return model, "n=0"


def craps(losses: int) -> tuple[str, str]:
    def pay(money: int) -> str:
        return f"(p'=0)&(s'=min(s+({money}),1500))" + ("&(l'=l+1)" if money < 0 else "")

    ways = {total: 6 - abs(total - 7) for total in range(2, 13)}
    at_once = {7: 10, 11: 9, 2: -10, 3: -10, 10: -10, 12: -10}
    first = " + ".join(f"{n}/36:" + (pay(at_once[t]) if t in at_once else f"(p'={t})") for t, n in ways.items())
    model = f"p:[0..10] init 0; l:[0..{losses}] init 0; s:[{-10 * losses}..1500] init 0;"
    model += f"[] l<{losses} & p=0 -> {first};"
    for target in ways.keys() - at_once.keys():
        n = ways[target]
        model += f"[] l<{losses} & p={target} -> {n}/36:{pay(9)} + 6/36:{pay(-9)} + {30 - n}/36:true;"
    return model, f"l={losses}"


def solve(game: str, size: int) -> float:
    rules, done = {"mud": mud, "mud-strict": mud_strict, "craps": craps}[game](size)
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(f'dtmc module game {rules} [] {done} -> true; endmodule label "done" = {done};')
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    options = stormpy.BuilderOptions()
    options.set_build_state_valuations()
    options.set_build_all_labels()
    model = stormpy.build_model(program, options=options)
    # The quickest method that was found for each game.
    environment, methods = stormpy.Environment(), stormpy.environments.EquationSolverType
    method = methods.NATIVE if game == "mud-strict" else methods.TOPOLOGICAL
    environment.solver().set_linear_equation_solver_type(method)
    chances = stormpy.analysis.compute_steady_state_distribution(model, environment=environment)
    ends = model.labeling.get_states("done")
    return float(sum(json.loads(str(model.state_valuations.to_json(at)))["s"] * chances.get_value(at) for at in ends))


report(lambda: solve(sys.argv[1], int(sys.argv[2])))
