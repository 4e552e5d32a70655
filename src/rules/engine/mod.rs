//! The compiled, incremental rule engine.
//!
//! Work is cut into pieces of one chunk at most. For a piece, `window` turns the cells round it into rows of
//! bits, `matcher` finds where each rule fires with a few ANDs a row, and `emit` writes the tiles. A piece
//! depends only on finished sources, so pieces run in any order on any thread.

mod budget;
mod compile;
mod emit;
mod explain;
mod imported;
mod matcher;
mod output;
mod window;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use self::compile::{Program, SourceIndex, Stage};
pub use self::explain::{Seen, Verdict};
use self::matcher::Matcher;
pub use self::output::{Extra, Mark, TiledLayer};
use super::{Role, RuleSet, Saved, TerrainId};
use crate::error::Result;
use crate::grid::{Cell, Grid, Rect, Size, chunk_area, chunks_over};
use crate::tileset::Paint;

/// A layer that rules may write.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub role: Role,
    /// As large as the layer.
    pub painted: Grid<Paint>,
    /// In pixels.
    pub cell_size: Size,
    /// For lists from LDtk.
    pub seed: u32,
    pub saved: Saved,
}

/// All that the tiles depend on.
#[derive(Clone, Debug)]
pub struct Input {
    pub rules: Arc<RuleSet>,
    pub seed: u64,
    pub size: Size,
    /// Groups that the level switches against their default.
    pub switches: BTreeMap<String, bool>,
    pub terrains: Vec<(String, Grid<TerrainId>)>,
    pub targets: Vec<Target>,
}

impl Input {
    /// Whether only the contents of grids can differ.
    fn has_shape_of(&self, other: &Self) -> bool {
        fn terrain(terrain: &(String, Grid<TerrainId>)) -> (&str, Size) {
            (&terrain.0, terrain.1.size())
        }
        fn target(target: &Target) -> (&str, Role, Size, Size, u32) {
            (&target.name, target.role, target.painted.size(), target.cell_size, target.seed)
        }
        (Arc::ptr_eq(&self.rules, &other.rules) || self.rules == other.rules)
            && (self.seed, self.size, &self.switches) == (other.seed, other.size, &other.switches)
            && self.terrains.iter().map(terrain).eq(other.terrains.iter().map(terrain))
            && self.targets.iter().map(target).eq(other.targets.iter().map(target))
    }
}

/// Below this many cells, waking other threads costs more than it saves.
const CELLS_WORTH_THREADS: usize = 16 * 1024;

thread_local! {
    static MATCHER: RefCell<Matcher> = RefCell::default();
}

/// The finished layers of one level, kept in step with its input.
#[derive(Clone, Debug)]
pub struct Tiler {
    input: Input,
    program: Arc<Program>,
    layers: Vec<TiledLayer>,
    retiled: Vec<Rect>,
    /// What the layers take.
    bytes: i64,
}

impl Tiler {
    /// The rules must be valid.
    pub fn new(input: Input) -> Result<Self> {
        let mut layers: Vec<_> =
            input.targets.iter().map(|target| TiledLayer::new(target.painted.size())).collect();
        for (layer, target) in layers.iter_mut().zip(&input.targets) {
            intern_painted(layer, target.painted.filled().map(|(_, paint)| paint))?;
            imported::intern_saved(layer, &target.saved, &Saved::default())?;
        }
        let program = Arc::new(Program::compile(&input, &mut layers)?);
        let everything = layers.iter().map(|layer| vec![layer.cells.size().rect()]).collect();
        let mut tiler = Self { input, program, layers, retiled: Vec::new(), bytes: 0 };
        tiler.run(&[], everything).map(|()| tiler)
    }

    /// Finds what differs from the last input, and re-tiles what that can reach. On failure nothing changes.
    pub fn update(&mut self, input: Input) -> Result<()> {
        if !input.has_shape_of(&self.input) {
            *self = Self::new(input)?;
            return Ok(());
        }
        let before = self.clone();
        self.follow(input).inspect_err(|_| *self = before)
    }

    fn follow(&mut self, input: Input) -> Result<()> {
        let terrains = input.terrains.iter().zip(&self.input.terrains);
        let terrain_changes: Vec<_> = terrains.map(|(new, old)| new.1.changes(&old.1)).collect();
        let mut paint_changes = Vec::new();
        for (index, (new, old)) in input.targets.iter().zip(&self.input.targets).enumerate() {
            let mut changes = new.painted.changes(&old.painted);
            let paints = changes.iter().flat_map(|area| area.cells()).map(|cell| new.painted.get(cell));
            let known = self.layers[index].marks.len();
            let interned = intern_painted(&mut self.layers[index], paints)
                .and_then(|()| imported::intern_saved(&mut self.layers[index], &new.saved, &old.saved));
            if self.layers[index].marks.len() > known {
                Arc::make_mut(&mut self.program).classify_marks(index, &self.layers[index], &input.rules);
            }
            changes.extend(interned?);
            paint_changes.push(changes);
        }
        self.input = input;
        self.run(&terrain_changes, paint_changes)
    }

