//! A section for each Wang set, whose terrains are painted straight onto a tile layer.

use eframe::egui::{Button, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::model::{Action, BrushAction, Context, DialogRequest, Ink, RuleAction};
use crate::editor::ui::{theme, widgets};
use crate::error::{Result, error};
use crate::paint::wang::{WangInk, rules_on_layer};
use crate::tileset::{Tileset, WangSet};

pub fn show(ui: &mut Ui, cx: &Context) {
    // A project of many maps has more sets than one map has any use for.
    let own = cx.source.map(|source| source.tilesets_of(cx.level().id)).unwrap_or_default();
    let is_at_hand = |id| own.is_empty() || own.contains(&id) || cx.workspace.brush.tileset == Some(id);
    for tileset in cx.project().tilesets.iter().filter(|tileset| is_at_hand(tileset.id)) {
        for (index, set) in tileset.wang_sets.iter().enumerate().filter(|(_, set)| !set.tiles.is_empty()) {
            ui.push_id((tileset.id, index), |ui| show_set(ui, cx, tileset, index, set));
        }
    }
}

fn show_set(ui: &mut Ui, cx: &Context, tileset: &Tileset, index: usize, set: &WangSet) {
    widgets::section(ui, if set.name.is_empty() { &tileset.name } else { &set.name }, |ui| {
        if widgets::icon_button(ui, Icon::Pencil, "Edit this Wang set").clicked() {
            cx.emit(DialogRequest::WangSets(tileset.id, set.key));
        }
        let name = "Make rules from this Wang set, and read the selected layer's terrain back";
        if widgets::icon_button(ui, Icon::WandSparkles, name).clicked()
            && let Err(failure) = make_rules(cx, tileset, set)
        {
            cx.emit(Action::Refuse(failure));
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (number, colour) in set.colour_numbers().zip(&set.colours) {
            let ink = Ink::Wang(WangInk { tileset: tileset.id, set: index, colour: number });
            let name = set.colour_name(number);
            let colour_patch = RichText::new("    ").background_color(theme::rgb(colour.colour));
            let button = Button::new((colour_patch, name.as_str())).selected(cx.workspace.brush.ink == ink);
            let help = "It joins the tiles on the selected layer. With Ctrl, the Brush paints single corners or edges";
            if ui.add(button).accessible_name(format!("Terrain {name}")).on_hover_text(help).clicked() {
                cx.emit(BrushAction::PickInk(ink));
            }
        }
    });
}

/// A layer that has no tiles yet just gets the rules.
fn make_rules(cx: &Context, tileset: &Tileset, set: &WangSet) -> Result<()> {
    let layer = cx.selected_layer().ok_or_else(|| error!("pick a tile layer first"))?;
    let edit = rules_on_layer(cx.project(), layer, tileset, set)?;
    if layer.has_content() {
        cx.emit(RuleAction::ReadBack(Some(Box::new(edit))));
    } else {
        cx.emit(edit);
    }
    Ok(())
}
