//! Holds the one dialog that is open, and the windows that may float beside it.

use eframe::egui;

use super::coverage::CoverageWindow;
use super::entity_script::ScriptWindow;
use super::frame::Next;
use super::from_sheet::FromSheetDialog;
use super::learned_rules::LearnedRulesDialog;
use super::new_project::NewProjectDialog;
use super::palette::PaletteDialog;
use super::play_setup::PlaySetupDialog;
use super::read_back::ReadBackDialog;
use super::resize::ResizeDialog;
use super::seeds::SeedsWindow;
use super::shortcuts::ShortcutsDialog;
use super::template::TemplateDialog;
use super::tileset::TilesetDialog;
use super::wang_sets::WangSetsWindow;
use super::{content, exports, relink, report};
use crate::editor::model::{Context, DialogRequest, Report};
use crate::editor::services::Workers;

pub struct Dialogs {
    workers: Workers,
    dialog: Option<Dialog>,
    coverage: CoverageWindow,
    seeds: SeedsWindow,
    script: ScriptWindow,
}

enum Dialog {
    Tileset(Box<TilesetDialog>),
    FromSheet(Box<FromSheetDialog>),
    NewProject(NewProjectDialog),
    LearnedRules(Box<LearnedRulesDialog>),
    Template(Box<TemplateDialog>),
    ReadBack(Box<ReadBackDialog>),
    WangSets(WangSetsWindow),
    PlaySetup(PlaySetupDialog),
    Resize(ResizeDialog),
    Palette(PaletteDialog),
    Shortcuts(ShortcutsDialog),
    Report(Report),
    Exports,
    Relink,
}

impl Dialogs {
    pub fn new(workers: &Workers) -> Self {
        Self {
            workers: workers.clone(),
            dialog: None,
            coverage: CoverageWindow::default(),
            seeds: SeedsWindow::default(),
            script: ScriptWindow::default(),
        }
    }

    /// Opens a dialog in place of any that is open.
    pub fn open(&mut self, request: DialogRequest, cx: &Context) {
        match (&mut self.dialog, request) {
            (Some(Dialog::LearnedRules(dialog)), DialogRequest::LearnedRules(offer)) => {
                dialog.set_offer(*offer)
            }
            (_, DialogRequest::EntityScript(kind)) => self.script.kind = Some(kind),
            (_, request) => self.dialog = Dialog::new(request, &self.workers, cx),
        }
    }

    pub fn close(&mut self) {
        self.dialog = None;
    }

    /// The windows that float beside it do not count.
    pub fn is_open(&self) -> bool {
        self.dialog.is_some()
    }

    /// Whether a dialog keeps input from the rest of the window.
    pub fn is_modal(&self) -> bool {
        !matches!(self.dialog, None | Some(Dialog::LearnedRules(_) | Dialog::WangSets(_)))
    }

    pub fn shows_learned_rules(&self) -> bool {
        matches!(self.dialog, Some(Dialog::LearnedRules(_)))
    }

    /// Whether the dialog is waiting for an image or a preview.
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        match &self.dialog {
            Some(Dialog::Tileset(dialog)) => dialog.is_busy(),
            Some(Dialog::FromSheet(dialog)) => dialog.is_busy(),
            Some(Dialog::Resize(dialog)) => dialog.is_busy(),
            _ => false,
        }
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) {
        self.coverage.show(context, cx);
        self.seeds.show(context, cx);
        self.script.show(context, cx);
        content::show(context, cx);
        let Some(dialog) = &mut self.dialog else { return };
        if dialog.show(context, cx) == Next::Close {
            self.close();
        }
    }
}

impl Dialog {
    /// There is none for a window that floats beside the dialog.
    fn new(request: DialogRequest, workers: &Workers, cx: &Context) -> Option<Self> {
        Some(match request {
            DialogRequest::EntityScript(_) => return None,
            DialogRequest::PlaySetup(then) => Self::PlaySetup(PlaySetupDialog::new(then, cx)),
            DialogRequest::Tileset(draft) => Self::Tileset(Box::new(TilesetDialog::new(*draft, workers, cx))),
            DialogRequest::FromSheet(tileset) => {
                Self::FromSheet(Box::new(FromSheetDialog::new(tileset.as_deref(), workers, cx)))
            }
            DialogRequest::GuessedSheet(plan) => {
                Self::FromSheet(Box::new(FromSheetDialog::guessed(*plan, workers, cx)))
            }
            DialogRequest::NewProject => Self::NewProject(NewProjectDialog::default()),
            DialogRequest::LearnedRules(offer) => {
                Self::LearnedRules(Box::new(LearnedRulesDialog::new(*offer, cx)))
            }
            DialogRequest::Template { template, replaces } => {
                Self::Template(Box::new(TemplateDialog::new(*template, replaces)))
            }
            DialogRequest::ReadBack(read) => Self::ReadBack(Box::new(ReadBackDialog::new(*read, cx))),
            DialogRequest::WangSets(tileset, set) => Self::WangSets(WangSetsWindow::new(tileset, set)),
            DialogRequest::Resize => Self::Resize(ResizeDialog::new(workers, cx)),
            DialogRequest::Palette => Self::Palette(PaletteDialog::default()),
            DialogRequest::Shortcuts => Self::Shortcuts(ShortcutsDialog::default()),
            DialogRequest::Report(report) => Self::Report(report),
            DialogRequest::Exports => Self::Exports,
            DialogRequest::Relink => Self::Relink,
        })
    }

    fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        match self {
            Self::Tileset(dialog) => dialog.show(context, cx),
            Self::FromSheet(dialog) => dialog.show(context, cx),
            Self::NewProject(dialog) => dialog.show(context, cx),
            Self::LearnedRules(dialog) => dialog.show(context, cx),
            Self::Template(dialog) => dialog.show(context, cx),
            Self::ReadBack(dialog) => dialog.show(context, cx),
            Self::WangSets(window) => window.show(context, cx),
            Self::PlaySetup(dialog) => dialog.show(context, cx),
            Self::Resize(dialog) => dialog.show(context, cx),
            Self::Palette(dialog) => dialog.show(context, cx),
            Self::Shortcuts(dialog) => dialog.show(context, cx),
            Self::Report(report) => report::show(context, cx, report),
            Self::Exports => exports::show(context, cx),
            Self::Relink => relink::show(context, cx),
        }
    }
}
