//! The API that release 1.1 documents, item by item. A change that would break a program of that time stops this from
//! compiling. Add to it at each release, and change nothing that is here.

// Each signature is spelt out, however long.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Deref;
use std::str::FromStr;

use mudlark::*;

macro_rules! implements {
    ($kind:ty: $($bounds:tt)+) => {
        const _: fn() = {
            fn check<T: $($bounds)+>() {}
            check::<$kind>
        };
    };
}

implements!(Strategy: Send + Sync + Debug);
implements!(Figure: Send + Sync + Clone + Debug + PartialEq);
implements!(Findings<Figure>: Send + Sync + Clone + Debug);
implements!(Odds: Send + Sync + Clone + Debug + Deref<Target = Findings<Figure>>);
implements!(Question: Send + Sync + Clone + Debug);
implements!(Simulation: Send + Sync + Clone + Debug + Deref<Target = Findings<Estimate>>);
implements!(Checker: Send + Sync + Debug);
implements!(Report: Send + Sync + Clone + Debug);
implements!(Verdict: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display);
implements!(Dice: Send + Sync + Clone + Debug);
implements!(Generator: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Display + FromStr);
implements!(Match: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
implements!(Until: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display + FromStr);
implements!(Next: Send + Sync + Clone + Debug);
implements!(Play: Send + Sync + Clone + Debug);
implements!(About: Send + Sync + Clone + Debug);
implements!(Die: Send + Sync + Clone + Debug + PartialEq + Eq + Hash);
implements!(Ending: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash + PartialOrd + Ord);
implements!(Event: Send + Sync + Clone + Debug + PartialEq + Eq);
implements!(Game: Send + Sync + Clone + Debug);
implements!(Goal: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
implements!(MarkedDie: Send + Sync + Clone + Debug);
implements!(Stop: Send + Sync + Debug);
implements!(Table: Send + Sync);
implements!(Throw<'static>: Send + Sync + Debug);
implements!(Value: Send + Sync + Clone + Debug + PartialEq + Eq + Hash + PartialOrd + Ord + Display + From<i64> + From<bool> + From<&'static str> + From<String> + From<Vec<i64>>);
implements!(Estimate: Send + Sync + Clone + Copy + Debug + PartialEq);
implements!(Error: Send + Sync + Clone + Debug + Display + std::error::Error);
implements!(ErrorKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
implements!(Place: Send + Sync + Clone + Debug);
implements!(Progress: Send + Sync + Clone + Copy + Debug);
implements!(Watch: Send + Sync + Clone + Default + Debug);

/// Rules with only what an implementer must write.
struct Own;

impl Rules for Own {
    type State = u8;

    fn about(&self) -> About {
        About::new("Own")
    }

    fn start(&self) -> u8 {
        0
    }

    fn step(&self, _: &mut u8, table: &mut Table) -> Result<(), Stop> {
        table.finish();
        Ok(())
    }
}

const _: fn() = || {
    let _: fn(&Own, &u8) -> Vec<(String, Value)> = Own::describe;

    let _: fn(&Strategy) -> Figure = Strategy::value;
    let _: fn(&Strategy, &Play) -> Option<usize> = Strategy::choose;
    let _: fn(&Strategy, &Play) -> Option<Vec<f64>> = Strategy::values;

    let _: fn(&Figure) -> f64 = Figure::value;
    let _: fn(&Figure) -> Option<&str> = Figure::exact;
    let _: fn(&Figure) -> f64 = Figure::error;
    let _: fn(&Figure) -> bool = Figure::is_proven;

    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::win;
    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::draw;
    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::mean;
    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::variance;
    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::sd;
    let _: fn(&Findings<Figure>) -> &[(String, Figure)] = Findings::<Figure>::outcomes;
    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::chance;
    let _: fn(&Findings<Figure>) -> &[Figure] = Findings::<Figure>::stops;
    let _: fn(&Findings<Figure>) -> &[Figure] = Findings::<Figure>::seats;
    let _: fn(&Findings<Figure>) -> Option<&Figure> = Findings::<Figure>::tie;

    let _: fn(&Odds) -> &[(i64, f64)] = Odds::distribution;
    let _: fn(&Odds) -> f64 = Odds::tail;

    let _: fn(&Question) -> Result<Odds, Error> = Question::odds;
    let _: fn(&Game) -> Question = Question::new;
    let _: fn(Question, Until) -> Question = Question::until;
    let _: fn(Question, Match) -> Question = Question::as_match;
    let _: fn(Question, &str) -> Question = Question::of;
    let _: fn(Question, i64) -> Question = Question::at_least;
    let _: fn(Question, i64) -> Question = Question::at_most;
    let _: fn(Question, f64) -> Question = Question::tail;
    let _: fn(Question, &Watch) -> Question = Question::watched_by;
    let _: fn(&Question, u64, u64) -> Result<Simulation, Error> = Question::simulate;

    let _: fn(&Simulation) -> u64 = Simulation::trials;
    let _: fn(&Simulation) -> &[(i64, u64)] = Simulation::counts;

    let _: fn(&Game) -> Result<Checker, Error> = Checker::new;
    let _: fn(Checker, u64) -> Checker = Checker::seed;
    let _: fn(&Checker, Vec<u8>) -> Result<Report, Error> = Checker::check;

    let _: fn(&Report) -> Verdict = Report::verdict;
    let _: fn(&Report) -> Option<u64> = Report::line;
    let _: fn(&Report) -> &str = Report::message;
    let _: fn(&Report) -> Vec<(u64, &str)> = |report| report.faults().collect();
    let _: fn(&Report) -> bool = Report::tests_a_result;

    let _ = [
        Verdict::Ok,
        Verdict::Suspect,
        Verdict::Incomplete,
        Verdict::Wrong,
        Verdict::Unreadable,
    ];

    let _: fn(u64) -> Dice = Dice::new;
    let _: fn(Generator, u64) -> Result<Dice, Error> = Dice::with_generator;
    let _: fn(&mut Dice, u32) -> u32 = Dice::roll;

    let _ = [
        Generator::ChaCha8,
        Generator::Glibc,
        Generator::Msvc,
        Generator::Macos,
        Generator::Mt19937,
        Generator::Mt19937Libcxx,
        Generator::Python,
        Generator::Numpy,
        Generator::Java,
        Generator::Matlab,
        Generator::DefaultGcc,
        Generator::DefaultLibcxx,
    ];

    let _: fn(usize, u64) -> Match = Match::rounds;
    let _: fn(usize, u64) -> Match = Match::first_to;
    let _: fn(usize, u64) -> Match = Match::first_to_with_equal_turns;

    let _: fn(u64) -> Until = Until::Games;
    let _: fn(u64) -> Until = Until::Wins;
    let _: fn(u64) -> Until = Until::Losses;
    let _: fn(u64) -> Until = Until::Up;
    let _: fn(u64) -> Until = Until::Down;

    let _ = [Next::Over];
    let _: fn(Event) -> Next = Next::Event;
    let _: fn(usize) -> Next = Next::Roll;
    let _: fn(Vec<Value>) -> Next = Next::Choose;

    let _: fn(&Game) -> Play = Play::new;
    let _: fn(&mut Play) -> Result<Next, Error> = Play::advance;
    let _: fn(&mut Play, &mut Dice) -> Result<(), Error> = Play::roll;
    let _: fn(&mut Play, &[Value]) -> Result<(), Error> = Play::give;
    let _: fn(&mut Play, usize) -> Result<(), Error> = Play::choose;
    let _: fn(&Play) -> i64 = Play::score;
    let _: fn(&Play) -> usize = Play::seat;
    let _: fn(&Play) -> Option<&str> = Play::question;

    let _: fn(String) -> About = About::new;
    let _: fn(About, String) -> About = About::summary;
    let _: fn(About, Goal) -> About = About::goal;
    let _: fn(About) -> About = About::two_players;

    let _: fn(u32) -> Result<Die, Error> = Die::new;
    let _: fn(&[i64]) -> Result<Die, Error> = Die::with_faces;

    let _ = [Ending::Win, Ending::Lose, Ending::Finish];

    let _ = [Event::Began, Event::Passed, Event::Stepped];
    let _: fn(Vec<Value>) -> Event = Event::Rolled;
    let _: fn(Vec<usize>) -> Event = Event::Stuck;
    let _: fn(i64) -> Event = Event::Target;
    let _: fn(i64) -> Event = Event::Bonus;
    let _: fn(i64) -> Event = Event::Scored;
    let _: fn(String) -> Event = Event::Said;
    let _: fn(Value) -> Event = Event::Chose;
    let _: fn(Ending) -> Event = Event::Ended;

    let _: fn(&Game) -> Result<Strategy, Error> = Game::best;
    let _: fn(&Game, &Watch) -> Result<Strategy, Error> = Game::best_watched_by;
    let _: fn(&Game) -> Result<Odds, Error> = Game::odds;
    let _: fn(&str) -> Result<Game, Error> = Game::named;
    let _: fn(&str) -> Result<Game, Error> = Game::from_expression;
    let _: fn(Own) -> Game = Game::new;
    let _: fn(&Game, Vec<(String, String)>) -> Result<Game, Error> = Game::with_options;
    let _: fn(&Game) -> &str = Game::name;
    let _: fn(&Game) -> &str = Game::title;
    let _: fn(&Game) -> &[(String, Value)] = Game::options;
    let _: fn(&str, Vec<u8>) -> Result<Game, Error> = Game::from_rule_file;

    let _ = [Goal::High, Goal::Low, Goal::Win];

    let _: fn(&Die, &[i64]) -> Result<MarkedDie, Error> = MarkedDie::new;

    let _: fn(&mut Table, &Die) -> Result<i64, Stop> = Table::die;
    let _: fn(&mut Table, usize, &Die) -> Result<Vec<i64>, Stop> = Table::roll;
    let _: fn(&mut Table, usize, &Die) -> Result<i64, Stop> = Table::roll_total;
    let _: for<'a> fn(&mut Table, usize, &'a MarkedDie) -> Result<Throw<'a>, Stop> =
        |table, count, die| table.throw(count, die);
    let _: fn(&mut Table, &Throw<'_>) = |table, throw| table.set_aside(throw);
    let _: fn(&mut Table, Throw<'_>) = |table, throw| table.score_unmarked(throw);
    let _: fn(&mut Table, &str, &[i64]) -> Result<i64, Stop> = Table::choose;
    let _: fn(&mut Table, i64) = Table::score;
    let _: fn(&mut Table, i64) = Table::bonus;
    let _: fn(&mut Table, &str, i64) = Table::tally;
    let _: fn(&mut Table, i64) = Table::target;
    let _: fn(&mut Table, String) = Table::say;
    let _: fn(&mut Table) = Table::win;
    let _: fn(&mut Table) = Table::lose;
    let _: fn(&mut Table) = Table::finish;
    let _: fn(&mut Table) = Table::pass;
    let _: fn(&mut Table, &str) -> Stop = Table::fail;

    let _: fn(&Throw<'static>) -> usize = Throw::marked;

    let _: fn(i64) -> Value = Value::Number;
    let _: fn(String) -> Value = Value::Text;
    let _: fn(bool) -> Value = Value::Flag;
    let _: fn(Vec<Value>) -> Value = Value::List;
    let _: fn(Vec<(String, Value)>) -> Value = Value::Map;

    let _: fn(&Estimate) -> f64 = Estimate::value;
    let _: fn(&Estimate) -> (f64, f64) = Estimate::ci95;

    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> &str = Error::message;
    let _: fn(&Error) -> Option<&str> = Error::help;
    let _: fn(&Error) -> &[String] = Error::notes;
    let _: fn(&Error) -> Option<&Place> = Error::place;

    let _ = [
        ErrorKind::Input,
        ErrorKind::Rules,
        ErrorKind::Endless,
        ErrorKind::TooLarge,
        ErrorKind::Interrupted,
    ];

    let _: fn(&Place) -> &str = Place::file;
    let _: fn(&Place) -> Option<usize> = Place::line;
    let _: fn(&Place) -> Option<usize> = Place::column;

    let _: fn(&Progress) -> &'static str = Progress::task;
    let _: fn(&Progress) -> u64 = Progress::done;
    let _: fn(&Progress) -> Option<u64> = Progress::out_of;

    let _: fn() -> Watch = Watch::new;
    let _: fn(Watch, fn(Progress)) -> Watch = Watch::on_progress;
    let _: fn(&Watch) = Watch::cancel;
};
