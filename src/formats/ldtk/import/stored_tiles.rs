//! The tiles that an LDtk file stores. They stay wherever Warren's run of the rules would give others.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::tile_text::{most_tiles_in, read_in_blocks};
use super::tilesets::NumberedSheet;
use crate::error::{Result, ensure};
use crate::formats::ldtk::conventions::MIRROR_BITS;
use crate::formats::ldtk::origin::Origin;
use crate::formats::ldtk::schema::{self, TileText};
use crate::formats::shared::Report;
use crate::grid::{Cell, CellSize, Grid, GridBuilder, Pixel, PixelRect, PixelSize, Size, pixel_text};
use crate::id::RuleId;
use crate::project::{Layer, LazyLevel, Level, TileLayer, TileStrata};
use crate::rules::{Placement, RuleList, RuleSet, Tiler};
use crate::tileset::{Flips, Paint};

/// How far a tile may be from its anchor, in pixels: as far as a project file can store.
const MAX_SHIFT: i32 = i16::MAX as i32;

/// Tiles with their anchors. Of those from one anchor, the bottom one comes first.
pub type Placements = Vec<(Cell, Placement)>;
type Stacks = BTreeMap<Cell, Vec<Placement>>;

pub struct ImportedLevel {
    pub level: Level,
    /// The tiles that LDtk's rules had placed, with the name of their layer.
    pub rule_tiles: Vec<(String, Placements)>,
}

/// `cell_size` and `size` are the layer's.
pub fn read_placements(
    list: TileText,
    sheet: &NumberedSheet,
    cell_size: PixelSize,
    size: Size,
) -> Result<Placements> {
    let mut placements = Vec::with_capacity(most_tiles_in(list));
    read_in_blocks(
        list,
        |tile| read_placement(tile, sheet, cell_size, size),
        |block| placements.extend(block),
    )?;
    Ok(placements)
}

/// A tile's anchor is the cell that its rule matched or, with no rule, the cell that it is on.
fn read_placement(
    stored: &schema::Tile,
    sheet: &NumberedSheet,
    cell_size: PixelSize,
    size: Size,
) -> Result<(Cell, Placement)> {
    let pixel = Pixel::from(stored.px);
    let mut rule = None;
    let mut anchor = cell_size.cell_at(pixel);
    if let Origin::Rule { uid, cell: cell_index } = stored.origin {
        let columns = size.width as u32;
        rule = Some(RuleId(uid));
        anchor =
            Cell::new((cell_index % columns) as i32, (cell_index / columns).min(size.height as u32) as i32);
    }
    let anchor = size.rect().nearest(anchor);
    let corner = cell_size.corner_of(anchor);
    let near = PixelRect::from_origin_and_size(corner, PixelSize::splat(1)).inflate(MAX_SHIFT, MAX_SHIFT);
    ensure!(near.contains(pixel), "the tile at {} lies far from its cell", pixel_text(pixel));
    let tile = sheet.tile(stored.id)?.flipped(Flips::from_bits(stored.flips & MIRROR_BITS));
    let alpha = (stored.opacity.unwrap_or(1.0) * 255.0).round() as u8;
    Ok((anchor, Placement { rule, tile, shift: pixel - corner, alpha }))
}

/// Puts hand-placed tiles on a blank layer. A plain tile is painted. A stack, or a tile that is shifted or faded,
/// stays as it is until it is painted over.
pub fn paint_tiles(
    layer: &mut TileLayer,
    list: TileText,
    sheet: &NumberedSheet,
    cell_size: PixelSize,
) -> Result<()> {
    let size = layer.strata.size();
    let mut painted = GridBuilder::new(size);
    let mut stacks = Stacks::new();
    let read = |tile: &schema::Tile| read_placement(tile, sheet, cell_size, size);
    read_in_blocks(list, read, |block| paint_or_stack(&block, &mut painted, &mut stacks))?;
    for &cell in stacks.keys() {
        *painted.at(cell) = Paint::UNTOUCHED;
    }
    layer.strata = TileStrata::new(Grid::new(size), painted.packed());
    layer.imported = stacks.into_iter().collect();
    Ok(())
}

