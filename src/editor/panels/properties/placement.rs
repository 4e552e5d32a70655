//! The rows that every entity has: its name and kind, where it is, how it is turned and stacked, and its template.

use eframe::egui::Ui;

use crate::editor::controls::{move_to_layer, small_command};
use crate::editor::model::{BrushAction, Command, Context, ObjectCommand, Tool};
use crate::editor::ui::widgets;
use crate::formats::FileView;
use crate::formats::tiled::{ObjectTemplate, object_name, order_by_position, set_object_name};
use crate::grid::{Extent, MAX_SIDE, PixelPoint, PixelVector};
use crate::id::{KindId, LayerId};
use crate::project::{DrawOrder, Edit, Entity, Layer, LevelEdit, Restack};
use crate::tileset::Flips;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Of the point that the file's own editor shows.
    Pixels,
    /// Of the top-left corner.
    Cells,
}

/// Changes each of the selected entities.
pub fn change_selected(cx: &Context, label: &'static str, change: impl Fn(&mut Entity)) {
    let mut entities: Vec<_> =
        cx.workspace.selection.entities().iter().map(|(_, entity)| entity.clone()).collect();
    for entity in &mut entities {
        change(entity);
    }
    let put = LevelEdit::PutEntities { layer: None, entities };
    cx.emit(Edit::Named(label, vec![put.in_level(cx.level().id)]));
}

pub struct Rows<'a> {
    pub cx: &'a Context<'a>,
    pub view: &'a FileView,
    /// The first of the selected entities, whose values show, and its layer.
    pub first: &'a Entity,
    pub layer: LayerId,
}

