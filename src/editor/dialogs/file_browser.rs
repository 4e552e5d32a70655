//! Warren's own file dialog, for a system that has none.

use std::path::{Path, PathBuf};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Key, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::frame;
use crate::editor::services::FileRequest;
use crate::editor::ui::{theme, widgets};
use crate::formats;

const WIDTH: f32 = 520.0;
const LIST_HEIGHT: f32 = 260.0;

pub enum Browsed {
    Chosen(PathBuf),
    Cancelled,
}

/// They sort with the folders first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    is_file: bool,
    name: String,
}

pub struct FileBrowser {
    request: FileRequest,
    folder: PathBuf,
    entries: Vec<Entry>,
    /// A name in the folder, or a path.
    typed: String,
    complaint: Option<String>,
    /// The file that the designer has been told would be replaced.
    to_replace: Option<PathBuf>,
    wants_focus: bool,
}

impl FileBrowser {
    pub fn new(request: FileRequest) -> Self {
        let mut browser = Self {
            folder: PathBuf::new(),
            entries: Vec::new(),
            typed: request.save_as.clone().unwrap_or_default(),
            complaint: None,
            to_replace: None,
            wants_focus: true,
            request,
        };
        browser.enter(browser.request.folder.clone().or_else(dirs::home_dir).unwrap_or_default());
        browser
    }

    fn enter(&mut self, folder: PathBuf) {
        self.entries.clear();
        self.complaint = None;
        match folder.read_dir() {
            Ok(entries) => {
                self.entries = entries.flatten().filter_map(|entry| self.listed(&entry.path())).collect()
            }
            Err(cause) => self.complaint = Some(format!("The folder cannot be read: {}.", cause.kind())),
        }
        self.entries.sort();
        self.folder = folder;
    }

    fn listed(&self, path: &Path) -> Option<Entry> {
        let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
        let extensions = &self.request.extensions;
        let is_wanted =
            extensions.is_empty() || extensions.iter().any(|wanted| formats::has_extension(path, wanted));
        let is_file = !path.is_dir();
        (!is_file || is_wanted).then(|| Entry { is_file, name: name.into() })
    }

    /// Shows the dialog for one frame, and returns its answer once there is one.
    pub fn show(&mut self, context: &egui::Context) -> Option<Browsed> {
        let modal = widgets::modal(context, &self.request.title.clone(), |ui| self.content(ui));
        if modal.inner.is_none() && modal.should_close() { Some(Browsed::Cancelled) } else { modal.inner }
    }

    fn content(&mut self, ui: &mut Ui) -> Option<Browsed> {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            if widgets::icon_button(ui, Icon::ArrowUp, "The folder above").clicked()
                && let Some(parent) = self.folder.parent()
            {
                self.enter(parent.into());
            }
            widgets::clipped(ui, RichText::new(self.folder.display().to_string()).color(theme::DIM));
        });
        let is_double_clicked = self.list(ui);
        let is_entered = self.name_field(ui);
        let is_replacing = self.to_replace == Some(self.typed_path());
        if is_replacing {
            widgets::warning(ui, "That file exists. Replace it?");
        } else if let Some(complaint) = &self.complaint {
            widgets::warning(ui, complaint);
        }
        let label = match self.request.save_as {
            Some(_) if is_replacing => "Replace it",
            Some(_) => "Save here",
            None => "Choose",
        };
        frame::button_row(ui, |ui| {
            let is_accepted = frame::accept_button(ui, label, !self.typed.is_empty()).clicked();
            if ui.button("Cancel").clicked() {
                return Some(Browsed::Cancelled);
            }
            if is_accepted || is_entered || is_double_clicked {
                self.accept().map(Browsed::Chosen)
            } else {
                None
            }
        })
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        area.max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for entry in &self.entries {
                if widgets::skips_row(ui, self.entries.len()) {
                    continue;
                }
                let row = widgets::list_row(ui, &entry.name, entry.name == self.typed, |ui| {
                    let icon = if entry.is_file { Icon::File } else { Icon::Folder };
                    ui.label(RichText::new(icon.unicode()).color(theme::DIM));
                    widgets::clipped(ui, &entry.name);
                });
                if row.clicked() {
                    clicked = Some((entry.clone(), row.double_clicked()));
                }
            }
        });
        match clicked {
            Some((Entry { is_file: true, name }, is_double)) => {
                let was_selected = std::mem::replace(&mut self.typed, name) == self.typed;
                return is_double && was_selected;
            }
            Some((Entry { name, .. }, false)) => self.enter(self.folder.join(name)),
            _ => {}
        }
        false
    }

    /// Returns whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.typed)
            .hint_text("A name, or a whole path")
            .desired_width(f32::INFINITY);
        let mut output = field.show(ui);
        let response = output.response.response.accessible_name("File name");
        if self.wants_focus && !ui.is_sizing_pass() {
            self.wants_focus = false;
            response.request_focus();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()));
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), response.id);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.typed.is_empty()
    }

    fn typed_path(&self) -> PathBuf {
        let in_home = self.typed.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| self.folder.join(&self.typed));
        let path = formats::absolute(&path).unwrap_or(path);
        match self.request.saved_extension() {
            Some(extension) if !path.is_dir() && formats::ensure_extension(&path, extension).is_err() => {
                path.with_added_extension(extension)
            }
            _ => path,
        }
    }

    /// The file that is named, unless it is a folder to enter or there is something to say first.
    fn accept(&mut self) -> Option<PathBuf> {
        let path = self.typed_path();
        let is_saving = self.request.save_as.is_some();
        self.wants_focus = true;
        if path.is_dir() {
            self.typed = self.request.save_as.clone().unwrap_or_default();
            self.enter(path);
        } else if !path.parent().is_some_and(Path::is_dir) {
            self.complaint = Some("There is no such folder.".into());
        } else if !is_saving && !path.exists() {
            self.complaint = Some("There is no such file.".into());
        } else if is_saving && path.exists() && self.to_replace.as_ref() != Some(&path) {
            self.to_replace = Some(path);
        } else {
            return Some(path);
        }
        None
    }
}
