//! What every file is checked against.

use std::sync::Arc;

use super::replay::GameModel;
use super::text::patterns::Pattern;
use crate::assignments::usual_slips;
use crate::dice::Generator;
use crate::games::{CATALOGUE, Origin};
use crate::play::contest::Until;
use crate::rules::Game;
use crate::support::error::Result;
use crate::support::tip::Tips;

pub struct CheckOptions {
    pub seed: Option<u64>,
    pub generator: Option<Generator>,
    /// Where the run must end, if that was asked for.
    pub until: Vec<Until>,
    pub dice_pattern: Option<Pattern>,
    pub score_pattern: Option<Pattern>,
    /// Whether to say how each line was read.
    pub explain: bool,
    pub tips: Tips,
}

pub struct Audit {
    pub options: CheckOptions,
    pub asked: Arc<GameModel>,
    pub alternatives: Vec<Alternative>,
    /// The words on the game's die, each with the number that stands for it.
    pub face_words: Vec<(String, i64)>,
}

/// Other rules that a file might follow.
pub struct Alternative {
    pub model: Arc<GameModel>,
    /// The mistake that they are. Otherwise they are a built-in game.
    pub mistake: Option<String>,
}

impl Alternative {
    pub fn cause(&self) -> String {
        let name = self.model.game.name();
        self.mistake
            .clone()
            .unwrap_or_else(|| format!("the file follows the rules of {name}"))
    }
}

impl Audit {
    pub fn new(game: &Game, options: CheckOptions) -> Result<Self> {
        let asked = Arc::new(GameModel::new(game)?);
        let mut alternatives = Vec::new();
        for entry in CATALOGUE
            .iter()
            .filter(|entry| matches!(entry.origin, Origin::BuiltIn(..)))
        {
            let other = entry.game()?;
            if (other.facts.dice_stick || other.facts.is_for_money)
                && (other.name() != game.name() || game.file.is_some())
            {
                // The other games get the same house rules, if they can.
                let other = other
                    .with_options(game.changes.iter().cloned())
                    .unwrap_or(other);
                alternatives.push(Alternative {
                    model: Arc::new(GameModel::new(&other)?),
                    mistake: None,
                });
            }
        }
        for mistake in usual_slips(game) {
            match game.with_options([(mistake.option, &mistake.value)]) {
                Ok(other) if other.options != game.options => {
                    alternatives.push(Alternative {
                        model: Arc::new(GameModel::new(&other)?),
                        mistake: Some(mistake.cause),
                    });
                }
                _ => {}
            }
        }
        let faces = if asked.die.has_words() {
            asked.die.distinct()
        } else {
            &[]
        };
        let face_words = faces
            .iter()
            .map(|face| {
                (
                    asked.die.face(face.value).to_string().to_lowercase(),
                    face.value,
                )
            })
            .collect();
        Ok(Self {
            options,
            asked,
            alternatives,
            face_words,
        })
    }
}
