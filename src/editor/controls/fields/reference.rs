//! The control for a field that refers to an entity: a button with a menu of levels and their entities.

use eframe::egui::{self, Button, Popup, ScrollArea, Ui};

use crate::editor::model::Context;
use crate::field::Reference;
use crate::project::{Entity, Level, Project};

/// How many of a level's entities the menu lists. Any other is picked on the map.
const MAX_LISTED: usize = 300;
const MENU_HEIGHT: f32 = 400.0;

/// Finding an entity by its id searches its whole level, so the text is remembered until the project changes.
#[derive(Clone)]
struct CachedText {
    revision: u64,
    text: String,
}

pub fn show(ui: &mut Ui, cx: &Context, name: &str, target: &mut Option<Reference>, width: f32) {
    let text = match *target {
        Some(reference) => cached_text(ui, cx, reference),
        None => "nothing".into(),
    };
    let button = ui.add_sized([width, ui.spacing().interact_size.y], Button::new(&text).truncate());
    let button = button.accessible_name(name).on_hover_text(text);
    Popup::menu(&button).show(|ui| {
        ScrollArea::vertical().max_height(MENU_HEIGHT).show(ui, |ui| level_menu(ui, cx.project(), target));
    });
}

fn cached_text(ui: &Ui, cx: &Context, reference: Reference) -> String {
    let id = egui::Id::unique(("reference", reference.level, reference.entity));
    let revision = cx.document.revision();
    if let Some(cached) = ui.data(|data| data.get_temp::<CachedText>(id))
        && cached.revision == revision
    {
        return cached.text;
    }
    let text = match cx.project().resolve(reference) {
        Some((level, entity)) => format!("{}: {}", level.name, entity_label(cx.project(), entity)),
        None => "an entity that is gone".into(),
    };
    ui.data_mut(|data| data.insert_temp(id, CachedText { revision, text: text.clone() }));
    text
}

fn entity_label(project: &Project, entity: &Entity) -> String {
    format!("{} {}", project.kind_name(entity.kind), entity.cell())
}

fn level_menu(ui: &mut Ui, project: &Project, target: &mut Option<Reference>) {
    if ui.button("nothing").clicked() {
        *target = None;
    }
    for level in &project.levels {
        let submenu = ui.menu_button(&level.outline().name, |ui| {
            ScrollArea::vertical()
                .max_height(MENU_HEIGHT)
                .show(ui, |ui| entity_menu(ui, project, level, target));
        });
        submenu.response.accessible_name(format!("In {}", level.outline().name));
    }
}

fn entity_menu(ui: &mut Ui, project: &Project, level: &Level, target: &mut Option<Reference>) {
    for entity in level.entities().take(MAX_LISTED) {
        if ui.button(entity_label(project, entity)).clicked() {
            *target = Some(Reference { level: level.id, entity: entity.id });
        }
    }
}
