//! A small process written out by hand, and its answers by plain methods.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::{Luck, by_gauss, float, fraction, graph};
use crate::prob::Number;
use crate::solve::distribution::{Distribution, distribution};
use crate::solve::graph::EXIT;
use crate::solve::process::{Reward, RewardProcess};
use crate::support::limits::Budget;
use crate::support::watch::Watch;

/// Each node's edges: where one leads, its ways, and what it adds.
pub struct Route(pub Vec<Vec<(u32, i64, i64)>>);

impl Route {
    pub fn random(luck: &mut Luck, amounts: &[i64]) -> Self {
        let nodes = 1 + luck.below(4);
        let node = |_| {
            let targets = [
                luck.below(nodes) as u32,
                luck.below(nodes) as u32,
                EXIT + luck.below(2) as u32,
            ];
            targets
                .map(|to| {
                    (
                        to,
                        luck.from(1, 2) + i64::from(to >= EXIT),
                        amounts[luck.below(amounts.len())],
                    )
                })
                .to_vec()
        };
        Self((0..nodes).map(node).collect())
    }

    pub fn edges(&self, node: usize) -> impl Iterator<Item = (u32, RBig, i64)> {
        let all = self.0[node].iter().map(|edge| edge.1).sum();
        self.0[node]
            .iter()
            .map(move |&(to, ways, amount)| (to, fraction(ways, all), amount))
    }

    /// `given` turns each of a reward's three exact figures into what the process is told.
    pub fn process_with(&self, given: impl Fn(usize, RBig) -> Number) -> RewardProcess {
        let reward = |(_, chance, amount): (u32, RBig, i64)| {
            let first = &chance * RBig::from(amount);
            let (amounts, second) = (
                vec![(amount, float(&chance))],
                given(2, &first * RBig::from(amount)),
            );
            Reward {
                chance: given(0, chance),
                first: given(1, first),
                second,
                amounts,
            }
        };
        let rewards = (0..self.0.len())
            .flat_map(|node| self.edges(node))
            .map(reward)
            .collect();
        RewardProcess::new(
            graph(
                self.0
                    .iter()
                    .map(|edges| edges.iter().map(|edge| edge.0).collect()),
            ),
            rewards,
            3,
        )
    }

    pub fn process(&self) -> RewardProcess {
        self.process_with(|_, exact| Number::Exact(exact))
    }

    /// The chance of each exit, the mean and the variance.
    pub fn by_equations(&self) -> [RBig; 5] {
        let inside = |node| {
            self.edges(node)
                .filter(|edge| edge.0 < EXIT)
                .map(|edge| (edge.0 as usize, edge.1))
                .collect()
        };
        let links: Vec<_> = (0..self.0.len()).map(inside).collect();
        let total = |gain: &dyn Fn(u32, RBig) -> RBig| {
            let mean = |node| {
                self.edges(node).fold(RBig::ZERO, |sum, (to, p, amount)| {
                    sum + p * gain(to, amount.into())
                })
            };
            by_gauss(&links, &(0..self.0.len()).map(mean).collect::<Vec<_>>()).unwrap()
        };
        let [a, b, c] =
            [0, 1, 2].map(|exit| total(&|to, _| u8::from(to == EXIT + exit).into()).remove(0));
        let means = total(&|_, amount| amount);
        let squares = total(&|to, amount| {
            &amount * (&amount + RBig::from(2) * means.get(to as usize).unwrap_or(&RBig::ZERO))
        });
        [
            a,
            b,
            c,
            means[0].clone(),
            &squares[0] - &means[0] * &means[0],
        ]
    }

    /// The chance of each exit with each total, a step at a time.
    pub fn by_steps(&self) -> BTreeMap<(usize, i64), f64> {
        let (mut going, mut done) = (BTreeMap::from([((0, 0), 1.0)]), BTreeMap::new());
        while !going.is_empty() {
            for ((node, total), chance) in std::mem::take(&mut going)
                .into_iter()
                .filter(|cell| cell.1 > 1e-20)
            {
                let all: i64 = self.0[node].iter().map(|edge| edge.1).sum();
                for &(to, ways, amount) in &self.0[node] {
                    let cells = if to < EXIT { &mut going } else { &mut done };
                    *cells
                        .entry(((to % EXIT) as usize, total + amount))
                        .or_default() += chance * ways as f64 / all as f64;
                }
            }
        }
        done
    }

    pub fn pmf(&self, most_lost: f64) -> Distribution {
        distribution(&self.process(), most_lost, &Budget::GLANCE, &Watch::new()).unwrap()
    }
}
