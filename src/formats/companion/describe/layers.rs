//! Describes one layer that the file holds: its settings, and which of its tiles are hand work.

use super::held::{Describer, Pair};
use crate::error::Result;
use crate::formats::companion::file::{BY_HAND, LayerEntry};
use crate::formats::companion::members::{emptied, of_layer, without};
use crate::formats::companion::tiles::{digest_of_tiles, take_lowest_tiles};
use crate::formats::native::parts::{SparseRows, filled_rows, write_tiles};
use crate::grid::Grid;
use crate::project::{DrawOrder, Layer, LayerContent, Level, Overlap, TileLayer};
use crate::rules::ImportedTiles;
use crate::tileset::Paint;

#[derive(Clone, Copy)]
struct Baking {
    /// Whether rules write to the layer.
    is_written: bool,
    /// Whether the file has stacks of tiles that the layer does not store.
    has_baked_stacks: bool,
}

pub fn describe_layer(describer: Describer, pair: &Pair, held_level: &Level) -> Result<LayerEntry> {
    let Pair { layer, held, key, parts } = pair;
    let mut entry = LayerEntry {
        id: *key,
        name: layer.name.clone(),
        parts: parts.iter().filter_map(|part| describer.held_host.layer_key(held_level.id, part)).collect(),
        ..LayerEntry::default()
    };
    let mut remaining: Vec<_> = parts.iter().map(|&part| part.clone()).collect();
    if let (Some(tiles), Some(shown)) = (layer.tiles(), take_lowest_tiles(held, &mut remaining)) {
        let is_written = describer.project.rules.rules().any(|rule| rule.writes_to(&layer.name));
        let has_baked_stacks = std::iter::once(held).chain(parts).any(|held| has_other_stacks(held, tiles));
        describe_tiles(tiles, &shown, Baking { is_written, has_baked_stacks }, &mut entry);
    }
    // LDtk holds the tiles that it imported, but they cannot be told from stacks that are baked on the same layer.
    let is_run_by_ldtk = describer.held.rules.rules().any(|rule| rule.writes_to(&held.name));
    let holds_imported = !describer.host.is_tiled() && (entry.by_hand.is_none() || is_run_by_ldtk);
    let left_out: &[&str] = if holds_imported { &["id", "saved"] } else { &["id"] };
    let settings = without(of_layer(&with_settings_like(layer, held, describer))?, left_out);
    entry.changes = describer.patch(settings, without(of_layer(&emptied(held))?, &["id"]));
    let has_own_tiles = entry.by_hand.is_some() || !entry.painted.is_empty() || !entry.parts.is_empty();
    if has_own_tiles && !describer.host.is_tiled() {
        entry.digest = Some(digest_of_tiles(std::iter::once(*held).chain(parts.iter().copied())));
    }
    Ok(entry)
}

/// The layer, with the file's settings where those of a new layer mean the same.
fn with_settings_like(layer: &Layer, held: &Layer, describer: Describer) -> Layer {
    let mut layer = layer.clone();
    match (&mut layer.content, &held.content) {
        (LayerContent::Entities(own), LayerContent::Entities(held)) if own.order == DrawOrder::FarToNear => {
            own.order = held.order;
        }
        (LayerContent::Tiles(own), LayerContent::Tiles(held)) if !describer.host.is_tiled() => {
            let has_rules = describer.project.rules.rules().any(|rule| rule.writes_to(&layer.name));
            if !has_rules {
                own.grid.seed = held.grid.seed;
            }
            if !has_rules && own.overlap == Overlap::Replace {
                own.overlap = held.overlap;
            }
        }
        _ => {}
    }
    layer
}

fn has_other_stacks(held: &Layer, own: &TileLayer) -> bool {
    let mut stacks = held.tiles().into_iter().flat_map(|tiles| tiles.imported.iter());
    stacks.any(|(anchor, stack)| !ImportedTiles::is_by_rule(stack) && own.imported.get(anchor) != Some(stack))
}

/// `shown` are the file's tiles. An erased cell means something only where rules or a template would place a tile.
fn describe_tiles(tiles: &TileLayer, shown: &Grid<Paint>, baking: Baking, entry: &mut LayerEntry) {
    let Baking { is_written, has_baked_stacks } = baking;
    let generated = tiles.strata.generated();
    let painted = tiles.strata.painted();
    let has_generated = !generated.is_blank();
    if !is_written && !has_generated && !has_baked_stacks && painted == shown {
        return;
    }
    let has_other_tiles = has_baked_stacks
        || shown.filled().any(|(cell, paint)| paint.tile().is_some() && painted.get(cell).tile().is_none());
    let mut by_hand = Grid::new(painted.size());
    let mut not_shown = Grid::new(painted.size());
    for (cell, paint) in painted.filled() {
        if paint.tile().is_none() {
            if is_written || has_generated || !tiles.imported.is_empty() {
                not_shown.set(cell, paint);
            }
        } else if paint != shown.get(cell) {
            not_shown.set(cell, paint);
        } else if has_other_tiles {
            by_hand.set(cell, true);
        }
    }
    entry.by_hand = has_other_tiles.then(|| mask_rows(&by_hand));
    entry.generated = write_tiles(generated);
    entry.painted = write_tiles(&not_shown);
}

fn mask_rows(mask: &Grid<bool>) -> SparseRows {
    let mut rows = SparseRows::new();
    for (y, cells) in filled_rows(mask) {
        let mut symbols = Vec::new();
        for (x, _) in cells {
            symbols.resize(x as usize, ' ');
            symbols.push(BY_HAND);
        }
        rows.insert(y, symbols.into_iter().collect());
    }
    rows
}
