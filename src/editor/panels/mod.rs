//! The window's frame: the bars, the docked panels and the dialogs.

mod generator;
pub mod hints;
mod history;
mod layers;
mod levels;
mod menus;
mod paint;
mod play;
mod problems;
mod properties;
mod rules;
mod slots;
mod stamps;
mod status;
mod terrains;
mod toolbar;
mod selection_bar;
mod why;

use eframe::egui::{self, Frame, Margin, Panel, ScrollArea, Ui};

pub use self::generator::{Browser, TemplateDialog, selection_bar};
pub use self::levels::ResizeDialog;
pub use self::menus::PaletteDialog;
pub use self::playing::transport;
pub use self::tileset::TilesetDialog;
pub use self::workbench::Workbench;
use self::workbench::{LessonDialog, SheetDialog};
use super::commands::{Command, LayerCommand, LevelCommand};
use super::dock::{self, Pane};
use super::insight::Overlay;
use super::state::Switch;
use super::{View, theme, widgets};

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Dialog {
    Tileset(TilesetDialog),
    FromSheet(Box<SheetDialog>),
    Lesson(Box<LessonDialog>),
    Template(Box<TemplateDialog>),
    Resize(ResizeDialog),
    Palette(PaletteDialog),
    Shortcuts,
    /// What an import or an export approximated, under a title.
    Report(&'static str, Vec<String>),
    /// With the project's file.
    Exports(Option<std::path::PathBuf>),
    Relink,
}

impl Dialog {
    pub fn is_modal(&self) -> bool {
        !matches!(self, Self::Lesson(_))
    }
}

pub fn show(ui: &mut Ui, view: &mut View, playing: bool, zoom: f32) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6));
    let pointed_at = view.state.workbench.pointed_at.take();
    Panel::top("top").frame(frame).show(ui, |ui| toolbar::top_bar(ui, view, playing));
    status::show(ui, view, playing, zoom);
    dock::show(ui, view);
    toolbar::tool_strip(ui, view);
    workbench::coverage_window(ui.ctx(), view);
    generator::browser_window(ui.ctx(), view);
    dialog(ui.ctx(), view);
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

pub fn show_pane(ui: &mut Ui, view: &mut View, pane: Pane) {
    let scrolled = match pane {
        Pane::Rules => return rules::show(ui, view),
        Pane::Slots => return slots::show(ui, view),
        Pane::History => return history::show(ui, view),
        Pane::Inspector => return playing::inspector::show(ui, view),
        Pane::Log => return playing::log::show(ui, view),
        Pane::Runs => playing::runs::show,
        Pane::Sound => playing::sound::show,
        Pane::Generator => generator::show,
        Pane::Levels => levels::show,
        Pane::Layers => layers::show,
        Pane::Problems => problems::show,
        Pane::Paint => paint::show,
        Pane::Why => workbench::why,
        Pane::Properties => properties::show,
    };
    scrolling(ui, "pane", |ui| scrolled(ui, view));
}

/// Those beside its tab.
pub fn buttons_of(pane: Pane) -> &'static [Command] {
    match pane {
        Pane::Generator => &[Command::BrowseSeeds, Command::Stages, Command::LoadPreset, Command::SavePreset],
        Pane::Levels => &[
            Command::Switch(Switch::World),
            Command::Level(LevelCommand::Add),
            Command::Level(LevelCommand::Duplicate),
            Command::Level(LevelCommand::Remove),
        ],
        Pane::Layers => &[
            Command::Layer(LayerCommand::Add),
            Command::Layer(LayerCommand::Group),
            Command::Layer(LayerCommand::Duplicate),
            Command::Layer(LayerCommand::Remove),
        ],
        Pane::Problems => &[
            Command::Overlay(Overlay::Graph),
            Command::Overlay(Overlay::Path),
            Command::Overlay(Overlay::Distance),
            Command::Overlay(Overlay::Zones),
        ],
        _ => &[],
    }
}

fn dialog(context: &egui::Context, view: &mut View) {
    let Some(mut dialog) = view.state.dialog.take() else { return };
    let stays = match &mut dialog {
        Dialog::Tileset(dialog) => dialog.show(context, view),
        Dialog::FromSheet(dialog) => dialog.show(context, view),
        Dialog::Template(dialog) => dialog.show(context, view),
        Dialog::Lesson(dialog) => dialog.show(context, view),
        Dialog::Resize(dialog) => dialog.show(context, view),
        Dialog::Palette(dialog) => dialog.show(context, view),
        Dialog::Report(title, lines) => report(context, view, title, lines),
        Dialog::Exports(project) => exports::show(context, view, project.as_deref()),
        Dialog::Relink => relink::show(context, view),
        Dialog::Shortcuts => menus::shortcut_sheet(context),
    };
    view.state.dialog = stays.then_some(dialog);
}

/// Returns whether it stays open.
fn report(context: &egui::Context, view: &mut View, title: &str, lines: &[String]) -> bool {
    let modal = widgets::modal(context, title, |ui| {
        ui.set_width(480.0);
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            lines.iter().for_each(|line| _ = ui.add(egui::Label::new(format!("• {line}")).wrap()))
        });
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            let closes = widgets::primary(ui, "Close").clicked();
            if view.is_available(Command::Relink) && ui.button("Find the missing images…").clicked() {
                view.command(Command::Relink);
            }
            closes
        })
        .inner
    });
    !modal.inner && !modal.should_close()
}
