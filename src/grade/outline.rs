//! A program's functions and variables, as a front end's parser finds them, and what follows from them.

use std::collections::BTreeSet;

/// The functions of C, Python, numpy and Java that give a random number.
const DRAWS: &str = "rand random rand_r lrand48 drand48 arc4random arc4random_uniform uniform_int_distribution randint randrange choice choices uniform integers nextInt nextDouble";
/// In C++, a variable of such a type is called for a number.
const GENERATORS: [&str; 4] = ["_distribution", "mt19937", "_engine", "minstd_rand"];
const PRINTS: &str = "cout printf printf_s puts putchar fputs print println write";

#[derive(Clone, Default)]
pub struct Outline {
    pub functions: Vec<FunctionOutline>,
    pub variables: Vec<VariableOutline>,
    /// Whether the parser gave up on some of the source.
    pub has_gaps: bool,
}

#[derive(Clone, Default)]
pub struct FunctionOutline {
    /// Empty for the code of a script that is in no function.
    pub name: String,
    pub parameters: usize,
    pub statements: usize,
    pub returns_a_value: bool,
    /// The name in each call that it makes.
    pub calls: Vec<String>,
    pub mentions: Mentions,
    /// The part of that which it assigns, fills in or builds.
    pub stores: Mentions,
}

#[derive(Clone)]
pub struct VariableOutline {
    pub name: String,
    pub is_global: bool,
    pub is_constant: bool,
    /// In its type and its first value.
    pub mentions: Mentions,
}

/// What stands in a piece of code, apart from its comments.
#[derive(Clone, Default)]
pub struct Mentions {
    pub names: BTreeSet<String>,
    pub numbers: BTreeSet<i64>,
    pub strings: BTreeSet<String>,
}

impl Mentions {
    pub fn add(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.numbers.extend(&other.numbers);
        self.strings.extend(other.strings.iter().cloned());
    }

    pub(super) fn prints(&self) -> bool {
        PRINTS.split(' ').any(|name| self.names.contains(name))
    }
}

impl FunctionOutline {
    pub fn is_main(&self) -> bool {
        self.name.is_empty() || self.name == "main"
    }
}

impl Outline {
    /// These functions, and all that they name, and so on.
    pub(super) fn reached_from(
        &self,
        is_a_start: impl Fn(&FunctionOutline) -> bool,
    ) -> Vec<&FunctionOutline> {
        let (mut reached, mut others): (Vec<_>, Vec<_>) = self
            .functions
            .iter()
            .partition(|function| is_a_start(function));
        let mut at = 0;
        while let Some(&caller) = reached.get(at) {
            reached
                .extend(others.extract_if(.., |other| caller.mentions.names.contains(&other.name)));
            at += 1;
        }
        reached
    }

    /// One part of a function and of all that it calls, with the values of the constants that are named there.
    pub(super) fn in_depth(
        &self,
        function: &FunctionOutline,
        part: fn(&FunctionOutline) -> &Mentions,
    ) -> Mentions {
        let mut all = Mentions::default();
        for reached in self.reached_from(|other| std::ptr::eq(other, function)) {
            all.add(part(reached));
        }
        for variable in self.variables.iter().rev() {
            if (variable.is_global || variable.is_constant) && all.names.contains(&variable.name) {
                all.add(&variable.mentions);
            }
        }
        all
    }

    /// In how many places it draws a random number itself.
    pub(super) fn draws_in(&self, function: &FunctionOutline) -> usize {
        let is_a_generator = |variable: &VariableOutline| {
            let mut names = variable.mentions.names.iter();
            names.any(|name| GENERATORS.iter().any(|part| name.contains(part)))
        };
        let draws = |call: &&String| {
            let is_its_own = self
                .functions
                .iter()
                .any(|own| own.name == **call && own.name != function.name);
            !is_its_own && DRAWS.split(' ').any(|name| name == *call)
                || self
                    .variables
                    .iter()
                    .any(|variable| variable.name == **call && is_a_generator(variable))
        };
        function.calls.iter().filter(draws).count()
    }

    /// The same, with those of the functions that it calls.
    pub(super) fn draws_under(&self, function: &FunctionOutline) -> usize {
        let reached = self.reached_from(|other| std::ptr::eq(other, function));
        reached.iter().map(|other| self.draws_in(other)).sum()
    }
}
