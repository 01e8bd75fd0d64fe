//! What may follow dice: keeping, rerolling, exploding, bounding and counting.

use super::bounds::values_of_a_die;
use super::cursor::Cursor;
use crate::notation::tree::{
    AnyOf, Comparison, Condition, Explosion, Keep, Modifier, Node, PoolTerm,
};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::joined;

/// Words that begin as our modifiers do, and how we write them.
const SPELT_OUT: [(&str, &str); 3] = [
    (
        "drop",
        "to drop the lowest or the highest, write `4d6dl1` or `4d6dh1`",
    ),
    (
        "keep",
        "to keep the highest or the lowest, write `4d6kh3` or `4d6kl3`",
    ),
    (
        "reroll",
        "write `ro1` to reroll a 1 once, or `rr1` to reroll it until clear",
    ),
];

/// Other rollers' spellings, and ours.
const FOREIGN: [(&str, &str); 11] = [
    ("x", "write `!` to explode, or `*` to multiply"),
    (
        "cs",
        "to count successes, write the comparison alone, as in `10d6>=5`",
    ),
    ("cf", "to subtract failures, write `f`, as in `10d10>=6f=1`"),
    ("e", "to explode, write `!`, as in `3d6!` or `3d6!>=5`"),
    ("pl", "to drop the lowest, write `dl`"),
    ("ph", "to drop the highest, write `dh`"),
    ("mi", "for a least value, write `min`, as in `8d6min2`"),
    ("ma", "for a greatest value, write `max`, as in `8d6max5`"),
    ("ra", "to roll again and add, write `!!`"),
    ("adv", "for advantage, write `2d20kh1`"),
    (
        "r",
        "write `ro` to reroll once, or `rr` to reroll until clear; rollers differ on a bare `r`",
    ),
];

/// After a bracket, a bare `d` rolls that many dice.
pub fn sees_a_modifier(cursor: &Cursor) -> bool {
    ["k", "dh", "dl", "ro", "rr", "min", "max", "!"]
        .iter()
        .any(|start| cursor.sees(start))
}

pub fn keep(cursor: &mut Cursor) -> Result<Option<Keep>> {
    if let Some((word, help)) = SPELT_OUT.iter().find(|(word, _)| cursor.sees(word)) {
        return Err(cursor
            .mistake(format!("`{word}` is not dice notation"))
            .with_help(*help));
    }
    if cursor.is_after_a_space() {
        refuse_a_bare_d(
            cursor,
            "to add dice, write `5d6+d4`; to drop dice, write `5d6dl4`",
        )?;
    }
    let drops = cursor.takes("d");
    if !drops && !cursor.takes("k") {
        return Ok(None);
    }
    let of_the_highest = cursor.takes("h") || !cursor.takes("l") && !drops;
    let count = usize::try_from(cursor.number()?.unwrap_or(1)).unwrap_or(usize::MAX);
    Ok(Some(Keep {
        drops,
        of_the_highest,
        count,
    }))
}

/// The dice began at the column `start`. Modifiers that they have already are in brackets, and so apply first.
pub fn add_modifiers(pool: &mut PoolTerm, cursor: &mut Cursor, start: usize) -> Result<()> {
    let (mut counted_at, bracketed) = (cursor.column(), pool.modifiers.len());
    let (dice, mut spellings) = (cursor.since(start), Vec::<String>::new());
    loop {
        let column = cursor.column();
        if matches!(cursor.peek(), Some('>' | '<' | '=')) && pool.success.is_none() {
            (pool.success, counted_at) = (cursor.condition()?, column);
            refuse_a_bare_d(
                cursor,
                "to compare totals, use brackets, as in `(1d20)>=1d20`; to drop dice, write `dl`",
            )?;
        } else if pool.failure.is_none() && cursor.takes("f") {
            pool.failure = Some(required_condition(cursor)?);
        } else if let Some(modifier) = modifier(pool, cursor)? {
            let (own, spelling) = (&pool.modifiers[bracketed..], cursor.since(column));
            if let Some(earlier) = own
                .iter()
                .find(|earlier| rollers_differ(earlier, &modifier))
            {
                let before = spellings.concat();
                let mut help = format!(
                    "to apply `{spelling}` last, write `({dice}{before}){spelling}`, and to apply it first, `({dice}{spelling}){before}`"
                );
                help.extend(rerolling_throughout([earlier, &modifier], pool));
                let error = Error::input("rollers differ on how these modifiers go together");
                return Err(cursor.placed(error.with_help(help), column));
            }
            spellings.push(spelling);
            add(modifier, pool, bracketed).map_err(|error| cursor.placed(error, column))?;
        } else {
            break;
        }
    }
    if let Some((spelling, help)) = FOREIGN.iter().find(|(spelling, _)| cursor.sees(spelling)) {
        return Err(cursor
            .mistake(format!("`{spelling}` is another roller's spelling"))
            .with_help(*help));
    }
    check_counts(pool).map_err(|error| cursor.placed(error, counted_at))
}

