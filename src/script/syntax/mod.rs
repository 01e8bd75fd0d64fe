//! A rule file as a tree. Rhai's parser reads the text, and only `parse.rs` knows of Rhai's own tree.

mod errors;
mod parse;
mod tree;

pub use parse::parse;
pub use tree::{
    Arm, At, ChainLink, Definition, Kind, LinkKind, Literal, Name, Range, SourceTree, SwitchCase,
    SyntaxNode,
};
