//! How a program turns its random numbers into the game's dice.

use super::steps::{Case, Step};

/// Random numbers are below this.
const SPAN: u64 = 1 << 31;

/// How one draw becomes a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DieMap {
    /// How many more values it has than the die has sides.
    pub surplus: i64,
    pub lowest: i64,
    pub method: DrawMethod,
    /// Whether one draw stands for the total of a whole roll.
    pub is_summed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawMethod {
    Remainder,
    Scaled,
    /// To the nearest value, which gives the two ends half their share.
    Rounded,
}

impl DieMap {
    pub const FAIR: Self = Self {
        surplus: 0,
        lowest: 1,
        method: DrawMethod::Remainder,
        is_summed: false,
    };

    pub fn range(self, sides: i64) -> u64 {
        (sides + self.surplus).max(1) as u64
    }

    pub fn face(self, raw: u32, sides: i64) -> i64 {
        let (raw, range) = (u64::from(raw), self.range(sides));
        let value = match self.method {
            DrawMethod::Remainder => raw % range,
            DrawMethod::Scaled => raw * range / SPAN,
            DrawMethod::Rounded => (raw * (range - 1) + SPAN / 2) / SPAN,
        };
        value as i64 + self.lowest
    }

    pub fn has(self, face: i64, sides: i64) -> bool {
        (0..self.range(sides) as i64).contains(&(face - self.lowest))
    }

    /// A draw that gives the face both by remainder and by scaling. It lies so many `hundredths` into the face's share.
    pub fn draw_for(self, face: i64, sides: i64, hundredths: u64) -> u32 {
        let range = self.range(sides);
        let value = (face - self.lowest).rem_euclid(range as i64) as u64;
        let near = (value * 100 + hundredths) * SPAN / (100 * range);
        (near - near % range + value) as u32
    }
}

/// Which of a program's draws are the game's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DrawLayout {
    pub map: DieMap,
    /// Faces for the draws before the first roll, such as those that settle who starts.
    pub lead: Vec<i64>,
    pub leads_each_game: bool,
    /// Whether each roll is drawn twice, and only the first or the second is used.
    pub spare: Option<Spare>,
    pub handful: Handful,
    /// The value of each draw whose range shows that it is no die.
    pub coin: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spare {
    Before,
    After,
}

/// What is drawn once some dice have left play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handful {
    LiveDice,
    /// As many as at first, and each live die takes the draw in its own place.
    InPlace,
    /// As many as at first, and the live dice take the first draws.
    FromTheLeft,
}

impl DrawLayout {
    pub const PLAIN: Self = Self {
        map: DieMap::FAIR,
        lead: Vec::new(),
        leads_each_game: false,
        spare: None,
        handful: Handful::LiveDice,
        coin: 0,
    };

    /// The faces to deal before the roll at this place in a case, and those to deal for it.
    pub fn deal(&self, case: &Case, at: usize) -> (Vec<i64>, Vec<i64>) {
        let step = &case[at];
        let leads = step.rolls_before == 0 && (step.game == 0 || self.leads_each_game);
        let mut faces = if self.map.is_summed {
            vec![step.total()]
        } else {
            step.faces().to_vec()
        };
        let earlier = case[..at]
            .iter()
            .filter(|other| other.game == step.game && other.is_a_roll());
        let (dice, live) = live_places(earlier.chain([step]));
        // A spare draw is unlike the die beside it, so that it shows if it is used.
        let unlike = |face: i64| (face + 1) % step.sides + 1;
        let spare = unlike(faces.first().copied().unwrap_or(1));
        match self.handful {
            Handful::InPlace if live.len() == faces.len() => {
                let face_at = |place| {
                    live.iter()
                        .position(|&live| live == place)
                        .map_or(spare, |at| faces[at])
                };
                faces = (0..dice).map(face_at).collect();
            }
            Handful::FromTheLeft if faces.len() < dice => faces.resize(dice, spare),
            _ => {}
        }
        let spares: Vec<i64> = faces.iter().copied().map(unlike).collect();
        let faces = match self.spare {
            None => faces,
            Some(Spare::Before) => [spares, faces].concat(),
            Some(Spare::After) => [faces, spares].concat(),
        };
        (if leads { self.lead.clone() } else { Vec::new() }, faces)
    }
}

/// How many dice a game began with, and the places among them of those in its last roll.
pub fn live_places<'a>(rolls: impl Iterator<Item = &'a Step>) -> (usize, Vec<usize>) {
    let rolls: Vec<&Step> = rolls.collect();
    let dice = rolls.first().map_or(0, |first| first.faces().len());
    let mut live: Vec<usize> = (0..dice).collect();
    for roll in &rolls[..rolls.len().saturating_sub(1)] {
        let places = live
            .iter()
            .enumerate()
            .filter(|(at, _)| !roll.stuck.contains(at));
        live = places.map(|(_, &place)| place).collect();
    }
    (dice, live)
}
