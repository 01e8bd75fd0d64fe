//! Source code that was handed in with its output.

const OPENINGS: [&str; 3] = ["#include", "using namespace", "int main("];
const PRINTS: [&str; 6] = [
    "cout",
    "printf(",
    "print(",
    "println(",
    "println!(",
    "disp(",
];

/// Whether a program's text has been seen since the last dice.
#[derive(Default)]
pub struct SourceListing(bool);

impl SourceListing {
    /// Whether the line is code. Only after a sure sign of that do semicolons and comments count.
    pub fn holds(&mut self, line: &str) -> bool {
        let surely = OPENINGS.iter().any(|opening| line.starts_with(opening))
            || line.contains(['"', '\'']) && PRINTS.iter().any(|call| line.contains(call));
        self.0 |= surely;
        surely
            || self.0
                && (line.contains([';', '{', '}'])
                    || line.contains("<<")
                    || line.contains("//")
                    || line.starts_with(['%', '/'])
                    || line.starts_with("* "))
    }
}
