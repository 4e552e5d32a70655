//! A level's instance of one layer definition: its settings, its values and its tiles.

use serde_json::{Value, json};

use super::defaults::into_members;
use super::description::Description;
use super::stack::{Definition, Part};
use super::tile_list::TileList;
use crate::formats::ldtk::schema::LayerType;
use crate::formats::ldtk::version::Version;
use crate::formats::shared::Members;
use crate::grid::{CellSize, Pixel, PixelOffset, PixelRect, PixelSize, Rect, Size};
use crate::id::LayerId;
use crate::project::Entities;
use crate::rules::TerrainCode;

/// One layer of one level.
#[derive(Clone, Copy)]
pub struct Slot {
    pub level: usize,
    /// The index of the definition in the stack, and its uid.
    pub(super) def: usize,
    pub uid: u32,
}

/// What a layer instance has on its cells.
pub struct Cells {
    pub columns: usize,
    /// The `IntGrid` values, row by row.
    pub values: Vec<i32>,
    /// The member that the tiles belong in.
    pub tiles_key: &'static str,
    /// A layer with no tileset has none.
    pub tiles: Option<TileList>,
}

impl Description<'_> {
    /// The top layer comes first.
    pub fn slots_of(&self, level: usize) -> Vec<Slot> {
        let defs = self.stack.defs.iter().enumerate().rev();
        defs.map(|(index, def)| Slot { level, def: index, uid: def.uid }).collect()
    }

    /// Each layer of a level with the uid of the definition that stands for it.
    pub fn layer_uids(&self, level: usize) -> Vec<(LayerId, u32)> {
        let mut uids = Vec::new();
        for layer in &self.project().levels[level].layers {
            let parts = self.parts[level].iter().filter(|part| part.key.name == layer.name);
            let def = parts.min_by_key(|part| part.key.number).and_then(|part| self.stack.def(&part.key));
            uids.extend(def.map(|def| (layer.id, def.uid)));
        }
        uids
    }

    fn part(&self, slot: Slot) -> Option<&Part> {
        self.parts[slot.level].iter().find(|part| part.key == self.stack.defs[slot.def].key)
    }

    /// Whether the level has the layer, and does not just get an empty instance of it.
    pub fn has_layer(&self, slot: Slot) -> bool {
        self.part(slot).is_some()
    }

    pub fn entities(&self, slot: Slot) -> Entities {
        self.part(slot).map(|part| part.entities.clone()).unwrap_or_default()
    }

    /// All cells of the layer. LDtk has as many as reach from the level's own offset to its far edges.
    pub(super) fn cells_of(&self, slot: Slot) -> Rect {
        let own_offset = self.part(slot).map_or(PixelOffset::zero(), |part| part.own_offset);
        let end = Pixel::zero() + self.places.levels[slot.level].area.size() - own_offset;
        let cell_size = PixelSize::splat(self.stack.defs[slot.def].key.grid);
        let last = cell_size.cells_under(PixelRect::new(Pixel::zero(), end.max(Pixel::new(1, 1)))).max;
        Size::new(last.x, last.y).rect()
    }

    /// The instance with its long lists empty.
    pub fn instance_head(&self, slot: Slot) -> Members {
        let level = &self.project().levels[slot.level];
        let def = &self.stack.defs[slot.def];
        let nothing = Part::empty(&def.key.name, def.key.kind, def.key.grid);
        let part = self.part(slot).unwrap_or(&nothing);
        let cells = self.cells_of(slot);
        let entry = part.entry.or(def.entry).map(|index| &self.exporter.atlas.entries[index]);
        let tileset_uid = entry.map(|entry| entry.uid);
        let overrides_tileset = tileset_uid != def.entry.map(|index| self.exporter.atlas.entries[index].uid);
        let total_offset = def.key.offset + part.own_offset;
        let mut head = into_members(json!({
            "__identifier": def.identifier,
            "__type": def.key.kind,
            "__cWid": cells.max.x,
            "__cHei": cells.max.y,
            "__gridSize": def.key.grid,
            "__opacity": def.style.opacity,
            "__pxTotalOffsetX": total_offset.x,
            "__pxTotalOffsetY": total_offset.y,
            "__tilesetDefUid": tileset_uid,
            "__tilesetRelPath": entry.and_then(|entry| entry.image.file.as_ref()),
            "iid": def.instance_iid(level.id, self.exporter.metadata),
            "levelId": self.places.levels[slot.level].uid,
            "layerDefUid": def.uid,
            "pxOffsetX": part.own_offset.x,
            "pxOffsetY": part.own_offset.y,
            "visible": part.visible,
            "optionalRules": def.rules.as_ref().map(|rules| rules.switched_on(level)).unwrap_or_default(),
            "intGridCsv": [],
            "autoLayerTiles": [],
            "seed": part.seed,
            "overrideTilesetUid": if overrides_tileset { tileset_uid } else { None },
            "gridTiles": [],
            "entityInstances": [],
        }));
        if self.has_old_int_grids() {
            head.insert("intGrid".into(), json!([]));
        }
        self.exporter.version.reshape("layerInstances", &mut head);
        head
    }

    fn has_old_int_grids(&self) -> bool {
        let metadata = self.exporter.metadata;
        metadata.has_flag("ExportPreCsvIntGridFormat")
            || self.exporter.version < Version::IIDS && !metadata.has_flag("DiscardPreCsvIntGrid")
    }

    /// The level must have been tiled, unless the layer is not one of its own.
    pub fn cells(&mut self, slot: Slot) -> Cells {
        let def = &self.stack.defs[slot.def];
        let area = self.cells_of(slot);
        let part = self.part(slot);
        let is_by_hand = def.key.kind == LayerType::Tiles;
        let tiles = part.and_then(|part| {
            Some(TileList {
                tiles: part.tiles.clone(),
                area,
                cell_size: PixelSize::splat(def.key.grid),
                image: self.exporter.atlas.entries[part.entry.or(def.entry)?].image.clone(),
                is_by_hand,
                opacities: def.rules.as_ref().map(|rules| rules.opacities.clone()).unwrap_or_default(),
                states_every_opacity: self.exporter.version >= Version::TILE_OPACITY,
            })
        });
        let is_cropped = part.is_some_and(|part| {
            let loses_terrain = part.terrain.as_ref().is_some_and(|codes| {
                !codes.size().fits_in(area.size()) && codes.filled().any(|(cell, _)| !area.contains(cell))
            });
            loses_terrain || part.tiles.iter().any(|(anchor, _)| tiles.is_none() || !area.contains(*anchor))
        });
        let values = self.int_grid_values(def, part, area);
        if is_cropped {
            let name = &def.key.name;
            self.exporter
                .report
                .note(format!("tiles of layer \"{name}\" that lie beyond the level are left out"));
        }
        let tiles_key = if is_by_hand { "gridTiles" } else { "autoLayerTiles" };
        Cells { columns: area.max.x as usize, values, tiles_key, tiles }
    }

    fn int_grid_values(&self, def: &Definition, part: Option<&Part>, area: Rect) -> Vec<i32> {
        let Some(int_grid) = def.terrain.as_ref().and_then(|name| self.stack.int_grids.get(name)) else {
            return Vec::new();
        };
        let mut values = vec![0; area.size().area()];
        if let Some(codes) = part.and_then(|part| part.terrain.as_ref()) {
            let numbers: Vec<_> = (0..=TerrainCode::MAX).map(|code| int_grid.number(code)).collect();
            for (value, cell) in values.iter_mut().zip(area.cells()) {
                *value = numbers[usize::from(codes.get(cell))];
            }
        }
        values
    }
}

/// The member `intGrid` of old files, which lists only the cells that have a value.
pub fn old_int_grid(values: &[i32]) -> Value {
    let filled = values.iter().enumerate().filter(|&(_, &value)| value > 0);
    filled.map(|(index, value)| json!({"coordId": index, "v": value - 1})).collect()
}
