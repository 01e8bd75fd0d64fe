//! From a chain without choices to the process of one quantity.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::transitions::{Chain, Effect};
use crate::prob::{Number, Weight, common_multiple};
use crate::rules::Ending;
use crate::solve::graph::{Edge, Graph};
use crate::solve::process::{Reward, RewardProcess};

/// What an edge adds to some quantity.
pub type Amount<'a> = &'a dyn Fn(Effect) -> i64;

/// A chain's graph with fewer edges.
#[derive(Default)]
pub struct Merged {
    pub graph: Graph,
    /// By label.
    pub rewards: Vec<Reward>,
    pub keys: Vec<i64>,
}

impl Chain {
    /// Edges to the same node become one.
    pub fn process(&self, amount: impl Fn(Effect) -> i64) -> RewardProcess {
        let Merged { graph, rewards, .. } = self.merge_edges(&amount, &|_| 0);
        RewardProcess::new(
            graph,
            rewards,
            Ending::ALL.len() + usize::from(self.is_truncated()),
        )
    }

    /// Edges that have the same ends and the same `key` become one, whose reward is that of `amount`.
    pub fn merge_edges(&self, amount: Amount<'_>, key: Amount<'_>) -> Merged {
        let keys: Vec<i64> = self.effects().map(key).collect();
        let group = |edge: &Edge| (edge.to, keys[edge.label as usize]);
        let mut merged = Merged::default();
        let mut known: FxHashMap<Vec<u32>, u32> = FxHashMap::default();
        let (mut edges, mut labels) = (Vec::new(), Vec::new());
        for node in 0..self.graph.len() {
            edges.clear();
            edges.extend_from_slice(self.graph.from(node));
            edges.sort_by_key(group);
            for alike in edges.chunk_by(|a, b| group(a) == group(b)) {
                labels.clear();
                labels.extend(alike.iter().map(|edge| edge.label));
                let label = known.get(&labels).copied().unwrap_or_else(|| {
                    merged.rewards.push(self.reward(alike, amount));
                    merged.keys.push(keys[labels[0] as usize]);
                    *known
                        .entry(labels.clone())
                        .or_insert(merged.rewards.len() as u32 - 1)
                });
                merged.graph.edges.push(Edge {
                    to: alike[0].to,
                    label,
                });
            }
            merged.graph.close_node();
        }
        merged
    }

    /// Sums are over a common denominator, so that each is reduced only once.
    fn reward(&self, edges: &[Edge], amount: Amount<'_>) -> Reward {
        let transitions = || edges.iter().map(|&edge| self.along(edge));
        let all = transitions().fold(UBig::ONE, |all, transition| {
            common_multiple(&all, &transition.chance.all)
        });
        let mut by_power = [IBig::ZERO; 3];
        for transition in transitions() {
            let mut term = IBig::from(transition.chance.ways_out_of(&all));
            for sum in &mut by_power {
                *sum += &term;
                term *= amount(transition.effect);
            }
        }
        let [chance, first, second] =
            by_power.map(|sum| Number::Exact(RBig::from_parts(sum, all.clone())));
        let mut amounts: Vec<(i64, f64)> = transitions()
            .map(|transition| (amount(transition.effect), transition.chance.float()))
            .collect();
        amounts.sort_by_key(|&(amount, _)| amount);
        Reward {
            chance,
            first,
            second,
            amounts,
        }
    }
}