/// Roll20 and rpg-dice-roller apply modifiers in an order of their own, and Avrae's d20 from left to right.
fn rollers_differ(earlier: &Modifier, later: &Modifier) -> bool {
    use Modifier::*;
    match (earlier, later) {
        (Keep(first), Keep(second)) => {
            !first.drops || first.of_the_highest == second.of_the_highest
        }
        (Keep(_), RerollOnce(_))
        | (RerollOnce(_) | RerollUntilClear(_), Explode(..) | Least(_) | Most(_))
        | (Explode(..), RerollOnce(_) | RerollUntilClear(_) | Least(_) | Most(_)) => true,
        _ => false,
    }
}

/// A face that is rerolled until clear in every extra roll too might as well not be on the die.
fn rerolling_throughout(pair: [&Modifier; 2], pool: &PoolTerm) -> Option<String> {
    const MAX_FACES_LISTED: usize = 20;
    let ([Modifier::RerollUntilClear(on), Modifier::Explode(..)]
    | [Modifier::Explode(..), Modifier::RerollUntilClear(on)]) = pair
    else {
        return None;
    };
    let faces = pool.die.sides().iter().filter(|&&face| !on.is_met_by(face));
    (pool.die.sides().len() <= MAX_FACES_LISTED).then(|| {
        format!(
            "; to reroll the extra rolls too, use the die `d{{{}}}`",
            joined(faces, ",")
        )
    })
}

/// Every roller takes repeated rerolls as one set of faces, and explodes dice before it keeps any.
fn add(mut modifier: Modifier, pool: &mut PoolTerm, bracketed: usize) -> Result<()> {
    check(&modifier, pool)?;
    if let (Some(Modifier::RerollOnce(earlier)), Modifier::RerollOnce(on))
    | (Some(Modifier::RerollUntilClear(earlier)), Modifier::RerollUntilClear(on)) =
        (pool.modifiers[bracketed..].last(), &mut modifier)
    {
        on.0.splice(..0, earlier.0.clone());
        pool.modifiers.pop();
        check(&modifier, pool)?;
    }
    let first_keep =
        (bracketed..pool.modifiers.len()).find(|&place| pool.modifiers[place].keep().is_some());
    match first_keep {
        Some(place) if modifier.explodes() => pool.modifiers.insert(place, modifier),
        _ => pool.modifiers.push(modifier),
    }
    Ok(())
}

fn refuse_a_bare_d(cursor: &Cursor, help: &str) -> Result<()> {
    if cursor.sees("d") && !cursor.sees("dh") && !cursor.sees("dl") {
        return Err(cursor
            .mistake("this `d` could be more dice, or dice to drop")
            .with_help(help));
    }
    Ok(())
}

fn required_condition(cursor: &mut Cursor) -> Result<Condition> {
    let condition = cursor.condition()?;
    condition.ok_or_else(|| {
        cursor
            .mistake("which faces? A condition is missing")
            .with_help("write it like `=1` or `<=2`")
    })
}