/// A cell that has a stack is marked as erased meanwhile.
fn paint_or_stack(placements: &[(Cell, Placement)], painted: &mut GridBuilder<Paint>, stacks: &mut Stacks) {
    for &(cell, placement) in placements {
        let placement = Placement { rule: None, ..placement };
        let paint = painted.at(cell);
        if *paint == Paint::UNTOUCHED && placement == Placement::plain(placement.tile) {
            *paint = placement.tile.into();
        } else {
            let stack = stacks.entry(cell).or_default();
            stack.extend(paint.tile().map(Placement::plain));
            stack.push(placement);
            *paint = Paint::ERASED;
        }
    }
}

/// Runs the rules in each level, and makes it show the file's tiles wherever they differ.
pub fn preserve_stored_tiles(
    mut levels: Vec<ImportedLevel>,
    rules: &Arc<RuleSet>,
    report: &mut Report,
) -> Result<Vec<Arc<LazyLevel>>> {
    let counts: Vec<_> =
        levels.par_iter_mut().map(|level| level.preserve_differences(rules)).collect::<Result<_>>()?;
    let mut totals = BTreeMap::<String, usize>::new();
    for (layer, count) in counts.into_iter().flatten() {
        *totals.entry(layer).or_default() += count;
    }
    for (layer, count) in totals {
        let mut enabled = rules.lists.iter().flat_map(RuleList::enabled_rules);
        let cause = if enabled.any(|rule| rule.writes_to(&layer) && rule.gates.noise.is_some()) {
            "has Perlin rules, which use Warren's own noise"
        } else if count > 0 {
            "was saved with other tiles than its rules give"
        } else {
            continue;
        };
        report.note(format!(
            "layer \"{layer}\" {cause}: {count} cell(s) keep their saved tiles until an edit reaches them"
        ));
    }
    Ok(levels.into_iter().map(|imported| imported.level.shared()).collect())
}

impl ImportedLevel {
    /// Returns how many anchors differ on each layer.
    fn preserve_differences(&mut self, rules: &Arc<RuleSet>) -> Result<Vec<(String, usize)>> {
        let mut input = self.level.rule_input(rules);
        // Hand work on a layer that the rules know nothing of has no effect on them.
        let written = rules.written_layers();
        let read = rules.read_sources();
        input.targets.retain(|target| {
            let has_stored_tiles = self.rule_tiles.iter().any(|(name, _)| *name == target.name);
            has_stored_tiles
                || written.contains(target.name.as_str())
                || read.iter().any(|source| source.name() == target.name)
        });
        let tiler = Tiler::new(input)?;
        let mut counts = Vec::new();
        for (name, stored) in std::mem::take(&mut self.rule_tiles) {
            let differing = differences(stored, tiler.placements(&name));
            let count = differing.len();
            let layer = self.level.layers.iter_mut().find(|layer| layer.name == name);
            if let Some(tiles) = layer.and_then(Layer::tiles_mut) {
                tiles.imported = differing.into_iter().collect();
            }
            counts.push((name, count));
        }
        Ok(counts)
    }
}

/// The stored stack, which may be empty, of each anchor where the computed one differs.
fn differences(stored: Placements, computed: Placements) -> Stacks {
    if stored == computed {
        return Stacks::new();
    }
    let mut stored = stacks_of(stored);
    let computed = stacks_of(computed);
    for &anchor in computed.keys() {
        stored.entry(anchor).or_default();
    }
    stored.retain(|anchor, stack| computed.get(anchor) != Some(stack));
    stored
}

fn stacks_of(placements: Placements) -> Stacks {
    let mut stacks = Stacks::new();
    for (anchor, placement) in placements {
        stacks.entry(anchor).or_default().push(placement);
    }
    stacks
}
