//! The Entities section: picking an entity kind to place, and adding one.

use eframe::egui::{Align2, FontId, Rect, Ui};
use lucide_icons::Icon;

use super::properties_button::properties_button;
use crate::dungeon::kinds::{EXIT, PLAYER, START};
use crate::editor::controls::swatch;
use crate::editor::model::{Action, BrushAction, Command, Context, Ink, Pane, kind_colour};
use crate::editor::ui::{theme, widgets};
use crate::formats;
use crate::id::KindId;
use crate::names::unused;
use crate::project::{Edit, EntityKind};

const SWATCH_SIDE: f32 = 32.0;

pub fn show(ui: &mut Ui, cx: &Context) {
    widgets::section(ui, "Entities", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add entity kind").clicked() {
            add_kind(cx);
        }
        if matches!(cx.workspace.brush.ink, Ink::Entity(_)) {
            properties_button(ui, cx, "Kind properties");
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        // The player is never placed: Play spawns it at the start.
        for kind in cx.project().kinds.iter().filter(|kind| kind.id != PLAYER && !kind.is_class) {
            kind_swatch(ui, cx, kind);
        }
        if !cx.project().is_imported() && cx.project().kind(START).is_none() {
            let help = "Play needs a start, and ends at an exit";
            if ui.button("Add start and exit").on_hover_text(help).clicked() {
                add_start_and_exit(cx);
            }
        }
    });
}

fn add_start_and_exit(cx: &Context) {
    match formats::demo_kinds_for(cx.project(), cx.level(), |id| id == START || id == EXIT) {
        Ok(edits) => {
            cx.emit(Edit::Named("add start and exit", edits));
            cx.emit(BrushAction::PickInk(Ink::Entity(START)));
        }
        Err(failure) => cx.emit(Action::Refuse(failure)),
    }
}

fn add_kind(cx: &Context) {
    let id = KindId::random();
    let name = unused("thing", |name| cx.project().kind_named(name).is_some());
    cx.emit(Edit::PutKind(Box::new(EntityKind { id, ..EntityKind::new(name) })));
    cx.emit(BrushAction::PickInk(Ink::Entity(id)));
    cx.emit(Command::Pane(Pane::Properties));
}

fn kind_swatch(ui: &mut Ui, cx: &Context, kind: &EntityKind) {
    let ink = Ink::Entity(kind.id);
    let response = swatch(ui, cx.art, kind.sprite, SWATCH_SIDE, &kind.name, cx.workspace.brush.ink == ink);
    if kind.sprite.is_none() {
        paint_initials(ui, &kind.name, response.rect.shrink(3.0));
    }
    if response.clicked() {
        cx.emit(BrushAction::PickInk(ink));
    }
}

/// A kind with no sprite shows as the first two letters of its name, on its colour.
fn paint_initials(ui: &Ui, name: &str, rect: Rect) {
    let initials: String = widgets::capitalised(name).chars().take(2).collect();
    ui.painter().rect_filled(rect, 3, kind_colour(name));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, initials, FontId::default(), theme::WELL);
}
