//! The rules that students most often get wrong, each as a change to an option.

use crate::rules::Game;
use crate::support::words::joined;

/// Other rules that a program may be following.
pub struct Slip {
    pub option: &'static str,
    pub value: String,
    pub cause: String,
}

pub fn usual_slips(game: &Game) -> Vec<Slip> {
    // Each item of a list in turn is left out.
    let omissions = |option, cause: &dyn Fn(i64) -> String| {
        let items = game.options.set_of(option).unwrap_or_default();
        let without = |&item: &i64| Slip {
            option,
            value: joined(items.iter().filter(|&&other| other != item), ","),
            cause: cause(item),
        };
        Vec::from_iter(items.iter().map(without))
    };
    let mut slips = Vec::new();
    if game.facts.dice_stick {
        slips.extend(omissions("stuck", &|face| {
            format!("a {face} does not stick")
        }));
    }
    if game.facts.is_for_money {
        slips.push(Slip {
            option: "seven",
            value: "0".to_owned(),
            cause: "a 7 went unpaid: no 7 in the file pays anything".to_owned(),
        });
        slips.extend(omissions("losers", &|total| {
            let as_in = if total == 10 {
                ", as in casino craps"
            } else {
                ""
            };
            format!("a first roll of {total} becomes the target{as_in}, where here it loses")
        }));
        slips.extend(omissions("winners", &|total| {
            format!("a first roll of {total} becomes the target, where here it wins")
        }));
    }
    slips
}
