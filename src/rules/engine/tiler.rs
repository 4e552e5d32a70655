//! The [`Tiler`], which runs the stages and keeps a level's finished layers in step with its input.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::budget::Budget;
use super::emit::tile_piece;
use super::imported::{self, intern_imported};
use super::input::{Input, Target};
use super::matcher::Matcher;
use super::output::TiledLayer;
use super::painted::intern_painted;
use super::pieces::Changes;
use super::program::{Stage, compile};
use super::tiling::Tiling;
use crate::error::Result;
use crate::grid::{Cell, Rect, chunk_area, chunks_over};
use crate::rules::{MAX_OUTPUT_REACH, Placement, RuleSet};

/// Below this many cells, waking other threads costs more than it saves.
const CELLS_WORTH_THREADS: usize = 16 * 1024;

/// The finished layers of one level. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Tiler {
    pub(super) tiling: Tiling,
    /// For a preview, the area in which the tiles are right.
    pub(super) previewed: Option<Rect>,
    /// The memory that the layers take.
    bytes: i64,
    #[cfg(test)]
    retiled: Vec<Rect>,
}

impl Tiler {
    /// Tiles a whole level. The rules must be valid.
    pub fn new(input: Input) -> Result<Self> {
        let is_large = input.area().size().area() >= CELLS_WORTH_THREADS;
        let mut layers = if is_large && input.targets.iter().any(|target| !target.painted.is_blank()) {
            input.targets.par_iter().map(layer_with_own_marks).collect::<Result<Vec<_>>>()?
        } else {
            input.targets.iter().map(layer_with_own_marks).collect::<Result<_>>()?
        };
        let program = Arc::new(compile(&input, &mut layers)?);
        let everything = Changes {
            terrains: vec![Vec::new(); input.terrains.len()],
            layers: input
                .targets
                .iter()
                .map(|target| input.areas_like(target.size().rect()).collect())
                .collect(),
        };
        let mut tiler = Self::before_running(Tiling::new(input, program, layers), 0);
        tiler.run(everything)?;
        Ok(tiler)
    }

    pub(super) fn before_running(tiling: Tiling, bytes: i64) -> Self {
        Self {
            tiling,
            previewed: None,
            bytes,
            #[cfg(test)]
            retiled: Vec::new(),
        }
    }

    /// Finds what differs from the last input, and re-tiles what that can reach. On failure nothing changes.
    pub fn update(&mut self, input: Input) -> Result<()> {
        *self = if self.can_follow(&input) { self.followed(input)? } else { Self::new(input)? };
        Ok(())
    }

    /// About how many cells [`Self::update`] would tile. It counts whole chunks and looks at no cell, so it is quick.
    pub fn cells_to_retile(&self, input: &Input) -> usize {
        if !self.can_follow(input) {
            return input.area().size().area();
        }
        let earlier = &self.tiling.input;
        let mut chunks = BTreeSet::new();
        for (new, old) in input.terrain_grids().zip(earlier.terrain_grids()) {
            chunks.extend(new.chunks().unshared(old.chunks()));
        }
        for (new, old) in input.targets.iter().zip(&earlier.targets) {
            chunks.extend(new.painted.chunks().unshared(old.painted.chunks()));
            chunks.extend(new.imported.chunks_not_shared_with(&old.imported));
            chunks.extend(old.imported.chunks_not_shared_with(&new.imported));
        }
        let area = input.area();
        chunks.into_iter().map(|chunk| chunk_area(chunk).intersection(area).size().area()).sum()
    }

    /// Whether it came from [`Self::preview`], so that only some of its tiles are right.
    pub fn is_preview(&self) -> bool {
        self.previewed.is_some()
    }

    pub fn layer(&self, name: &str) -> Option<&TiledLayer> {
        self.tiling.input.target_index(name).map(|index| &self.tiling.layers[index])
    }

    /// The stacked, shifted and faded tiles of a layer, each with its anchor, in drawing order.
    pub fn placements(&self, name: &str) -> Vec<(Cell, Placement)> {
        match self.tiling.input.target_index(name) {
            Some(index) => imported::placements(&self.tiling, index),
            None => Vec::new(),
        }
    }

    pub fn rules(&self) -> &RuleSet {
        &self.tiling.input.rules
    }

    /// Every anchor, overhang included.
    pub fn area(&self) -> Rect {
        self.tiling.input.area()
    }

