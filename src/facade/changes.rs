//! What a change of terrain did to a level's tiles, and to the entities that rules place.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::FieldReader;
use super::map::Map;
use super::object::Object;
use super::tiles::{PlacedTile, placed_tiles};
use crate::grid::{Cell, Rect, chunk_area};
use crate::project::TiledLevel;
use crate::rules::TiledLayer;
use crate::scene::{self, LayerView};

/// All that differs after [`Map::change_terrain`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Changes {
    /// Each cell whose tiles differ, once, layer by layer from the bottom.
    pub tiles: Vec<TileChange>,
    /// The entities that rules no longer place.
    pub removed: Vec<Object>,
    /// The entities that rules now place. One that has changed is removed and added.
    pub added: Vec<Object>,
    /// The first painting of a Wang set's colour adds layers. [`Map::all_layers`] then has to be asked again.
    pub has_new_layers: bool,
}

/// The tiles of one cell of one layer, each in drawing order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileChange {
    /// The name of the layer.
    pub layer: String,
    /// The cell's column, on the layer's own grid.
    pub x: i32,
    /// The cell's row.
    pub y: i32,
    /// All that was on the cell.
    pub old: Vec<PlacedTile>,
    /// All that is on it now.
    pub new: Vec<PlacedTile>,
}

impl Map {
    /// `earlier` is the same level, before its terrain was painted.
    pub(super) fn changes_since(&self, earlier: &TiledLevel) -> Changes {
        let has_same_rules = earlier.project().rules == self.tiled.project().rules;
        let mut changes = Changes::default();
        let old_layers: Vec<_> = scene::layers(earlier).collect();
        for new in scene::layers(&self.tiled) {
            let old = old_layers.iter().find(|old| old.layer.id == new.layer.id);
            changes.has_new_layers |= old.is_none();
            let areas = match old {
                Some(old) if has_same_rules => areas_that_may_differ(old.tiled, new.tiled),
                _ => vec![scene::everywhere()],
            };
            for area in areas {
                self.add_tile_changes(old, &new, area, &mut changes);
                self.add_entity_changes(old, &new, area, &mut changes);
            }
        }
        changes
    }

    fn add_tile_changes(
        &self,
        old: Option<&LayerView<'_>>,
        new: &LayerView<'_>,
        area: Rect,
        changes: &mut Changes,
    ) {
        let mut old_stacks = old.map(|old| self.stacks(old, area)).unwrap_or_default();
        let mut new_stacks = self.stacks(new, area);
        let cells: BTreeSet<_> = old_stacks.keys().chain(new_stacks.keys()).copied().collect();
        for cell in cells {
            let old_stack = old_stacks.remove(&cell).unwrap_or_default();
            let new_stack = new_stacks.remove(&cell).unwrap_or_default();
            if old_stack != new_stack {
                let layer = new.layer.name.clone();
                changes.tiles.push(TileChange {
                    layer,
                    x: cell.x,
                    y: cell.y,
                    old: old_stack,
                    new: new_stack,
                });
            }
        }
    }

    fn stacks(&self, view: &LayerView<'_>, area: Rect) -> BTreeMap<Cell, Vec<PlacedTile>> {
        let mut stacks = BTreeMap::<_, Vec<_>>::new();
        for tile in placed_tiles(self.art(), view, area) {
            stacks.entry(Cell::new(tile.x, tile.y)).or_default().push(tile);
        }
        stacks
    }

    fn add_entity_changes(
        &self,
        old: Option<&LayerView<'_>>,
        new: &LayerView<'_>,
        area: Rect,
        changes: &mut Changes,
    ) {
        let old_entities: Vec<_> = old.iter().flat_map(|old| old.derived_entities(area)).collect();
        let new_entities: Vec<_> = new.derived_entities(area).collect();
        if old_entities == new_entities {
            return;
        }
        let reader = FieldReader::new(self);
        for entity in old_entities.iter().filter(|entity| !new_entities.contains(entity)) {
            changes.removed.push(self.object_of(entity, new, &reader));
        }
        for entity in new_entities.iter().filter(|entity| !old_entities.contains(entity)) {
            changes.added.push(self.object_of(entity, new, &reader));
        }
    }
}

/// Areas that do not overlap, and outside of which two states of a layer are the same. It looks only at chunks that the
/// states do not share, so its time does not grow with the level.
fn areas_that_may_differ(old: &TiledLayer, new: &TiledLayer) -> Vec<Rect> {
    let are_comparable = old.cells.size() == new.cells.size() && new.marks.starts_with(&old.marks);
    if !are_comparable {
        return vec![scene::everywhere()];
    }
    let mut areas = new.cells.changes(&old.cells);
    for chunk in new.extras.unshared(&old.extras) {
        let [old_extras, new_extras] =
            [old, new].map(|layer| layer.extras.get(chunk).into_iter().flatten().collect::<BTreeSet<_>>());
        for extra in old_extras.symmetric_difference(&new_extras) {
            let cell = Rect::of(extra.cell);
            match areas.iter_mut().find(|area| area.overlaps(chunk_area(chunk))) {
                Some(area) => *area = area.union(cell),
                None => areas.push(cell),
            }
        }
    }
    areas
}
