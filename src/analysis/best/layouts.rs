//! What a strategy looks like when it is laid out over two keys of the state.

use std::collections::BTreeMap;

use crate::rules::Value;

/// By the value across, and then the value up.
pub type Cells<T> = BTreeMap<(Value, Value), T>;

/// For a state of three changing numbers: where along one of them the opening choice first changes, by the other two.
pub struct ThresholdMap {
    pub key: String,
    pub across: String,
    pub up: String,
    /// The best option before the threshold, and at it.
    pub before: Value,
    pub after: Value,
    /// `None` where it never changes.
    pub cells: Cells<Option<i64>>,
}

/// The best option by the two things that vary most: keys of the state, or what the step has rolled so far.
pub struct OptionMap {
    pub across: String,
    /// `None` if only one thing varies.
    pub up: Option<String>,
    /// The others, which are held where they leave the most to show.
    pub held: Vec<(String, Value)>,
    pub cells: Cells<Value>,
}
