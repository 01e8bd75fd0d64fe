//! The events that an assignment's layout needs, for a rule file, which tells only of rolls, scores and endings.

use crate::rules::{Adoption, Ending, Event, Facts, Value};

/// Retells all that followed from one roll, as the assignment's own game would have.
pub fn retell(
    events: Vec<Event>,
    adoption: &Adoption,
    facts: Facts,
    is_first_roll: bool,
) -> Vec<Event> {
    let (mut told, mut faces, mut payments, mut ending) = (Vec::new(), None, Vec::new(), None);
    for event in events {
        match event {
            Event::Rolled(ref rolled) => {
                faces = Some(rolled.clone());
                told.push(event);
            }
            Event::Scored(points) => payments.push(points),
            Event::Ended(how) => ending = Some(how),
            Event::Stepped => {}
            _ => told.push(event),
        }
    }
    let points = payments
        .iter()
        .fold(0i64, |sum, points| sum.saturating_add(*points));
    match &faces {
        Some(faces) if facts.dice_stick => {
            let sticks = |&place: &usize| adoption.sticking_faces.contains(&faces[place]);
            told.extend([
                Event::Stuck((0..faces.len()).filter(sticks).collect()),
                Event::Scored(points),
            ]);
        }
        Some(faces) => {
            // The stake is the largest payment that goes the way of the result. The rest is a bonus.
            let stake = match ending {
                Some(Ending::Win) => payments.iter().copied().fold(0, i64::max),
                Some(_) => payments.iter().copied().fold(0, i64::min),
                None => 0,
            };
            if points != stake {
                told.push(Event::Bonus(points.saturating_sub(stake)));
            }
            if ending.is_some() {
                told.push(Event::Scored(stake));
            } else if is_first_roll {
                told.push(Event::Target(faces.iter().filter_map(Value::number).sum()));
            }
        }
        None => told.extend(payments.into_iter().map(Event::Scored)),
    }
    if faces.is_some() {
        told.push(Event::Stepped);
    }
    told.extend(ending.map(Event::Ended));
    told
}
