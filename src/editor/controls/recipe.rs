//! Inputs that the room graph and a recipe's spawn tables share.

use std::collections::BTreeSet;
use std::fmt::Display;

use eframe::egui::Ui;

use crate::editor::model::Context;
use crate::editor::ui::widgets;
use crate::project::tags;

const MENU_WIDTH: f32 = 34.0;

/// A drop-down list that fills its row. Its first option is to have none of the others, and is called `none`.
pub fn optional_choice<T: PartialEq + Display>(
    ui: &mut Ui,
    name: &str,
    value: &mut Option<T>,
    options: impl IntoIterator<Item = T>,
    none: &str,
) {
    let options = std::iter::once(None).chain(options.into_iter().map(Some));
    let label = |option: &Option<T>| option.as_ref().map_or_else(|| none.into(), T::to_string);
    widgets::choice(ui, name, ui.available_width(), value, options, label);
}

/// A room's tag: any text, with a list of those that are in use.
pub fn tag_input(ui: &mut Ui, cx: &Context, name: &str, tag: &mut String) {
    if let Some(typed) =
        widgets::text_field(ui, name, tag, ui.available_width() - MENU_WIDTH - ui.spacing().item_spacing.x)
    {
        *tag = typed;
    }
    let of_templates = cx.project().templates.iter().map(|template| template.tag.as_str());
    let of_graph = cx
        .workspace
        .generator
        .recipe
        .graph
        .iter()
        .flat_map(|graph| &graph.rooms)
        .map(|room| room.tag.as_str());
    let known: BTreeSet<_> = ["", tags::START, tags::BOSS, tags::TREASURE, tags::ROOM]
        .into_iter()
        .chain(of_templates)
        .chain(of_graph)
        .collect();
    let menu = ui.menu_button("…", |ui| {
        for option in known {
            if ui.button(if option.is_empty() { "no tag" } else { option }).clicked() {
                *tag = option.into();
            }
        }
    });
    menu.response.accessible_name(format!("{name}s in use"));
}
