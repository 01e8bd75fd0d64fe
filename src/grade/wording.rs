//! Judging by what a program says and does after each step, with no regard to its figures.
//!
//! Steps of one kind share some words. A step departs if it lacks its own kind's, and has those of a kind with another
//! outcome. That needs no language, but cannot see wins and losses swapped throughout, so a few words are known too.

use std::collections::{BTreeMap, BTreeSet};

use super::departure::{Departure, Observation};
use super::printed::PrintedSentence;
use super::run::{RunEvent, last_answer};
use super::steps::{Intent, Rule, Step};
use crate::check::text::wording::ClaimedResult;
use crate::rules::Ending;

/// So many of the earliest cases of a kind say what is usual for it.
const MAX_EXAMPLES: usize = 24;
const EXITS: &str = "<exits>";
const ASKS: &str = "<asks>";

/// A scene's words, and whether it asks for anything and whether the program ends.
type Appearance<'a> = BTreeSet<&'a str>;

/// The steps of one rule, by one seat.
struct StepGroup<'a> {
    /// The first sample of each case.
    examples: Vec<(Observation<'a>, Appearance<'a>)>,
    usual: Appearance<'a>,
}

pub struct Phrasing<'a> {
    samples: &'a [Observation<'a>],
    kinds: BTreeMap<(Option<Rule>, usize), StepGroup<'a>>,
}

fn look<'a>(sample: &Observation<'a>) -> Appearance<'a> {
    let mut look = sample.scene().printed.words();
    if sample.run.exits_in(sample.at) {
        look.insert(EXITS);
    }
    look.extend(last_answer(sample.run.events_of(sample.at)).map(|_| ASKS));
    look
}

fn is_same_case(one: &Step, other: &Step) -> bool {
    (one.total(), &one.before, one.points) == (other.total(), &other.before, other.points)
}

/// What more than half of them have.
fn usual<'a: 'b, 'b>(looks: impl Iterator<Item = &'b Appearance<'a>>) -> Appearance<'a> {
    let (mut counts, mut all) = (BTreeMap::<&str, usize>::new(), 0);
    for look in looks {
        look.iter()
            .for_each(|word| *counts.entry(word).or_default() += 1);
        all += 1;
    }
    counts
        .into_iter()
        .filter(|&(_, count)| 2 * count > all)
        .map(|(word, _)| word)
        .collect()
}

/// The result that a sentence plainly gives for the player.
fn result(sentence: &PrintedSentence) -> Option<Ending> {
    let claim = sentence
        .claim
        .filter(|claim| !claim.may_remind && !claim.names_the_house && !claim.names_a_dollar)?;
    match claim.result {
        ClaimedResult::Win => Some(Ending::Win),
        ClaimedResult::Loss => Some(Ending::Lose),
        ClaimedResult::Tie => None,
    }
}

/// Whether it asked for something and then rolled.
fn rolled_on(sample: &Observation<'_>) -> bool {
    let events = sample.run.events_of(sample.at);
    let before_the_last_die = &events[..events
        .iter()
        .rposition(|event| event.face().is_some())
        .unwrap_or(0)];
    last_answer(before_the_last_die).is_some()
}

fn should(step: &Step) -> String {
    format!(
        "{} should {}",
        step.in_words(),
        step.rule.map_or("", Rule::effect)
    )
}

impl<'a> StepGroup<'a> {
    fn step(&self) -> &'a Step {
        self.examples[0].0.step()
    }

    /// Whether the two kinds must be told apart. A hold is not set beside a roll that goes on, as it shows no dice.
    fn contrasts_with(&self, other: &Self) -> bool {
        let (own, other) = (self.step(), other.step());
        let is_comparable =
            own.is_a_roll() == other.is_a_roll() || own.ending.is_some() || other.ending.is_some();
        own.seat == other.seat && own.outcome() != other.outcome() && is_comparable
    }

    fn as_words(&self) -> &'static str {
        match self.step().outcome() {
            _ if self.step().rule == Some(Rule::GameEnds) => "the end of the game",
            (Some(Ending::Win), _) => "a win",
            (Some(Ending::Lose), _) => "a loss",
            (Some(_), _) => "the end of the game",
            (None, true) => "the end of the turn",
            (None, false) if self.step().rule == Some(Rule::TargetSet) => "the target",
            (None, false) => "a roll that decides nothing",
        }
    }
}

