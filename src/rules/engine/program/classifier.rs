//! Tables that say which of a source's numbers (terrain codes or mark indices) each test accepts.

use crate::rules::Value;
use crate::rules::engine::input::{Beyond, SourceIndex};

/// One source, as all the rules with the same setting for the outside read it.
#[derive(Clone, Debug)]
pub struct Classifier {
    pub source: SourceIndex,
    pub beyond: Beyond,
    /// Whether `beyond` counts only where no neighbouring level lies.
    pub sees_neighbours: bool,
    /// How many bits the source's numbers have.
    pub bits: usize,
    pub sets: Vec<ValueSet>,
}

/// The numbers for which a test gives the other answer than it gives for an empty cell. Empty cells are
/// therefore in no set, and cost nothing.
#[derive(Clone, Debug)]
pub struct ValueSet {
    /// What the test asks for, sorted.
    values: Vec<Value>,
    /// The members or, if they are the greater part, all the other numbers.
    pub listed: Vec<u16>,
    pub is_complement: bool,
}

impl Classifier {
    pub(super) fn new(source: SourceIndex, beyond: Beyond, sees_neighbours: bool) -> Self {
        Self { source, beyond, sees_neighbours, bits: 0, sets: Vec::new() }
    }

    /// The index of the set for a test's values. The set is added if it is new.
    pub(super) fn set_index(&mut self, values: &[Value]) -> usize {
        let mut values = values.to_vec();
        values.sort_unstable();
        if let Some(index) = self.sets.iter().position(|set| set.values == values) {
            return index;
        }
        self.sets.push(ValueSet { values, listed: Vec::new(), is_complement: false });
        self.sets.len() - 1
    }

    /// Works out the members of each set. `meanings` has what each number stands for, from 0 up.
    pub(super) fn classify<T>(&mut self, meanings: &[T], is_one_of: impl Fn(&T, &[Value]) -> bool) {
        self.bits = meanings.len().next_power_of_two().ilog2() as usize;
        for set in &mut self.sets {
            let accepts_empty = set.values.contains(&Value::Nothing);
            let mut members = Vec::new();
            let mut others = Vec::new();
            for (number, meaning) in meanings.iter().enumerate() {
                if is_one_of(meaning, &set.values) == accepts_empty {
                    others.push(number as u16);
                } else {
                    members.push(number as u16);
                }
            }
            set.is_complement = members.len() > others.len();
            set.listed = if set.is_complement { others } else { members };
        }
    }
}
