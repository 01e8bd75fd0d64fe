//! The protocol between the grader and the code in `steer/` that stands in for a program's generators and clocks.
//!
//! That code prints a *mark* among the program's own output, so that the two stay in order: byte 30, a letter, a detail
//! and byte 31. A reply goes to the pipe that `MUDLARK_REPLIES` names, as a line with a count and then so many numbers.
//!
//! | Letter | Detail | Reply |
//! |---|---|---|
//! | `d` | The range of a draw, or 0 | The draw; or several, to go round from now on |
//! | `c` | | The time in milliseconds |
//! | `s`, `z` | A seed; the milliseconds of a sleep | |
//! | `m` | What a sanitiser found | |
//! | `x`, `u` | The error that ended it: the program's own, or one that may be this machine's | |

use std::fs::File;
use std::io::Write;

use mudlark::app::grading::{DrawOperator, RunEnd};
use mudlark::app::text::excerpt;

const OPENS: u8 = 30;
pub const CLOSES: u8 = 31;
/// Anything longer is the program's own text.
const LONGEST_MARK: usize = 2000;

pub struct Marks {
    pub replies: File,
    /// Output that has not been passed on, as it may be half of a mark or of a character.
    pub pending: Vec<u8>,
    /// How the program has said that it ends.
    pub ending: Option<RunEnd>,
}

impl Marks {
    /// Passes on all that comes before the last whole mark, and acts on each. Returns whether the run goes on.
    pub fn take(&mut self, operator: &mut dyn DrawOperator) -> bool {
        while let Some(close) = self.pending.iter().position(|&byte| byte == CLOSES) {
            let taken: Vec<u8> = self.pending.drain(..=close).collect();
            let open = taken
                .iter()
                .rposition(|&byte| byte == OPENS)
                .filter(|open| close - open < LONGEST_MARK);
            print(&taken[..open.unwrap_or(close)], operator);
            if let Some([_, letter, detail @ .., _]) = open.map(|open| &taken[open..])
                && self
                    .act(*letter, &String::from_utf8_lossy(detail), operator)
                    .is_none()
            {
                return false;
            }
        }
        true
    }

    /// Passes on the rest, once the program has stopped or is waiting.
    pub fn flush(&mut self, operator: &mut dyn DrawOperator) {
        print(&std::mem::take(&mut self.pending), operator);
    }

    fn act(&mut self, letter: u8, detail: &str, operator: &mut dyn DrawOperator) -> Option<()> {
        let number = detail.parse::<u64>().ok();
        match letter {
            b'd' => self.reply(
                operator
                    .draw(number.filter(|&range| range > 0))?
                    .into_iter()
                    .map(u64::from)
                    .collect(),
            ),
            b'c' => self.reply(vec![operator.clock()]),
            b's' => operator.seed(detail),
            b'z' => operator.sleep(number.unwrap_or(0)),
            b'm' => operator.misuse(&excerpt(detail)),
            b'x' => self.ending = Some(RunEnd::Crashed(excerpt(detail))),
            b'u' => {
                self.ending = Some(RunEnd::Unable(format!(
                    "this machine cannot run it, which may not be the student's fault: {}",
                    excerpt(detail)
                )))
            }
            _ => {}
        }
        Some(())
    }

    /// A program that has ended, or reads no replies, is dealt with by the limits.
    fn reply(&mut self, numbers: Vec<u64>) {
        let line: String = numbers.iter().map(|number| format!(" {number}")).collect();
        let _ = self
            .replies
            .write_all(format!("{}{line}\n", numbers.len()).as_bytes());
    }
}

fn print(bytes: &[u8], operator: &mut dyn DrawOperator) {
    operator.print(&String::from_utf8_lossy(bytes).replace('\r', ""));
}
