//! The parts of a compiled program.

use std::collections::HashMap;

use super::choices::Choices;
use super::classifier::Classifier;
use super::presence::Presence;
use crate::grid::{Cell, PixelOffset, Rect, Size, Stagger};
use crate::id::RuleId;
use crate::rules::dice::Dice;
use crate::rules::engine::bits::Polarity;
use crate::rules::engine::input::SourceIndex;
use crate::rules::engine::output::{Extra, Rank, TiledLayer};
use crate::rules::{Gates, RuleSet};
use crate::tileset::Flips;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub classifiers: Vec<Classifier>,
    pub planes: Vec<Plane>,
    /// One for each list of the rule set, in the same order.
    pub lists: Vec<List>,
    /// In the order in which they run.
    pub stages: Vec<Stage>,
    /// The rank of each rule in a list from LDtk. Imported tiles name their rule by its id.
    pub ranks: HashMap<RuleId, Rank>,
}

impl Program {
    /// Brings the tables that read a layer up to date with its marks.
    pub fn classify_marks(&mut self, target: usize, layer: &TiledLayer, rules: &RuleSet) {
        for classifier in &mut self.classifiers {
            if classifier.source == SourceIndex::Layer(target) {
                classifier.classify(&layer.marks, |mark, values| mark.is(values, rules));
            }
        }
    }

    #[inline]
    pub fn case_of(&self, write: &Write) -> &Case {
        &self.lists[write.list].cases[write.case]
    }
}

/// A bit for each cell round a piece. Probes that ask the same question share one plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    /// Whether the cell is in a set of a classifier.
    Set { classifier: usize, set: usize },
    /// The bit that another plane has `dx` cells to the right.
    Shifted { plane: usize, dx: i32 },
}

/// One test of a pattern: the plane must have this polarity `dy` rows below the anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub plane: usize,
    pub dy: i32,
    pub polarity: Polarity,
}

/// One rule in one orientation. On a staggered grid there is a case for the shifted anchors and one for the others,
/// since the same steps lead to other columns and rows from each.
#[derive(Clone, Debug)]
pub struct Case {
    /// The rule's index in its list.
    pub rule: usize,
    pub flips: Flips,
    /// If set, the case is tried only on the odd, or only on the even, rows or columns.
    pub rows_or_columns: Option<Stagger>,
    pub probes: Vec<Probe>,
    /// The anchors at which the case may be tried.
    pub bounds: Rect,
    /// Among neighbours, the anchors are no rectangle. Each of these then has areas, one of which must hold the anchor.
    pub within: Vec<Vec<Rect>>,
    pub gates: Gates,
    pub dice: Dice,
    pub stop: bool,
    /// The cells that the case reserves, its anchor among them. It is empty unless the rule reserves.
    pub footprint: Vec<Cell>,
    /// For each output that can hide what is beneath it, which of its variants do.
    pub opaque_variants: Vec<Choices<bool>>,
    pub presences: Vec<Presence>,
}

impl Case {
    pub fn reserves(&self) -> bool {
        !self.footprint.is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub struct List {
    /// In the order in which they are tried. The cases of one rule are next to each other.
    pub cases: Vec<Case>,
    /// The cells of the largest layer that the list writes.
    pub anchors: Rect,
    pub pattern_reach: i32,
    pub output_reach: i32,
    /// How far from an anchor other anchors can decide whether it fires.
    pub rivalry_reach: i32,
    /// How much further than its patterns the list looks, for a [`Presence`].
    pub presence_reach: i32,
    pub sources: Vec<SourceIndex>,
}

impl List {
    /// How far from a cell the anchors can be that decide its tiles.
    pub fn anchor_reach(&self) -> i32 {
        self.output_reach + self.rivalry_reach
    }

    /// How far from a cell the source cells can be that decide its tiles.
    pub fn total_reach(&self) -> i32 {
        self.anchor_reach() + self.pattern_reach + self.presence_reach
    }
}

/// One output of one case.
#[derive(Clone, Debug)]
pub struct Write {
    pub list: usize,
    /// An index into the list's cases.
    pub case: usize,
    pub rank: Rank,
    /// The order among the rule's writes: by orientation, then by output.
    pub part: u16,
    pub at: Cell,
    /// Indices into the layer's marks.
    pub marks: Choices<u16>,
    /// Whether the write makes extras.
    pub floating: bool,
    pub offset: PixelOffset,
    pub jitter: PixelOffset,
    pub alpha: u8,
}

impl Write {
    /// What the write places from one anchor. `dice` are those of its case.
    #[expect(
        clippy::inline_always,
        reason = "a call returns the extra through memory, which stalls its copy"
    )]
    #[inline(always)]
    pub fn extra(&self, dice: &Dice, anchor: Cell) -> Extra {
        let has_jitter = self.jitter != PixelOffset::zero();
        Extra {
            rank: self.rank,
            anchor,
            part: self.part,
            cell: anchor + self.at,
            mark: self.marks.only().unwrap_or_else(|| self.marks.choose(dice, anchor)),
            offset: if has_jitter { self.offset + dice.jitter(self.jitter, anchor) } else { self.offset },
            alpha: self.alpha,
        }
    }
}

/// Layers that read only terrain and the layers of earlier stages.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub layers: Vec<StageLayer>,
    /// The lists that write to the layers.
    pub lists: Vec<usize>,
    /// The size of the largest layer.
    pub size: Size,
    /// How far beyond the level later stages read its layers.
    pub margin: i32,
    /// Each source, with how far a change in it reaches.
    pub reads: Vec<(SourceIndex, i32)>,
}

#[derive(Clone, Debug)]
pub struct StageLayer {
    /// An index into the input's targets.
    pub target: usize,
    /// Weakest first, so that on a replacing layer the last write wins.
    pub writes: Vec<Write>,
}
