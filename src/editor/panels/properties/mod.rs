//! The Properties panel: the selected entities or, if there are none, what is on the brush.

mod entities;
mod kind;
mod placement;
mod shapes;
mod text;
mod tile;

use eframe::egui::Ui;

use self::entities::EntityProperties;
use crate::editor::model::{Context, Ink};
use crate::editor::ui::widgets;

#[derive(Default)]
pub struct PropertiesPanel {
    entities: EntityProperties,
}

impl PropertiesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        if !cx.workspace.selection.entities().is_empty() {
            self.entities.show(ui, cx);
            return;
        }
        match &cx.workspace.brush.ink {
            Ink::Entity(id) => {
                if let Some(kind) = cx.project().kind(*id) {
                    kind::show(ui, cx, kind);
                }
            }
            Ink::Stamp(stamp) if stamp.is_for_one_layer() => tile::show(ui, cx, stamp),
            Ink::Stamp(_) | Ink::Terrain(_) | Ink::Wang(_) => {
                widgets::hint(ui, "Choose entities on the map, or pick a tile or a kind of entity in Paint.");
            }
        }
    }
}
