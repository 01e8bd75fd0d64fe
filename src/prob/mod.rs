//! Numbers, their error bounds, and distributions. Nothing here knows of chains or dice.

mod arithmetic;
mod chance;
mod floats;
mod fraction;
mod number;
mod pmf;
mod sparse;
pub mod stats;

pub use arithmetic::{Bounded, Field, Scalar, Semiring, Weight};
pub use chance::{Chance, common_multiple, common_unit};
pub use floats::Rounded;
pub use fraction::Fraction;
pub use number::{Number, ROUNDING};
pub use pmf::Pmf;
pub use sparse::SparsePmf;
