//! The window's frame: the bars, the two side panels and the dialogs.

mod bars;
mod generator;
mod layers;
mod paint;
mod problems;
mod rules;
mod slots;
mod terrains;
mod tileset;
mod workbench;

use eframe::egui::{self, Frame, Margin, Panel, ScrollArea, Ui};

pub use self::bars::status_bar;
pub use self::generator::{Browser, TemplateDialog, selection_bar};
pub use self::tileset::TilesetDialog;
pub use self::workbench::Workbench;
use self::workbench::{LessonDialog, SheetDialog};
use super::state::Tab;
use super::{View, theme};

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Dialog {
    Tileset(TilesetDialog),
    FromSheet(Box<SheetDialog>),
    Lesson(Box<LessonDialog>),
    Template(Box<TemplateDialog>),
}

impl Dialog {
    pub fn is_modal(&self) -> bool {
        !matches!(self, Self::Lesson(_))
    }
}

pub fn show(ui: &mut Ui, view: &mut View, playing: bool) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6));
    let pointed_at = view.state.workbench.pointed_at.take();
    Panel::top("top").frame(frame).show(ui, |ui| bars::top_bar(ui, view, playing));
    Panel::left("left").frame(frame).default_size(250.0).size_range(250.0..=420.0).show(ui, |ui| {
        if playing {
            ui.disable();
        }
        Panel::bottom("problems").frame(Frame::new()).show(ui, |ui| problems::show(ui, view));
        scrolling(ui, "left", |ui| {
            generator::show(ui, view);
            ui.add_space(4.0);
            ui.separator();
            layers::show(ui, view);
        });
    });
    Panel::right("right").frame(frame).default_size(340.0).size_range(340.0..=620.0).show(ui, |ui| {
        if playing {
            ui.disable();
        }
        tabs(ui, view);
    });
    if !playing {
        workbench::coverage_window(ui.ctx(), view);
        generator::browser_window(ui.ctx(), view);
        dialog(ui.ctx(), view);
    }
    if view.state.dialog.as_ref().is_none_or(Dialog::is_modal) {
        view.state.workbench.unexplained = None;
    }
    view.state.workbench.light_up(view.document);
    if pointed_at != view.state.workbench.pointed_at {
        ui.ctx().request_repaint();
    }
}

fn scrolling(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) {
    // Both ways, so that something too wide scrolls and cannot push the panel wider frame by frame.
    ScrollArea::both().id_salt(name).auto_shrink(false).show(ui, content);
}

fn tabs(ui: &mut Ui, view: &mut View) {
    ui.add_space(2.0);
    ui.columns(4, |columns| {
        let tabs = [(Tab::Paint, "Paint"), (Tab::Rules, "Rules"), (Tab::Slots, "Slots"), (Tab::Why, "Why")];
        for (ui, (tab, label)) in columns.iter_mut().zip(tabs) {
            ui.vertical_centered_justified(|ui| ui.selectable_value(&mut view.state.tab, tab, label));
        }
    });
    ui.separator();
    match view.state.tab {
        Tab::Paint => scrolling(ui, "paint", |ui| paint::show(ui, view)),
        Tab::Rules => rules::show(ui, view),
        Tab::Slots => slots::show(ui, view),
        Tab::Why => scrolling(ui, "why", |ui| workbench::why(ui, view)),
    }
}

fn dialog(context: &egui::Context, view: &mut View) {
    let Some(mut dialog) = view.state.dialog.take() else { return };
    let stays = match &mut dialog {
        Dialog::Tileset(dialog) => dialog.show(context, view),
        Dialog::FromSheet(dialog) => dialog.show(context, view),
        Dialog::Template(dialog) => dialog.show(context, view),
        Dialog::Lesson(dialog) => dialog.show(context, view),
    };
    view.state.dialog = stays.then_some(dialog);
}