impl Rows<'_> {
    pub fn show(&self, ui: &mut Ui, unit: &mut Unit) {
        // An entity in LDtk has a name only as a field.
        if !self.cx.project().foreign.is_some() {
            ui.push_id(self.first.id, |ui| self.name_row(ui));
        }
        self.position_row(ui, unit);
        self.size_row(ui, *unit);
        self.rotation_row(ui, *unit);
        self.order_row(ui);
        self.layer_row(ui);
        self.template_row(ui);
    }

    fn name_row(&self, ui: &mut Ui) {
        let cx = self.cx;
        widgets::row(ui, "Name", "Its own name, and its kind, which Tiled calls its class", |ui| {
            let width = ui.available_width() / 2.0 - 8.0;
            if let Some(name) = widgets::text_field(ui, "Entity name", object_name(self.first), width) {
                change_selected(cx, "name entities", |entity| set_object_name(entity, name.clone()));
            }
            let mut kind = self.first.kind;
            let kinds = cx.project().kinds.iter().map(|kind| kind.id);
            let kind_name = |id: &KindId| cx.project().kind_name(*id).to_owned();
            if widgets::choice(ui, "Entity kind", ui.available_width(), &mut kind, kinds, kind_name) {
                change_selected(cx, "change kind", |entity| entity.kind = kind);
            }
        });
    }

    fn position_row(&self, ui: &mut Ui, unit: &mut Unit) {
        let (old, help) = match unit {
            Unit::Pixels => {
                (self.anchor(self.first).to_array(), "The x and y that the file has. The others move along")
            }
            Unit::Cells => (self.first.position.to_array(), "Of the top-left corner. The others move along"),
        };
        widgets::row(ui, "Position", help, |ui| {
            let [x, y] = self.pair(ui, "Position", old, *unit, -1.0);
            if [x, y] != old {
                let by = PixelVector::new(x - old[0], y - old[1]);
                change_selected(self.cx, "move entities", |entity| match unit {
                    Unit::Pixels => self.move_anchor(entity, by),
                    Unit::Cells => entity.position += by.cast_unit(),
                });
            }
            widgets::from_right(ui, |ui| {
                let label =
                    |unit: &Unit| String::from(if *unit == Unit::Pixels { "pixels" } else { "cells" });
                widgets::choice(ui, "Unit", 72.0, unit, [Unit::Pixels, Unit::Cells], label);
            });
        });
    }

    /// Each entity takes over only the side that has changed.
    fn size_row(&self, ui: &mut Ui, unit: Unit) {
        let cell_size = self.cx.level().cell_size;
        let scale = if unit == Unit::Pixels { cell_size.to_f64().to_array() } else { [1.0; 2] };
        let old = [self.first.size.width * scale[0], self.first.size.height * scale[1]];
        widgets::row(ui, "Size", "", |ui| {
            let new = self.pair(ui, "Size", old, unit, 0.0);
            if new != old {
                self.reshape("reshape entities", unit, |entity| {
                    let own = entity.size.to_array();
                    let sides = [0, 1]
                        .map(|axis| if new[axis] == old[axis] { own[axis] } else { new[axis] / scale[axis] });
                    *entity = entity
                        .clone()
                        .with_outline(entity.outline().stretched(entity.position, Extent::from(sides)));
                });
            }
            widgets::from_right(ui, |ui| {
                small_command(ui, self.cx, Command::Object(ObjectCommand::NaturalSize))
            });
        });
    }

    /// Two numbers, which go from `least` times the longest side of a level up to that side.
    fn pair(&self, ui: &mut Ui, name: &str, [mut x, mut y]: [f64; 2], unit: Unit, least: f64) -> [f64; 2] {
        let (per_cell, speed) = match unit {
            Unit::Pixels => (f64::from(self.cx.level().cell_size.width), 1.0),
            Unit::Cells => (1.0, 0.1),
        };
        let limit = f64::from(MAX_SIDE) * per_cell;
        widgets::point(ui, name, [&mut x, &mut y], least * limit..=limit, speed);
        [x, y]
    }

    fn rotation_row(&self, ui: &mut Ui, unit: Unit) {
        widgets::row(ui, "Rotation", "In degrees, clockwise", |ui| {
            let mut rotation = self.first.rotation;
            if widgets::number(ui, "Rotation", &mut rotation, -360.0..=360.0).changed() {
                self.reshape("rotate entities", unit, |entity| entity.rotation = rotation);
            }
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for flips in [Flips::CLOCKWISE, Flips::VERTICAL, Flips::HORIZONTAL] {
                    let entry = Command::Flip(flips).entry();
                    if widgets::icon_button(ui, entry.icon, &format!("{} entities", entry.label)).clicked() {
                        // With a painting tool, the command is for the stamp.
                        self.cx.emit(BrushAction::SetTool(Tool::Objects));
                        self.cx.emit(entry.command);
                    }
                }
            });
        });
    }

    fn order_row(&self, ui: &mut Ui) {
        widgets::row(ui, "Opacity", "", |ui| {
            let mut opacity = self.first.opacity;
            if widgets::percent(ui, "Entity opacity", &mut opacity).changed() {
                change_selected(self.cx, "change opacity", |entity| entity.opacity = opacity);
            }
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for restack in [Restack::ToTop, Restack::Raise, Restack::Lower, Restack::ToBottom] {
                    small_command(ui, self.cx, Command::Object(ObjectCommand::Restack(restack)));
                }
            });
        });
    }

    fn layer_row(&self, ui: &mut Ui) {
        let cx = self.cx;
        let level = cx.level();
        widgets::row(ui, "Layer", "Its layer, and the order in which that draws its entities", |ui| {
            let mut chosen = self.layer;
            let options =
                level.layers.iter().rev().filter(|layer| layer.holds_entities()).map(|layer| layer.id);
            let layer_name =
                |id: &LayerId| level.layer(*id).map_or_else(String::new, |layer| layer.name.clone());
            if widgets::choice(
                ui,
                "Entity layer",
                ui.available_width() / 2.0,
                &mut chosen,
                options,
                layer_name,
            ) {
                move_to_layer(cx, chosen);
            }
            let Some(mut order) = level.layer(self.layer).and_then(Layer::draw_order) else {
                return;
            };
            let options = [order_by_position(cx.project()), DrawOrder::AsListed];
            let label = |order: &DrawOrder| {
                String::from(if *order == DrawOrder::AsListed { "as listed" } else { "by position" })
            };
            if widgets::choice(ui, "Drawing order", ui.available_width(), &mut order, options, label) {
                cx.edit_level(LevelEdit::OrderEntities { layer: self.layer, order, entities: Vec::new() });
            }
        });
    }

    fn template_row(&self, ui: &mut Ui) {
        let template = ObjectTemplate::of(self.cx.project(), self.first);
        if template.is_none() && !self.cx.is_on_tiled_map() {
            return;
        }
        let commands: &[ObjectCommand] = match template {
            // The first takes the place of Make template, where a second click on it changes nothing.
            Some(_) => {
                &[ObjectCommand::UpdateTemplate, ObjectCommand::ResetToTemplate, ObjectCommand::Detach]
            }
            None => &[ObjectCommand::MakeTemplate],
        };
        widgets::row(ui, "Template", "", |ui| {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for &command in commands {
                    small_command(ui, self.cx, Command::Object(command));
                }
                widgets::clipped(ui, template.map_or("none", |template| template.stamp.name.as_str()));
            });
        });
    }

    fn anchor(&self, entity: &Entity) -> PixelPoint {
        self.view.anchor(self.cx.project(), self.cx.level(), entity)
    }

    fn move_anchor(&self, entity: &mut Entity, by: PixelVector) {
        *entity = FileView::moved(self.cx.project(), self.cx.level(), entity, by);
    }

    /// Changes the selected entities, and keeps the position that shows for each.
    fn reshape(&self, label: &'static str, unit: Unit, change: impl Fn(&mut Entity)) {
        change_selected(self.cx, label, |entity| {
            let anchor = self.anchor(entity);
            change(entity);
            if unit == Unit::Pixels {
                self.move_anchor(entity, anchor - self.anchor(entity));
            }
        });
    }
}