impl<'a> Phrasing<'a> {
    pub fn learn(samples: &'a [Observation<'a>]) -> Self {
        let mut kinds: BTreeMap<_, StepGroup<'a>> = BTreeMap::new();
        for sample in samples {
            let kind = kinds.entry(sample.kind()).or_insert(StepGroup {
                examples: Vec::new(),
                usual: Appearance::new(),
            });
            let is_new = kind
                .examples
                .iter()
                .all(|(known, _)| !is_same_case(known.step(), sample.step()));
            if is_new && kind.examples.len() < MAX_EXAMPLES {
                kind.examples.push((*sample, look(sample)));
            }
        }
        for kind in kinds.values_mut() {
            kind.usual = usual(kind.examples.iter().map(|example| &example.1));
        }
        Self { samples, kinds }
    }

    /// Whether steps like this one can be told from all those with another outcome.
    pub fn tells_apart(&self, sample: &Observation<'_>) -> bool {
        let own = &self.kinds[&sample.kind()];
        self.kinds
            .values()
            .all(|other| !own.contrasts_with(other) || own.usual != other.usual)
    }

    pub fn judge(&self, sample: &Observation<'a>) -> Option<Departure> {
        let (step, look) = (sample.step(), look(sample));
        let but = |what: String| Some(sample.departs(format!("{}, but {what}", should(step))));
        if look.contains(EXITS) && step.ending.is_none() && !look.contains(ASKS) {
            return but("the program ended there".to_owned());
        }
        if let Some(sentence) = self.false_claim(sample) {
            return but(format!("it printed “{}”", sentence.text));
        }
        let own = &self.kinds[&sample.kind()];
        let mut others = self
            .kinds
            .values()
            .filter(|other| own.contrasts_with(other));
        if let Some(other) = others.find(|other| self.passes_for(sample, &look, own, other)) {
            let departure = but(format!("it was treated as {}", other.as_words()))?;
            return Some(match (step.rule, step.faces().len()) {
                (Some(Rule::FirstRollWins | Rule::FirstRollLoses), 2) => departure.because(
                    format!("the test of the first roll leaves out {}", step.total()),
                ),
                _ => departure,
            });
        }
        // Most examples of a kind may share the fault, so one that gives the result is enough to show what is missing.
        let sentences = &sample.scene().printed.sentences;
        let gives_the_result = |peer: &Observation<'_>| {
            peer.kind() == sample.kind()
                && peer
                    .scene()
                    .printed
                    .sentences
                    .iter()
                    .any(|sentence| result(sentence) == step.ending)
        };
        if matches!(step.rule, Some(Rule::LaterRollWins | Rule::LaterRollLoses))
            && sentences.iter().all(|sentence| sentence.claim.is_none())
            && self.samples.iter().any(gives_the_result)
            && self.is_ordinary(&look)
        {
            return but("play went on".to_owned());
        }
        let is_unmarked = step.rule == Some(Rule::GameEnds)
            && sample.run.wanted_a_die
            && !self.has_a_claim(sample)
            && self.is_ordinary(&look);
        // A player at the goal who rolled on, as we did not know the prompt, has rightly lost the turn.
        let answers = sample
            .run
            .events_of(sample.at)
            .iter()
            .filter_map(RunEvent::typed);
        let has_held = answers.clone().any(|typed| typed.intent == Intent::Hold);
        if step.rule == Some(Rule::GameEnds)
            && sample.run.had_overtime
            && !has_held
            && !self.has_a_claim(sample)
            && rolled_on(sample)
        {
            return Some(sample.is_doubted(format!(
                "{}, and it asked something that we could not answer",
                should(step)
            )));
        }
        if is_unmarked && step.before.len() > 1 {
            let cause = "the test of the goal, as with > where reaching it is enough";
            return Some(but("play went on".to_owned())?.because(cause));
        }
        if is_unmarked && sample.at + 1 == sample.run.scenes.len() {
            return but("it rolled again".to_owned());
        }
        if step.ending.is_none() || !sample.run.had_overtime || !self.has_a_claim(sample) {
            return None;
        }
        let is_after_the_hold = sample
            .run
            .last_answer()
            .is_none_or(|typed| typed.intent != Intent::Hold);
        let departure = but("the other player rolled before the winner was named".to_owned())?;
        is_after_the_hold
            .then(|| departure.because("the goal is tested only after both have had a turn"))
    }

    /// Whether it tells of a result, in words that do not come in the midst of games, as "you lose your turn" does.
    fn has_a_claim(&self, sample: &Observation<'_>) -> bool {
        let going_on = self
            .samples
            .iter()
            .filter(|other| other.step().ending.is_none());
        let ordinary = going_on.flat_map(|other| &other.scene().printed.sentences);
        sample.scene().printed.sentences.iter().any(|sentence| {
            sentence.claim.is_some_and(|claim| !claim.may_remind)
                && ordinary.clone().all(|other| other.words != sentence.words)
        })
    }

    /// Whether every word of it comes in the midst of games too.
    fn is_ordinary(&self, look: &Appearance<'_>) -> bool {
        let going_on = self
            .samples
            .iter()
            .filter(|sample| sample.step().ending.is_none());
        look.is_subset(&going_on.flat_map(self::look).collect())
    }

    fn passes_for(
        &self,
        sample: &Observation<'a>,
        look: &Appearance<'a>,
        own: &StepGroup<'a>,
        other: &StepGroup<'a>,
    ) -> bool {
        let has_nothing_new = || {
            look.iter().all(|word| {
                other
                    .examples
                    .iter()
                    .any(|example| example.1.contains(word))
            })
        };
        if own.usual == other.usual && has_nothing_new() && self.is_to_blame(sample, own, other) {
            return true;
        }
        let peers = own
            .examples
            .iter()
            .filter(|(peer, _)| !is_same_case(peer.step(), sample.step()));
        if peers.clone().next().is_none() || self.has_its_own_ending(look, own, other) {
            return false;
        }
        let usual = usual(peers.map(|peer| &peer.1));
        let lacks_its_own = usual
            .difference(&other.usual)
            .all(|word| !look.contains(word));
        let theirs: Vec<_> = other.usual.difference(&usual).collect();
        // Saying less than usual is no sign that a game has ended.
        let may_say_less = own.step().ending.is_some() || other.step().ending.is_none();
        lacks_its_own
            && theirs.iter().all(|word| look.contains(*word))
            && usual != other.usual
            && (!theirs.is_empty() || has_nothing_new() && may_say_less)
    }

    /// Whether a look has a word that is usual where another rule ends a game as `own` does, and never comes with the
    /// ending of `other`. A step's only peer may be the one at fault.
    fn has_its_own_ending(
        &self,
        look: &Appearance<'a>,
        own: &StepGroup<'a>,
        other: &StepGroup<'a>,
    ) -> bool {
        if own.step().ending.is_none() || other.step().ending.is_none() {
            return false;
        }
        let ending_as = |like: &StepGroup<'a>| {
            let outcome = like.step().outcome();
            self.kinds
                .values()
                .filter(move |kind| kind.step().outcome() == outcome)
        };
        let siblings = ending_as(own).filter(|kind| kind.step().rule != own.step().rule);
        siblings
            .flat_map(|sibling| sibling.usual.intersection(look))
            .any(|word| ending_as(other).all(|kind| !kind.usual.contains(word)))
    }

    /// Of two kinds that read the same and should not, whether this is the one that is mistaken.
    fn is_to_blame(
        &self,
        sample: &Observation<'a>,
        own: &StepGroup<'a>,
        other: &StepGroup<'a>,
    ) -> bool {
        let has_sibling = |kind: &StepGroup<'_>| {
            let mut siblings = self
                .kinds
                .values()
                .filter(|sibling| sibling.step().outcome() == kind.step().outcome());
            siblings.any(|sibling| {
                !sibling.usual.is_superset(&kind.usual) && !sibling.usual.is_subset(&kind.usual)
            })
        };
        let shared = |ends: bool| {
            let kinds = self
                .kinds
                .values()
                .filter(|kind| kind.step().ending.is_some() == ends);
            kinds
                .map(|kind| kind.usual.clone())
                .reduce(|all, usual| &all & &usual)
                .unwrap_or_default()
        };
        let claimed = sample.scene().printed.sentences.iter().find_map(result);
        let reads_as_an_end = claimed.is_some()
            || own.usual.contains(EXITS)
            || own.step().rule < Some(Rule::NoneStick) && !shared(true).is_subset(&shared(false));
        match (own.step().outcome(), other.step().outcome()) {
            ((Some(ending), _), (Some(_), _)) => claimed
                .map_or(has_sibling(own) && !has_sibling(other), |claimed| {
                    claimed != ending
                }),
            ((Some(_), _), (None, _)) => !reads_as_an_end,
            ((None, _), (Some(_), _)) => reads_as_an_end,
            ((None, passes), (None, _)) => passes,
        }
    }

    /// A sentence that gives the wrong result of a game of one player, where none gives the right one.
    fn false_claim(&self, sample: &Observation<'a>) -> Option<&'a PrintedSentence> {
        let step = sample.step();
        let has = |sample: &Observation<'_>, sentence: &PrintedSentence| {
            sample
                .scene()
                .printed
                .sentences
                .iter()
                .any(|other| other.words == sentence.words)
        };
        let endings = || {
            self.samples.iter().filter(|other| {
                matches!(
                    other.step().rule,
                    Some(
                        Rule::FirstRollWins
                            | Rule::FirstRollLoses
                            | Rule::LaterRollWins
                            | Rule::LaterRollLoses
                    )
                )
            })
        };
        let is_routine = |sentence: &PrintedSentence| {
            sample
                .run
                .intro
                .sentences
                .iter()
                .any(|other| other.words == sentence.words)
                || endings().all(|other| has(other, sentence))
        };
        let printed = &sample.scene().printed;
        let mut claims = printed
            .sentences
            .iter()
            .enumerate()
            .filter(|(_, sentence)| result(sentence).is_some() && !is_routine(sentence));
        if printed.sentences.iter().any(|sentence| {
            sentence.claim.is_some()
                && !is_routine(sentence)
                && (result(sentence).is_none() || result(sentence) == step.ending)
        }) {
            return None;
        }
        // In the midst of a game, only the words of a real ending count, and not those of a side payment.
        let is_an_ending = |at: usize, sentence: &PrintedSentence| {
            let is_paid =
                step.points != 0 && printed.numbers.iter().any(|number| number.sentence == at);
            !is_paid && endings().any(|other| has(other, sentence))
        };
        claims
            .find(|&(at, sentence)| step.ending.is_some() || is_an_ending(at, sentence))
            .map(|claim| claim.1)
    }
}
