//! Rule files: games written in Rhai's syntax, and run on a machine of our own.
//!
//! `syntax` parses a file, `compile` turns it into `code`, and `machine` runs that.

mod arrays;
mod builtins;
mod code;
mod compile;
mod compiled;
mod demand;
mod dice;
mod endless;
mod faces;
mod file;
mod flow;
mod forgetting;
mod halt;
mod library;
mod liveness;
mod load;
mod machine;
mod narrowing;
mod open_roll;
mod operators;
mod order;
mod packing;
mod setup;
mod shape;
mod syntax;
mod value;