    /// The chunks in which rules may fire otherwise than they did in `earlier`. `None` if that may be anywhere.
    pub fn chunks_changed_since(&self, earlier: &Self) -> Option<Vec<Cell>> {
        let new = &self.tiling;
        let old = &earlier.tiling;
        // A preview numbers its marks in its own way, so it can be compared only with its own clones.
        let has_own_marks =
            (self.is_preview() || earlier.is_preview()) && !Arc::ptr_eq(&new.program, &old.program);
        if has_own_marks || !new.input.has_shape_of(&old.input) {
            return None;
        }
        let mut changed_areas = terrain_changes(&new.input, &old.input).concat();
        for (new_layer, old_layer) in new.layers.iter().zip(&old.layers) {
            changed_areas.extend(new_layer.cells.changes(&old_layer.cells));
        }
        let reaches = new.program.lists.iter().map(|list| list.pattern_reach + list.rivalry_reach);
        let reach = reaches.max().unwrap_or(0);
        let mut chunks = BTreeSet::new();
        for area in changed_areas {
            chunks.extend(chunks_over(area.grown(reach).intersection(self.area())).cells());
        }
        Some(chunks.into_iter().collect())
    }

    /// The pieces that were tiled to make this state.
    #[cfg(test)]
    pub fn retiled(&self) -> &[Rect] {
        &self.retiled
    }

    fn can_follow(&self, input: &Input) -> bool {
        !self.is_preview() && input.has_shape_of(&self.tiling.input)
    }

    /// The tiler for an input of the same shape. It shares every chunk that the changes do not reach.
    fn followed(&self, input: Input) -> Result<Self> {
        let earlier = &self.tiling;
        let mut changes = Changes { terrains: terrain_changes(&input, &earlier.input), layers: Vec::new() };
        let mut tiling = Tiling {
            input,
            program: earlier.program.clone(),
            layers: earlier.layers.clone(),
            margins: earlier.margins.clone(),
        };
        for (index, old_target) in earlier.input.targets.iter().enumerate() {
            let layer = &mut tiling.layers[index];
            let mut areas = intern_changes(layer, &tiling.input.targets[index], old_target)?;
            areas.extend(tiling.input.changes_in_neighbours(&earlier.input, |other| &other.painted[index]));
            changes.layers.push(areas);
            if layer.marks.len() > earlier.layers[index].marks.len() {
                tiling.classify_marks(index);
            }
        }
        let mut tiler = Self::before_running(tiling, self.bytes);
        tiler.run(changes)?;
        Ok(tiler)
    }

    fn run(&mut self, mut changes: Changes) -> Result<()> {
        let program = self.tiling.program.clone();
        for stage in &program.stages {
            let mut pieces = changes.pieces_for(stage);
            self.run_stage(stage, &pieces)?;
            pieces.extend(self.tiling.tile_margins(stage, changes.reached_in(stage))?);
            for layer in &stage.layers {
                changes.layers[layer.target].clone_from(&pieces);
            }
        }
        Ok(())
    }

    pub(super) fn run_stage(&mut self, stage: &Stage, pieces: &[Rect]) -> Result<()> {
        let budget = Budget::new(self.bytes, pieces.len());
        let tile =
            |&piece: &Rect| Matcher::with(|matcher| tile_piece(&self.tiling, stage, piece, matcher, &budget));
        let cells: usize = pieces.iter().map(|piece| piece.size().area()).sum();
        let new_chunks: Vec<_> = if cells < CELLS_WORTH_THREADS {
            pieces.iter().map(tile).collect()
        } else {
            pieces.par_iter().map(tile).collect()
        };
        self.bytes = budget.close()?;
        for new_chunk in new_chunks.into_iter().flatten() {
            new_chunk.store(&mut self.tiling.layers);
        }
        #[cfg(test)]
        self.retiled.extend(pieces);
        Ok(())
    }
}

/// A blank layer that has the marks of a target's painted and imported tiles.
fn layer_with_own_marks(target: &Target) -> Result<TiledLayer> {
    let mut layer = TiledLayer::new(target.size());
    intern_painted(&mut layer, target.painted.values_in_use())?;
    intern_imported(&mut layer, target.imported.iter().map(|(_, stack)| stack))?;
    Ok(layer)
}

/// For each terrain layer, the areas in which two inputs of the same shape differ.
fn terrain_changes(new: &Input, old: &Input) -> Vec<Vec<Rect>> {
    let mut changes = Vec::new();
    for (index, (new_grid, old_grid)) in new.terrain_grids().zip(old.terrain_grids()).enumerate() {
        let mut areas = new_grid.changes(old_grid);
        areas.extend(new.changes_in_neighbours(old, |neighbour| &neighbour.terrains[index]));
        changes.push(areas);
    }
    changes
}

/// Gives a layer the marks of newly painted or imported tiles, and returns the areas in which those differ.
fn intern_changes(layer: &mut TiledLayer, new: &Target, old: &Target) -> Result<Vec<Rect>> {
    let mut areas = new.painted.changes(&old.painted);
    if !areas.is_empty() {
        intern_painted(layer, areas.iter().flat_map(|area| area.cells()).map(|cell| new.painted.get(cell)))?;
    }
    let anchors = new.imported.changes(&old.imported);
    intern_imported(layer, anchors.iter().filter_map(|&anchor| new.imported.get(anchor)))?;
    areas.extend(anchors.into_iter().map(|anchor| Rect::of(anchor).grown(MAX_OUTPUT_REACH)));
    Ok(areas)
}
