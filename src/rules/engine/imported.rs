//! Converts between [`ImportedTiles`](crate::rules::ImportedTiles) and the extras of a layer.

use super::output::{Extra, Mark, Rank, TiledLayer};
use super::tiling::Tiling;
use crate::error::Result;
use crate::grid::{Cell, CellSize, Rect};
use crate::rules::{MAX_OUTPUT_REACH, Placement, Role, RulePlace};

/// Gives a layer a mark for each tile of the stacks.
pub fn intern_imported<'a>(
    layer: &mut TiledLayer,
    stacks: impl Iterator<Item = &'a [Placement]>,
) -> Result<()> {
    for placement in stacks.flatten() {
        layer.intern(Mark::Imported(placement.tile))?;
    }
    Ok(())
}

/// Puts the imported tiles of `piece` in place of the extras that rules placed from the same anchors.
pub fn overlay_imported(tiling: &Tiling, target_index: usize, piece: Rect, extras: &mut Vec<Extra>) {
    let target = &tiling.input.targets[target_index];
    let layer = &tiling.layers[target_index];
    if target.imported.is_empty() || target.role != Role::Stack {
        return;
    }
    extras.retain(|extra| target.imported.get(extra.anchor).is_none());
    for (anchor, stack) in target.imported.within(piece.grown(MAX_OUTPUT_REACH)) {
        for (placement, part) in stack.iter().zip(0..=u16::MAX) {
            let cell = placement.cell(anchor, target.cell_size, target.size().rect());
            if !piece.contains(cell) {
                continue;
            }
            let Some(mark) = layer.index_of(&Mark::Imported(placement.tile)) else { continue };
            let rank = placement.rule.and_then(|rule| tiling.program.ranks.get(&rule).copied());
            extras.push(Extra {
                rank: rank.unwrap_or(Rank::NO_RULE),
                anchor,
                part,
                cell,
                mark,
                offset: placement.shift - target.cell_size.offset_of(cell - anchor),
                alpha: placement.alpha,
            });
        }
    }
}

/// The extras of a layer that have a tile, each with its anchor, in drawing order.
pub fn placements(tiling: &Tiling, target_index: usize) -> Vec<(Cell, Placement)> {
    let target = &tiling.input.targets[target_index];
    let layer = &tiling.layers[target_index];
    let rules = &tiling.input.rules;
    let tiles: Vec<_> = layer.marks.iter().map(|mark| mark.tile(rules)).collect();
    // The old tiles of a preview may be from rules that are gone.
    let id_at = |place: RulePlace| Some(rules.lists.get(place.list)?.rules.get(place.rule)?.id);
    let mut placements = Vec::with_capacity(layer.extras.iter().map(|(_, extras)| extras.len()).sum());
    for extra in layer.each_extra_in(target.size().rect()) {
        let Some(tile) = tiles[usize::from(extra.mark)] else { continue };
        let rule = extra.rank.rule().and_then(id_at);
        let shift = target.cell_size.offset_of(extra.cell - extra.anchor) + extra.offset;
        placements.push((extra.anchor, Placement { rule, tile, shift, alpha: extra.alpha }));
    }
    placements
}
