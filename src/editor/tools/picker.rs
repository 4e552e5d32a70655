//! The Picker. A click puts a terrain, a tile or an entity kind from the map on the brush, and a drag a stamp.

use std::sync::Arc;

use super::gesture::Gesture;
use super::hit_test::entity_at;
use super::inking::Inking;
use super::pointer::Pointer;
use crate::editor::model::{BrushAction, Context, Ink, LayerAction};
use crate::grid::{Cell, Outline, Rect};
use crate::id::LayerId;
use crate::paint::Surface;
use crate::project::Stamp;
use crate::scene;
use crate::tileset::Tile;

pub fn begin(press: Pointer, cx: &Context) -> Box<dyn Gesture> {
    let cell = press.cell(cx);
    Box::new(Picker { press, from: cell, to: cell })
}

struct Picker {
    press: Pointer,
    from: Cell,
    to: Cell,
}

impl Picker {
    /// The tile on the selected layer or, if that has none there, on the topmost layer that has one.
    fn tile(&self, cx: &Context) -> Option<(LayerId, Tile)> {
        let level = cx.level();
        let mut topmost = None;
        for view in scene::layers(cx.tiles) {
            if !view.layer.holds_tiles() || !cx.shows(level, view.layer) {
                continue;
            }
            let cell = Cell::under(self.press.on(level, Some(view.layer)));
            let Some(tile) = view.tiled.mark_at(cell).tile(cx.rules()) else { continue };
            topmost = Some((view.layer.id, tile));
            if cx.workspace.layers.selected == Some(view.layer.id) {
                break;
            }
        }
        topmost
    }

    /// Where there is both terrain and an entity, the terrain is taken only if the brush has terrain already.
    fn terrain_or_entity(&self, terrain_layer: &str, cx: &Context) -> Option<Ink> {
        let entity = entity_at(cx, self.press).map(|(_, entity)| Ink::Entity(entity.kind));
        let code = cx.level().terrain(terrain_layer).map(|layer| layer.cells().get(self.from));
        let terrain =
            code.and_then(|code| cx.rules().terrain_coded(code)).map(|terrain| Ink::Terrain(terrain.id));
        if matches!(cx.workspace.brush.ink, Ink::Terrain(_)) {
            terrain.or(entity)
        } else {
            entity.or(terrain)
        }
    }
}

impl Gesture for Picker {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        self.to = pointer.cell(cx);
    }

    fn finish(&mut self, cx: &Context) {
        let surface = cx.surface();
        let area = Rect::spanning(self.from, self.to).intersection(surface.area(cx.tiles));
        if area.is_empty() {
            return;
        }
        if self.from != self.to {
            let stamp = surface.copy(cx.tiles, &area.into());
            if !stamp.is_empty() {
                pick_stamp(stamp, cx);
            }
            return;
        }
        if let Some(ink) = Inking::new(cx, self.press).wang_ink_at(self.from) {
            return cx.emit(BrushAction::PickInk(ink));
        }
        match surface {
            Surface::Tiles(_) | Surface::Layers { .. } => {
                let Some((layer, tile)) = self.tile(cx) else { return };
                cx.emit(LayerAction::SelectOnly(layer));
                cx.emit(BrushAction::ShowTileset(tile.tileset));
                pick_stamp(Stamp::of_paint(tile.into()), cx);
            }
            Surface::Terrain(name) | Surface::Everything(name) => {
                let Some(ink) = self.terrain_or_entity(&name, cx) else { return };
                cx.emit(BrushAction::PickInk(ink));
            }
        }
    }

    fn sketch(&self) -> Option<Outline> {
        Some(Rect::spanning(self.from, self.to).into())
    }
}

fn pick_stamp(stamp: Stamp, cx: &Context) {
    cx.emit(BrushAction::PickInk(Ink::Stamp(Arc::new(stamp))));
}
