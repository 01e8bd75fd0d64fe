//! From flags to a game, a contest and its players.

use std::path::Path;

use mudlark::app::catalogue::{game_names, is_a_games_name, is_for_two, looks_like_an_expression};
use mudlark::app::classroom::AssignmentFile;
use mudlark::app::text::excerpt;
use mudlark::app::{Choosers, ContestRequest, TypedMatchEnd, bad_input, limits, report};
use mudlark::{Game, Tactic};

use crate::failure::{Result, refusal};
use crate::{args, files, screen, wording};

/// What stands in a game's place.
pub enum LoadedGame {
    Game(Game),
    Assignment(AssignmentFile),
}

impl LoadedGame {
    /// The name of one of the three assignments counts as a file that changes nothing.
    pub fn of(path: &Path, settings: &[String]) -> Result<Self> {
        let file = if files::has_extension(path, "toml") {
            assignment_file(path)?
        } else {
            let game = plain_game(path)?;
            match AssignmentFile::of(&game) {
                Some(file) => file,
                None => return Ok(Self::Game(game.with_options(changes(settings)?)?)),
            }
        };
        Ok(Self::Assignment(file.with_options(changes(settings)?)?))
    }

    pub fn game(&self) -> &Game {
        match self {
            Self::Game(game) => game,
            Self::Assignment(file) => &file.game,
        }
    }

    pub fn assignment(&self) -> Option<&AssignmentFile> {
        match self {
            Self::Game(_) => None,
            Self::Assignment(file) => Some(file),
        }
    }
}

fn assignment_file(path: &Path) -> Result<AssignmentFile> {
    let read = |path: &Path, kind: &str| {
        files::read_at_most(path, limits::RULE_FILE_BYTES + 1).map_err(|cause| {
            bad_input(
                format!("cannot read the {kind} file {}: {cause}", path.display()),
                None,
            )
        })
    };
    let file = AssignmentFile::read(
        &path.to_string_lossy(),
        &read(path, "assignment")?,
        |rules| {
            let path = path.with_file_name(rules);
            Game::from_rule_file(&path.to_string_lossy(), read(&path, "rule")?)
        },
    )?;
    warn(&file.game);
    Ok(file)
}

fn warn(game: &Game) {
    for warning in game.warnings() {
        screen::aside(report::error::render_warning(warning, wording::with_flags));
    }
}

/// For questions, in which an assignment file may stand beside the game that it changes.
pub fn game(path: &Path) -> Result<Game> {
    if files::has_extension(path, "toml") {
        return Ok(assignment_file(path)?.game_called(&path.to_string_lossy()));
    }
    plain_game(path)
}

/// A game from the catalogue, a rule file, or else dice. A file wins over a title, but not over a name.
fn plain_game(path: &Path) -> Result<Game> {
    let name = path.to_string_lossy();
    let means_a_rule_file = name.to_lowercase().ends_with(".rhai");
    if looks_like_an_expression(&name) && !path.is_file() && !means_a_rule_file {
        match Game::from_expression(&name) {
            Err(_) if path.with_extension("rhai").is_file() => {}
            game => return Ok(game?),
        }
    }
    let looks_like_a_file = path.extension().is_some() || name.contains(std::path::is_separator);
    let suggestion = match Game::named(&name) {
        Ok(game) if is_a_games_name(&name) || !path.is_file() => return Ok(game),
        Ok(_) => String::new(),
        Err(unknown) if looks_like_a_file || path.is_file() => {
            unknown.help().unwrap_or_default().to_owned()
        }
        Err(unknown) if path.with_extension("rhai").is_file() => {
            return Err(refusal(
                unknown.message(),
                &format!("did you mean the rule file `{name}.rhai`?"),
            ));
        }
        Err(unknown) => return Err(unknown.into()),
    };
    let contents = files::read_at_most(path, limits::RULE_FILE_BYTES + 1).map_err(|cause| {
        let help = format!("give the path of a rule file, or the name of a game; {suggestion}");
        refusal(format!("cannot read the rule file {name}: {cause}"), &help)
    })?;
    let game = Game::from_rule_file(&name, contents)?;
    warn(&game);
    Ok(game)
}