    pub fn layer(&self, name: &str) -> Option<&TiledLayer> {
        self.input.targets.iter().position(|target| target.name == name).map(|index| &self.layers[index])
    }

    pub fn rules(&self) -> &RuleSet {
        &self.input.rules
    }

    /// Every anchor, overhang included.
    pub fn area(&self) -> Rect {
        self.layers.iter().fold(self.input.size, |size, layer| size.max(layer.cells.size())).rect()
    }

    /// The chunks in which rules may fire otherwise than they did in `earlier`; `None` if that is anywhere.
    pub fn chunks_changed_since(&self, earlier: &Self) -> Option<Vec<Cell>> {
        if !self.input.has_shape_of(&earlier.input) {
            return None;
        }
        let terrains = self
            .input
            .terrains
            .iter()
            .zip(&earlier.input.terrains)
            .flat_map(|(new, old)| new.1.changes(&old.1));
        let layers =
            self.layers.iter().zip(&earlier.layers).flat_map(|(new, old)| new.cells.changes(&old.cells));
        let reach =
            self.program.lists.iter().map(|list| list.pattern_reach + list.rivalry_reach).max().unwrap_or(0);
        let reached = terrains
            .chain(layers)
            .flat_map(|area| chunks_over(area.grown(reach).intersection(self.area())).cells());
        Some(reached.collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// The areas that the last update worked out again.
    #[cfg(test)]
    pub fn retiled(&self) -> &[Rect] {
        &self.retiled
    }

    fn run(&mut self, terrain_changes: &[Vec<Rect>], mut layer_changes: Vec<Vec<Rect>>) -> Result<()> {
        self.retiled.clear();
        let program = self.program.clone();
        for stage in &program.stages {
            let pieces = pieces_of(stage, terrain_changes, &layer_changes);
            let budget = budget::Budget::new(self.bytes, pieces.len());
            let work = |&piece: &Rect| {
                MATCHER.with_borrow_mut(|matcher| emit::piece(self, stage, piece, matcher, &budget))
            };
            let cells: usize = pieces.iter().map(|piece| piece.size().area()).sum();
            let results: Vec<_> = if cells < CELLS_WORTH_THREADS {
                pieces.iter().map(work).collect()
            } else {
                pieces.par_iter().map(work).collect()
            };
            self.bytes = budget.close()?;
            for result in results.into_iter().flatten() {
                result.store(&mut self.layers);
            }
            for layer in &stage.layers {
                layer_changes[layer.target].clone_from(&pieces);
            }
            self.retiled.extend(pieces);
        }
        Ok(())
    }
}

/// The marks of paints that were met lately, since looking one up for each cell of a painted level is slow.
struct Memo([(Paint, u16); 256]);

impl Default for Memo {
    fn default() -> Self {
        Self([(Paint::UNTOUCHED, 0); 256])
    }
}

impl Memo {
    fn entry(&mut self, paint: Paint) -> &mut (Paint, u16) {
        &mut self.0[paint.tile().map_or(0, |it| {
            (usize::from(it.column) + 16 * usize::from(it.row) + 37 * usize::from(it.flips.bits())) % 256
        })]
    }
}

fn intern_painted(layer: &mut TiledLayer, paints: impl Iterator<Item = Paint>) -> Result<()> {
    let mut memo = Memo::default();
    let unseen = paints.filter(|&paint| std::mem::replace(memo.entry(paint), (paint, 0)).0 != paint);
    unseen.filter_map(Paint::tile).try_for_each(|tile| layer.intern(Mark::Painted(tile)).map(drop))
}

/// What a stage must work out again: at most one rectangle a chunk.
fn pieces_of(stage: &Stage, terrain_changes: &[Vec<Rect>], layer_changes: &[Vec<Rect>]) -> Vec<Rect> {
    let painted = stage.layers.iter().flat_map(|layer| &layer_changes[layer.target]).copied();
    let reached = stage.reads.iter().flat_map(|&(source, reach)| {
        let changes = match source {
            SourceIndex::Terrain(index) => terrain_changes.get(index),
            SourceIndex::Layer(index) => layer_changes.get(index),
            SourceIndex::Missing => None,
        };
        changes.into_iter().flatten().map(move |area| area.grown(reach))
    });
    let mut pieces = BTreeMap::<Cell, Rect>::new();
    for area in painted.chain(reached).map(|area| area.intersection(stage.size.rect())) {
        for chunk in chunks_over(area).cells() {
            let part = area.intersection(chunk_area(chunk));
            pieces.entry(chunk).and_modify(|piece| *piece = piece.union(part)).or_insert(part);
        }
    }
    pieces.into_values().collect()
}