fn required_number(cursor: &mut Cursor) -> Result<i64> {
    let number = cursor
        .signed_number()?
        .filter(|number| number.unsigned_abs() <= limits::TARGET);
    number.ok_or_else(|| {
        cursor
            .mistake("a bound of up to 10^12 is missing")
            .with_help("write it like `8d6min2`")
    })
}

fn modifier(pool: &PoolTerm, cursor: &mut Cursor) -> Result<Option<Modifier>> {
    Ok(Some(if cursor.takes("ro") {
        Modifier::RerollOnce(AnyOf(vec![required_condition(cursor)?]))
    } else if cursor.takes("rr") {
        Modifier::RerollUntilClear(AnyOf(vec![required_condition(cursor)?]))
    } else if cursor.takes("min") {
        Modifier::Least(required_number(cursor)?)
    } else if cursor.takes("max") {
        Modifier::Most(required_number(cursor)?)
    } else if cursor.takes("!") {
        explosion(pool, cursor)?
    } else {
        return Ok(keep(cursor)?.map(Modifier::Keep));
    }))
}

fn explosion(pool: &PoolTerm, cursor: &mut Cursor) -> Result<Modifier> {
    let how = Explosion {
        gains_dice: !cursor.takes("!"),
        penalty: cursor.takes("p").into(),
    };
    let number = pool.die.distinct().last().map_or(0, |face| face.value);
    let on_the_highest = Condition {
        comparison: Comparison::Equal,
        number,
    };
    Ok(Modifier::Explode(
        how,
        cursor.condition()?.unwrap_or(on_the_highest),
    ))
}

/// Against the modifiers that come before it.
fn check(modifier: &Modifier, pool: &PoolTerm) -> Result<()> {
    let (sides, has_exploded) = (
        pool.die.sides().len(),
        pool.modifiers.iter().any(|it| it.explodes()),
    );
    let rolling_again = match modifier {
        Modifier::Explode(_, on) => on.sides_meeting_it(&pool.die),
        Modifier::RerollUntilClear(on) => on.sides_meeting_it(&pool.die),
        _ => 0,
    };
    let (message, help) = match modifier {
        _ if pool.modifiers.len() == limits::MODIFIERS => {
            ("dice may have at most 10 modifiers", "leave some out")
        }
        Modifier::Explode(..) if has_exploded => (
            "dice may explode only once",
            "exploding has no limit already",
        ),
        _ if rolling_again == sides => (
            "this would never end, as every face rolls again",
            "leave out at least one face",
        ),
        _ if 100 * rolling_again > 99 * sides => {
            ("at most 99 faces in 100 may roll again", "name fewer faces")
        }
        Modifier::Explode(_, on) if !on.can_be_met_in(&values_of_a_die(pool)) => (
            "no die can meet this condition to explode",
            "to count exploding dice, put the count first, as in `8d6>=8!!`; to compare the total, write `(3d6!)>=10`",
        ),
        Modifier::RerollOnce(on) | Modifier::RerollUntilClear(on)
            if !on
                .0
                .iter()
                .all(|on| on.can_be_met_in(&values_of_a_die(pool))) =>
        {
            (
                "no die can meet this condition to reroll",
                "name faces that the die has",
            )
        }
        Modifier::Keep(Keep {
            drops: true, count, ..
        }) if !has_exploded
            && matches!(pool.count, Node::Number(dice) if *count as i64 >= dice && dice > 0) =>
        {
            (
                "this drops every die",
                "to roll a number of dice that is itself rolled, write `(1d4)d6`",
            )
        }
        _ => return Ok(()),
    };
    Err(Error::input(message).with_help(help))
}

fn check_counts(pool: &PoolTerm) -> Result<()> {
    let values = values_of_a_die(pool);
    if [pool.success, pool.failure]
        .into_iter()
        .flatten()
        .all(|count| count.can_be_met_in(&values))
    {
        return Ok(());
    }
    let message = "straight after dice, a comparison counts them, and no die can meet this one";
    Err(Error::input(message)
        .with_help("to compare the total, put the dice in brackets, as in `(3d6)>=10`"))
}
