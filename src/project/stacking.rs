//! The order in which the entities of a layer are drawn, and raising and lowering them in it.

use std::borrow::Borrow;
use std::collections::{BTreeSet, HashMap};

use super::edit::LevelEdit;
use super::entity::Entity;
use super::layer::{DrawOrder, Layer, LayerContent};
use super::level::Level;
use super::model::Project;
use crate::error::{Result, ensure, error};
use crate::grid::{CellSize, Lattice, PixelBox, PixelVector, Projection, rotated};
use crate::id::{EntityId, LayerId};

const STEPS_PER_PIXEL: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restack {
    /// Over the next entity that overlaps them.
    Raise,
    Lower,
    ToTop,
    ToBottom,
}

impl Project {
    /// Sorts entities of a layer from the first that is drawn to the last.
    pub fn sort_for_drawing(
        &self,
        layer: &Layer,
        projection: Projection,
        entities: &mut [impl Borrow<Entity>],
    ) {
        let depth = |entity: &Entity| match projection.lattice {
            Lattice::Orthogonal => entity.position.y + entity.size.height,
            _ => projection.to_pixels(entity.centre()).y,
        };
        match layer.draw_order() {
            Some(DrawOrder::FarToNear) => {
                entities.sort_by(|first, second| depth(first.borrow()).total_cmp(&depth(second.borrow())));
            }
            Some(DrawOrder::TopDown) => {
                entities.sort_by_cached_key(|entity| self.tiled_y(entity.borrow(), projection));
            }
            Some(DrawOrder::AsListed) | None => {}
        }
    }

    /// The y that Tiled gives an entity, in steps that are coarse enough for rounding errors to break no tie.
    fn tiled_y(&self, entity: &Entity, projection: Projection) -> i64 {
        let mut anchor = self.pose(entity, projection).to_pixels(entity.position);
        if let Some(tile) = entity.sprite.own().or_else(|| self.kind(entity.kind)?.sprite_of(entity)) {
            let alignment = self.tileset(tile.tileset).map(|tileset| tileset.alignment);
            let size = projection.cell_size.extent_to_pixels(entity.size);
            let from_foot = alignment.unwrap_or_default().offset_from_foot(size, projection.lattice);
            anchor += PixelVector::new(0.0, size.height) + rotated(from_foot, entity.rotation);
        }
        // On an isometric map it is the y along the cells' sides, and not the screen's.
        let y = match projection.lattice {
            Lattice::Isometric => projection.cell_size.to_pixels(projection.to_cells(anchor)).y,
            _ => anchor.y,
        };
        (y * STEPS_PER_PIXEL).round() as i64
    }

    /// The edit that raises or lowers the chosen entities of a layer, unless they are there already. A layer that was
    /// drawn by position is drawn as listed from then on, and the others overlap as they did.
    pub fn restacking(
        &self,
        level: &Level,
        layer: &Layer,
        chosen: &BTreeSet<EntityId>,
        restack: Restack,
    ) -> Option<LevelEdit> {
        let projection = level.projection_of(layer);
        let mut drawn = self.listed_as_drawn(layer, projection);
        let goes_down = matches!(restack, Restack::Lower | Restack::ToBottom);
        if goes_down {
            drawn.reverse();
        }
        let is_chosen = |entity: &Entity| chosen.contains(&entity.id);
        let first = drawn.iter().position(|entity| is_chosen(entity))?;
        let last = if matches!(restack, Restack::ToTop | Restack::ToBottom) {
            drawn.len() - 1
        } else {
            let bounds_of = |entity: &Entity| self.pose(entity, projection).bounds();
            let moved: Vec<PixelBox> =
                drawn.iter().filter(|entity| is_chosen(entity)).map(|entity| bounds_of(entity)).collect();
            let covers = |entity: &&Entity| {
                let bounds = bounds_of(entity);
                !is_chosen(entity) && moved.iter().any(|own| own.intersects(&bounds))
            };
            first + drawn[first..].iter().position(covers)?
        };
        let passed = &mut drawn[first..=last];
        if passed.iter().all(|entity| is_chosen(entity)) {
            return None;
        }
        passed.sort_by_key(|entity| is_chosen(entity));
        if goes_down {
            drawn.reverse();
        }
        let entities = drawn.iter().map(|entity| entity.id).collect();
        Some(LevelEdit::OrderEntities { layer: layer.id, order: DrawOrder::AsListed, entities })
    }

    /// A layer's entities in an order that gives the same picture when they are drawn as listed. A Tiled map's list is
    /// the order in its file, so there an entity moves only to get under one that covers it.
    fn listed_as_drawn<'a>(&self, layer: &'a Layer, projection: Projection) -> Vec<&'a Entity> {
        let mut drawn: Vec<_> = layer.entities().iter().collect();
        self.sort_for_drawing(layer, projection, &mut drawn);
        if layer.draw_order() != Some(DrawOrder::TopDown) {
            return drawn;
        }
        let mut unlisted: HashMap<_, usize> = drawn.iter().map(|entity| entity.id).zip(0..).collect();
        let mut listed = Vec::new();
        for entity in layer.entities().iter() {
            let mut waiting = vec![entity];
            while let Some(next) = waiting.pop() {
                let Some(&depth) = unlisted.get(&next.id) else { continue };
                let is_under = |other: &&Entity| unlisted.get(&other.id).is_some_and(|&other| other < depth);
                let covered: Vec<_> = layer.entities().within(next.extent()).filter(is_under).collect();
                if covered.is_empty() {
                    unlisted.remove(&next.id);
                    listed.push(next);
                } else {
                    waiting.push(next);
                    waiting.extend(covered.into_iter().rev());
                }
            }
        }
        listed
    }
}

impl Layer {
    /// There is none unless it holds entities.
    pub fn draw_order(&self) -> Option<DrawOrder> {
        if let LayerContent::Entities(content) = &self.content { Some(content.order) } else { None }
    }
}

impl Level {
    pub(super) fn order_entities(&mut self, id: LayerId, order: DrawOrder, first: &[EntityId]) -> Result<()> {
        let index = self.layer_index(id)?;
        ensure!(!self.is_locked(&self.layers[index]), "layer \"{}\" is locked", self.layers[index].name);
        let LayerContent::Entities(content) = &mut self.layers[index].content else {
            return Err(error!("only the entities of an entity layer have an order"));
        };
        content.order = order;
        if !first.is_empty() {
            let places: HashMap<_, _> = first.iter().copied().zip(0..).collect();
            let mut entities: Vec<_> = content.entities.iter().cloned().collect();
            entities.sort_by_key(|entity| places.get(&entity.id).copied().unwrap_or(usize::MAX));
            content.entities = entities.into_iter().collect();
        }
        Ok(())
    }
}
