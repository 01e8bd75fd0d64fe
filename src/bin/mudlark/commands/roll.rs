//! `mudlark roll`

use mudlark::Dice;
use mudlark::app::answers::Rolls;
use mudlark::app::report;

use crate::args;
use crate::failure::Result;
use crate::progress::with_bar;
use crate::screen::{self, Screen};
use crate::seed::{self, Seed};

pub fn run(arguments: &args::Roll, screen: &mut Screen) -> Result {
    let rolls =
        Rolls::parse(&arguments.notation.join(" "))?.repeated("--times", &arguments.times)?;
    let generator = seed::generator(&arguments.dice)?;
    let seed = Seed::new(seed::given(arguments.dice.seed.as_deref(), generator)?);
    let dice = Dice::with_generator(generator, seed.number)?;
    if arguments.histogram {
        rolls.check_histogram()?;
    }
    if !arguments.json {
        seed.announce();
        if let Some(reading) = rolls.reading() {
            screen::aside(format_args!("Read as {reading}."));
        }
    }
    if arguments.histogram {
        let totals = with_bar(|watch| rolls.totals(dice, watch))?;
        if arguments.json {
            return screen.json(&report::rolls::histogram_json(
                seed.number,
                generator,
                &totals,
            ));
        }
        return screen.show(&report::rolls::histogram(&totals));
    }
    if arguments.json {
        return screen.json(&report::rolls::json(seed.number, generator, &rolls, &dice));
    }
    let is_plain = rolls.reading().is_none();
    rolls
        .each(dice)
        .try_for_each(|rolled| screen.line(report::rolls::line(&rolled?, is_plain)))
}
