//! How costly fractions will have become by the end of a job, if they go on growing as they have.
//!
//! This lets a hopeless try at fractions be given up early. Without it, the odds of craps until 800 up or down take seven
//! times as long, for the same answer.

/// Fewer steps than this are too uneven to show a trend.
const STRETCH: usize = 16;

pub struct Growth {
    steps_left: usize,
    highest: u64,
    /// The highest cost at the end of each stretch so far.
    marks: Vec<u64>,
}

impl Growth {
    pub fn over(steps: usize) -> Self {
        Self {
            steps_left: steps,
            highest: 0,
            marks: Vec::new(),
        }
    }

    /// Takes in the cost of arithmetic on one step's numbers.
    pub fn note(&mut self, cost: u64) {
        self.highest = self.highest.max(cost);
        self.steps_left -= 1;
        if self.steps_left.is_multiple_of(STRETCH) {
            self.marks.push(self.highest);
        }
    }

    /// Fractions seldom cancel, so it is no lower than now. One jump is no trend, so it takes the slower of two rises.
    pub fn last_cost(&self) -> u64 {
        let rise = match self.marks[..] {
            [.., first, second, third] => (second - first).min(third - second),
            _ => 0,
        };
        self.highest + rise * (self.steps_left / STRETCH) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is foreseen after 592 of 6,400 steps.
    fn foreseen(cost_at: impl Fn(u64) -> u64) -> u64 {
        let mut growth = Growth::over(6_400);
        (1..=592).for_each(|step| growth.note(cost_at(step)));
        growth.last_cost()
    }

    #[test]
    fn a_steady_rise_is_carried_on_and_a_jump_is_not() {
        assert_eq!(foreseen(|step| 100 + 3 * step), 100 + 3 * 6_400);
        assert_eq!(foreseen(|_| 100), 100);
        assert_eq!(foreseen(|step| if step < 585 { 100 } else { 9_000 }), 9_000);
        assert_eq!(foreseen(|step| 100 + 3 * step.min(570)), 1_810);
    }
}
