//! Exact odds, simulations and best strategies.

use std::sync::Arc;

use mudlark::front_end::report::answers::{self, View};
use mudlark::front_end::report::document::Document;
use mudlark::front_end::{
    Answer, Asked, Contest, Method, Position, Seating, Variant, is_for_two, limits, parse_players,
    report, simulate_all, solve_all, typed, variants,
};
use mudlark::{Error, Generator, Question, Strategy};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::games::GameChoice;
use crate::playing::{MatchEnd, seed_in};
use crate::{host, tips};

/// A longer table would make the page slow. The CSV has them all.
const MOST_ROWS: usize = 500;

#[derive(Deserialize)]
pub struct OddsRequest {
    question: Questions,
    view: Option<View>,
    form: Form,
}

#[derive(Deserialize, PartialEq)]
struct Questions {
    /// The first one's house rules go for all that have them.
    games: Vec<GameChoice>,
    sweeps: Vec<String>,
    until: Vec<String>,
    players: Option<String>,
    end: MatchEnd,
    of: Option<String>,
    at_least: Option<String>,
    at_most: Option<String>,
    sample: Option<Sample>,
}

#[derive(Deserialize, PartialEq)]
struct Sample {
    trials: String,
    seed: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Report,
    Table,
    Csv,
    Svg,
    Json,
}

#[derive(Deserialize)]
pub struct BestRequest {
    game: GameChoice,
    state: Option<String>,
    form: Form,
}

/// The last answers, so that another view or a download of them is at once.
#[derive(Default)]
pub struct Solved {
    answers: Option<(Questions, Vec<Answer>)>,
    strategy: Option<(GameChoice, Arc<Strategy>)>,
}

impl Solved {
    pub fn odds(
        &mut self,
        OddsRequest {
            question,
            view,
            form,
        }: OddsRequest,
    ) -> Result<Json, Error> {
        let kept = self.answers.take().filter(|(last, _)| *last == question);
        let all = kept.map_or_else(|| question.answers(), |(_, all)| Ok(all))?;
        let (_, all) = self.answers.insert((question, all));
        let is_listed = answers::check_that_values_are_listed(all);
        Ok(match form {
            Form::Report => {
                let chart = is_listed.ok().and_then(|()| answers::chart(all, view));
                let mut text = report::error::warnings(&all.iter().map(Answer::game).collect::<Vec<_>>());
                text.blocks.extend(answers::text(all, view, tips::for_the_page).without_charts().blocks);
                json!({ "text": text, "chart": chart })
            }
            Form::Table => {
                json!({ "text": shortened(is_listed.map(|()| answers::table(all, view))?), "chart": null })
            }
            Form::Csv => is_listed.map(|()| answers::csv(all))?.into(),
            Form::Svg => is_listed.and_then(|()| answers::svg(all, view))?.into(),
            Form::Json => text_of(&answers::json(all)),
        })
    }

    pub fn best(&mut self, BestRequest { game, state, form }: BestRequest) -> Result<Json, Error> {
        let rules = game.game()?;
        let position = state
            .map(|text| Position::parse("the position", &text, &rules))
            .transpose();
        let kept = self.strategy.take().filter(|(last, _)| *last == game);
        let strategy = kept.map_or_else(
            || rules.best_watched_by(&host::watch()).map(Arc::new),
            |(_, strategy)| Ok(strategy),
        )?;
        let (_, whole) = self.strategy.insert((game, strategy));
        let found = position?.map(|position| position.find_in(whole, &host::watch())).transpose()?;
        let (strategy, state) = found.as_ref().map_or((&*whole, None), |(strategy, state)| (strategy, Some(*state)));
        Ok(match form {
            Form::Report | Form::Table => {
                json!({ "text": report::best::text(strategy, state, tips::for_the_page)?, "chart": report::best::chart(whole).ok() })
            }
            Form::Csv => report::best::csv(strategy, state)
                .collect::<Result<String, _>>()?
                .into(),
            Form::Svg => report::best::svg(whole)?.into(),
            Form::Json => text_of(&report::best::json(strategy, state)?),
        })
    }
}

/// As text, since the page's numbers cannot hold all of 64 bits.
fn text_of(value: &impl serde::Serialize) -> Json {
    serde_json::to_string(value).unwrap_or_default().into()
}

fn shortened(mut table: Document) -> Document {
    if table.keep_rows(MOST_ROWS) {
        table.prose(format!(
            "These are the first {MOST_ROWS} rows. The CSV has them all."
        ));
    }
    table
}

impl Questions {
    fn answers(&self) -> Result<Vec<Answer>, Error> {
        let games = self
            .games
            .iter()
            .map(GameChoice::unchanged)
            .collect::<Result<Vec<_>, _>>()?;
        let changes = self.games.first().map_or(&[][..], |game| &game.set);
        let asked = variants(&games, changes, "a sweep", &self.sweeps)?
            .into_iter()
            .map(|variant| self.asked(variant))
            .collect::<Result<_, _>>()?;
        let Some(Sample { trials, seed }) = &self.sample else {
            return solve_all(asked, tips::for_the_page);
        };
        let method = Method {
            threads: None,
            kernel: "auto".parse()?,
            direct: false,
            compare: true,
        };
        let trials = typed::count("the number of trials", trials, limits::TRIALS)?;
        Ok(simulate_all(asked, method, trials, seed_in(seed, Generator::default())?)?.answers)
    }

    fn asked(&self, Variant { game, swept }: Variant) -> Result<Asked, Error> {
        let names = self
            .players
            .as_deref()
            .map(|text| parse_players("the number of players", text))
            .transpose()?;
        let contest = match &names {
            Some(names) if !is_for_two(&game) => Contest::Match(self.end.among(names.len())?),
            _ if self.until.is_empty() => Contest::Single,
            _ => Contest::Series(
                self.until
                    .iter()
                    .map(|stop| stop.parse())
                    .collect::<Result<_, _>>()?,
            ),
        };
        let seating = Seating::new(&game, contest, names)?;
        let mut question = Question::new(&game)
            .of(self.of.as_deref().unwrap_or("score"))
            .watched_by(&host::watch());
        if let Some(least) = &self.at_least {
            question = question.at_least(typed::number("At least", least)?);
        }
        if let Some(most) = &self.at_most {
            question = question.at_most(typed::number("At most", most)?);
        }
        Ok(Asked::new(
            question,
            seating.contest,
            seating.names,
            swept,
            self.games.len() > 1,
        ))
    }
}
