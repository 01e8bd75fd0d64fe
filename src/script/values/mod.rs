//! The values of a running rule file, and what can be done with them.

pub mod arrays;
pub mod halt;
pub mod library;
pub mod operators;
pub mod order;
pub mod packing;
pub mod shape;
pub mod value;