fn tactic(text: &str) -> Result<Tactic> {
    if !files::has_extension(Path::new(text), "rhai") {
        return Ok(Tactic::new(text));
    }
    let contents =
        files::read_at_most(Path::new(text), limits::RULE_FILE_BYTES + 1).map_err(|cause| {
            bad_input(
                format!("cannot read the strategy file {text}: {cause}"),
                None,
            )
        })?;
    Ok(Tactic::from_file(text, contents)?)
}

pub fn choosers(flags: &args::Strategies) -> Result<Choosers> {
    Ok(Choosers {
        strategies: flags
            .strategy
            .iter()
            .map(|text| tactic(text))
            .collect::<Result<_>>()?,
        against: flags.against.as_deref().map(tactic).transpose()?,
    })
}

/// For a command that compares none.
pub fn one_each(flags: &args::Strategies) -> Result<Choosers> {
    if flags.strategy.len() > 1 {
        return Err(refusal(
            "this command takes one --strategy",
            "`odds` and `sim` compare several",
        ));
    }
    choosers(flags)
}

pub fn path_in(rules: &args::Rules) -> Result<&Path> {
    let missing = || {
        refusal(
            "name a game, or the path of a rule file",
            &format!("choose from: {}", game_names().join(", ")),
        )
    };
    rules.game.as_deref().ok_or_else(missing)
}

pub fn rules(rules: &args::Rules) -> Result<Game> {
    Ok(LoadedGame::of(path_in(rules)?, &rules.set)?.game().clone())
}

/// For a command whose files follow the game, so that a forgotten game leaves a file in its place.
pub fn rules_before_files(arguments: &args::Rules, command: &str) -> Result<LoadedGame> {
    let path = path_in(arguments)?;
    let is_a_students = (path.exists() || path == Path::new("-"))
        && !["rhai", "toml"]
            .iter()
            .any(|kind| files::has_extension(path, kind));
    LoadedGame::of(path, &arguments.set).map_err(|failure| {
        if !is_a_students || plain_game(path).is_ok() {
            return failure;
        }
        refusal(
            format!(
                "name the game first, as in `mudlark {command} craps {}`",
                excerpt(&path.to_string_lossy())
            ),
            &format!(
                "give a rule file, or choose from: {}",
                game_names().join(", ")
            ),
        )
    })
}

pub fn changes(settings: &[String]) -> Result<Vec<(String, String)>> {
    let split = |setting: &String| match setting.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Err(bad_input(
            format!(
                "--set takes NAME=VALUE, such as dice=4, not `{}`",
                excerpt(setting)
            ),
            None,
        )
        .into()),
    };
    settings.iter().map(split).collect()
}

/// Refuses flags that cannot go together, or that would have no effect on one of the games.
pub fn contest(flags: &args::Contest, games: &[Game]) -> Result<ContestRequest> {
    let end = match (&flags.rounds, &flags.first_to, flags.equal_turns) {
        (Some(_), Some(_), _) => {
            return Err(refusal(
                "--rounds cannot be used with --first-to",
                "a match ends in one way or the other",
            ));
        }
        (_, None, true) => {
            return Err(refusal(
                "--equal-turns needs --first-to",
                "with --rounds, the turns are equal already",
            ));
        }
        (_, Some(score), true) => Some(TypedMatchEnd::EqualTurns(score.clone())),
        (_, Some(score), false) => Some(TypedMatchEnd::FirstTo(score.clone())),
        (rounds, None, false) => rounds.clone().map(TypedMatchEnd::Rounds),
    };
    let ends_a_match = end.is_some();
    if ends_a_match && games.iter().any(is_for_two) {
        return Err(refusal(
            "--rounds and --first-to are for matches of a one-player game",
            "change a two-player game's own options with --set",
        ));
    }
    if ends_a_match && flags.players.is_none() {
        return Err(refusal(
            "--rounds and --first-to need --players",
            "for one player, use --until games=N or --until up=N",
        ));
    }
    Ok(ContestRequest {
        until: flags.until.clone(),
        players: flags.players.clone(),
        end,
    })
}
