//! LDtk's entity definitions as kinds, and its entity instances as entities.

use super::definitions::kind_name;
use super::fields::{FieldReader, enums_of};
use super::importer::Importer;
use super::tilesets::SpriteTile;
use crate::dungeon;
use crate::error::{Result, error};
use crate::formats::ldtk::iid::entity_id;
use crate::formats::ldtk::metadata::LevelMetadata;
use crate::formats::ldtk::schema::{EntityDef, EntityInstance, LayerDef};
use crate::formats::shared::imported_kind;
use crate::grid::{Cell, CellSize, PixelExtent, PixelPoint, PixelVector, Shape};
use crate::id::{EntityId, KindId, LevelId};
use crate::project::{Entities, Entity, EntityKind, EntitySprite, ONE_CELL};

/// The render mode in which a sprite keeps its own size.
const FULL_SIZE: &str = "FullSizeUncropped";
/// The render modes that Warren shows as LDtk does.
const FAITHFUL_MODES: [&str; 3] = ["Stretch", "FitInside", FULL_SIZE];

impl Importer<'_> {
    /// The file's kinds. One that was written for a `builtin` kind keeps what that does in Play.
    pub fn kinds(&mut self, mut builtin: Vec<EntityKind>) -> Vec<EntityKind> {
        let enums = enums_of(self.defs);
        let mut kinds = Vec::new();
        for def in &self.defs.entities {
            let name = kind_name(def, self.defs);
            let mut kind = match builtin.iter().position(|kind| kind.name == name) {
                Some(index) => builtin.remove(index),
                None => imported_kind(name),
            };
            if !(kind.is_builtin && kind.id == dungeon::kinds::PLAYER) {
                kind.sprite = self.sprite_of(def).map(|sprite| sprite.tile);
                kind.sprite_by = None;
                let pixels = PixelExtent::new(def.width.max(1.0), def.height.max(1.0));
                kind.size = self.cell_size.extent_to_cells(pixels);
            }
            let reader = FieldReader { folder: self.folder, tilesets: &self.tilesets };
            reader.define(&def.field_defs, &enums, &mut kind.fields);
            kinds.push(kind);
        }
        kinds
    }

    fn sprite_of(&mut self, def: &EntityDef) -> Option<SpriteTile> {
        if def.render_mode != "Tile" {
            return None;
        }
        let rect = def.tile_rect.or_else(|| self.tilesets.rect_of(def.tileset_id?, def.tile_id?))?;
        let sprite = self.tilesets.sprite(rect);
        if sprite.is_some() && !FAITHFUL_MODES.contains(&def.tile_render_mode.as_str()) {
            self.report.note(format!(
                "the sprite of \"{}\" is stretched to its size, not shown as {}",
                def.identifier, def.tile_render_mode
            ));
        }
        sprite
    }

    pub fn entities(
        &mut self,
        layer: &LayerDef,
        instances: &[EntityInstance],
        level: LevelId,
        metadata: &mut LevelMetadata,
    ) -> Result<Entities> {
        let mut entities = Vec::new();
        for (index, instance) in instances.iter().enumerate() {
            let id = instance
                .iid
                .as_deref()
                .map_or(EntityId::nth(layer.uid.into(), index), |iid| entity_id(level, iid));
            if let Some(iid) = &instance.iid {
                metadata.set_entity_iid(id, iid.clone());
            }
            entities.push(self.entity(id, instance, layer)?);
        }
        Ok(entities.into_iter().collect())
    }

    fn entity(&mut self, id: EntityId, instance: &EntityInstance, layer: &LayerDef) -> Result<Entity> {
        let def = self.defs.entities.iter().find(|def| def.uid == instance.def_uid);
        let def = def.ok_or_else(|| error!("there is no entity with uid {}", instance.def_uid))?;
        let pixels =
            PixelExtent::new(instance.width.unwrap_or(def.width), instance.height.unwrap_or(def.height));
        let size = self.cell_size.extent_to_cells(pixels);
        let pivot = PixelVector::new(def.pivot_x * pixels.width, def.pivot_y * pixels.height);

        let usual = self.sprite_of(def);
        let shown = instance.tile.and_then(|rect| self.tilesets.sprite(rect)).or(usual);
        // On one cell a kind's sprite keeps its own size, and only an entity's own sprite is stretched to fit.
        let is_fitted_to_cell = size == ONE_CELL && def.tile_render_mode != FULL_SIZE;
        let sprite = match shown {
            Some(own) if shown != usual => EntitySprite::Own(own.tile),
            Some(own) if is_fitted_to_cell && own.size != self.cell_size => EntitySprite::Own(own.tile),
            _ => EntitySprite::OfKind,
        };
        let is_ellipse = def.render_mode == "Ellipse" && shown.is_none();

        let point_scale = f64::from(layer.grid_size) / f64::from(self.cell_size.width);
        let reader = FieldReader { folder: self.folder, tilesets: &self.tilesets };
        let entity = Entity {
            position: self.cell_size.to_cells(PixelPoint::from(instance.px) - pivot),
            size,
            shape: if is_ellipse { Shape::Ellipse } else { Shape::Box },
            sprite,
            fields: reader.values(&instance.field_instances, &def.field_defs, point_scale, &mut self.report),
            by_hand: true,
            ..Entity::new(id, KindId::from_name(kind_name(def, self.defs)), Cell::ZERO)
        };
        entity.validate()?;
        Ok(entity)
    }
}
