//! From the tree to instructions. Each file here adds its own part to the [`builder::Compiler`].
//!
//! Things are evaluated in the order that Rhai evaluates them, odd as that can be, since a seed must keep its dice.

mod builder;
mod calls;
mod chains;
mod control;
mod effects;
mod expressions;
mod functions;
mod methods;
mod warnings;

pub use functions::compile;

pub use warnings::warnings;
