//! The properties of the chosen entities, or else of what is on the brush.

mod entities;
mod kind;
mod shapes;
mod tile;

use eframe::egui::Ui;

use crate::editor::state::Ink;
use crate::editor::{View, widgets};

pub fn show(ui: &mut Ui, view: &mut View) {
    match view.state.ink.clone() {
        _ if !view.state.roster.chosen().is_empty() => entities::show(ui, view),
        Ink::Entity(name) => {
            view.document.project().kind(&name).into_iter().for_each(|it| kind::show(ui, view, it))
        }
        Ink::Stamp(stamp) if stamp.is_for_one_layer() => tile::show(ui, view, &stamp),
        Ink::Stamp(_) | Ink::Terrain(_) => {
            widgets::hint(ui, "Choose entities on the map, or pick a tile or a kind of entity in Paint.")
        }
    }
}
