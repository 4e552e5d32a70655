//! Changes to single cells and entities, gathered into few edits. An edit for each would take quadratic time.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

use super::draft::Draft;
use crate::error::{Result, error};
use crate::grid::Cell;
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{Entity, Level, LevelEdit};
use crate::rules::TerrainCode;
use crate::tileset::Paint;

/// The cells of one level that are yet to be painted.
#[derive(Default)]
pub struct CellBatch {
    pub tiles: BTreeMap<LayerId, BTreeMap<Cell, Paint>>,
    pub terrains: BTreeMap<String, BTreeMap<Cell, TerrainCode>>,
    /// Whether rules read any of them, so that the tiles of other cells may change too.
    pub reaches_rules: bool,
}

impl CellBatch {
    pub fn apply(self, level: LevelId, draft: &mut Draft) -> Result<()> {
        let layers: Vec<_> = self.tiles.keys().copied().collect();
        let mut strokes = Vec::new();
        for (layer, codes) in self.terrains {
            for (terrain, cells) in cells_by_value(codes) {
                strokes.push(LevelEdit::PaintTerrain { layer: layer.clone(), cells, terrain });
            }
        }
        for (layer, paints) in self.tiles {
            for (paint, cells) in cells_by_value(paints) {
                strokes.push(LevelEdit::PaintTiles { layer, cells, paint });
            }
        }
        draft.apply_past_locks(level, &layers, strokes)
    }
}

fn cells_by_value<Value: Ord>(values: BTreeMap<Cell, Value>) -> BTreeMap<Value, Vec<Cell>> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (cell, value) in values {
        cells.entry(value).or_default().push(cell);
    }
    cells
}

/// The entities of one level by their ids, as they will be once the batch is applied.
pub struct EntityBatch {
    entities: HashMap<EntityId, (LayerId, Entity)>,
    changed: IndexSet<EntityId>,
    removed: Vec<(LayerId, EntityId)>,
    has_additions: bool,
}

impl EntityBatch {
    pub fn new(level: &Level) -> Self {
        let mut entities = HashMap::new();
        for layer in &level.layers {
            entities.extend(layer.entities().iter().map(|entity| (entity.id, (layer.id, entity.clone()))));
        }
        Self { entities, changed: IndexSet::new(), removed: Vec::new(), has_additions: false }
    }

    pub fn has(&self, id: EntityId) -> bool {
        self.entities.contains_key(&id)
    }

    /// An entity, and the layer that it is on.
    pub fn get(&self, id: EntityId) -> Result<&(LayerId, Entity)> {
        self.entities.get(&id).ok_or_else(|| error!("that entity has been removed"))
    }

    pub fn put(&mut self, layer: LayerId, entity: Entity) {
        self.changed.insert(entity.id);
        self.has_additions |= self.entities.insert(entity.id, (layer, entity)).is_none();
    }

    pub fn remove(&mut self, id: EntityId) {
        if let Some((layer, _)) = self.entities.remove(&id) {
            self.removed.push((layer, id));
        }
    }

    pub fn adds_or_removes(&self) -> bool {
        self.has_additions || !self.removed.is_empty()
    }

    /// Afterwards the batch is empty, and still has the level's entities.
    pub fn apply(&mut self, level: LevelId, draft: &mut Draft) -> Result<()> {
        let mut by_layer = BTreeMap::<_, Vec<_>>::new();
        for id in self.changed.drain(..) {
            if let Some((layer, entity)) = self.entities.get(&id) {
                by_layer.entry(*layer).or_default().push(entity.clone());
            }
        }
        self.has_additions = false;
        let (mut layers, removed): (Vec<_>, Vec<_>) = self.removed.drain(..).unzip();
        layers.extend(by_layer.keys());
        layers.sort();
        layers.dedup();

        let mut strokes = Vec::new();
        if !removed.is_empty() {
            strokes.push(LevelEdit::RemoveEntities(removed));
        }
        for (layer, entities) in by_layer {
            strokes.push(LevelEdit::PutEntities { layer: Some(layer), entities });
        }
        if strokes.is_empty() { Ok(()) } else { draft.apply_past_locks(level, &layers, strokes) }
    }
}
