//! The list in the Levels panel. A long one can be filtered, and a Tiled project's maps are shown in their folders.

use std::collections::BTreeSet;
use std::path::Path;

use eframe::egui::{Rect, RichText, ScrollArea, TextEdit, Ui};
use indexmap::IndexMap;
use lucide_icons::Icon;

use super::layout::detail;
use crate::editor::model::{Context, ViewAction};
use crate::editor::ui::theme;
use crate::editor::ui::widgets::{self, ROW_HEIGHT, Reorder};
use crate::id::LevelId;
use crate::project::{Edit, Level};

/// Half a row shows, as a sign that the list scrolls.
const MIN_VISIBLE_ROWS: f32 = 5.5;
/// A longer list gets a filter, and takes most of the panel.
const MAX_SHORT_LIST: usize = 8;
/// How many rows of the settings below a long list stay in view.
const ROWS_LEFT_BELOW: f32 = 2.0;

#[derive(Default)]
pub struct LevelList {
    filter: String,
    closed_folders: BTreeSet<String>,
    /// The rows, and the revision of the project that they were made for.
    rows: Vec<Row>,
    revision: Option<u64>,
    /// The level that was shown in the last frame. When another one is, the list scrolls to it.
    shown: Option<LevelId>,
}

#[derive(PartialEq)]
enum Row {
    Folder {
        name: String,
        level_count: usize,
    },
    /// With its index in the project.
    Level(usize),
}

impl LevelList {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let is_long = cx.project().levels.len() > MAX_SHORT_LIST;
        if is_long || !self.filter.is_empty() {
            self.filter_field(ui, cx);
        }
        if self.revision != Some(cx.document.revision()) {
            self.revision = Some(cx.document.revision());
            self.rows = self.make_rows(cx);
        }
        if self.rows.is_empty() {
            widgets::hint(ui, "No level has that in its name or folder.");
            return;
        }
        let room = (ui.clip_rect().height() / ROW_HEIGHT - ROWS_LEFT_BELOW).floor() - 1.5;
        let visible_rows = if is_long { room.max(MIN_VISIBLE_ROWS) } else { MIN_VISIBLE_ROWS };
        self.scrolling_rows(ui, cx, visible_rows * ROW_HEIGHT);
    }

    fn filter_field(&mut self, ui: &mut Ui, cx: &Context) {
        let hint = format!("Filter {} levels", cx.project().levels.len());
        let field =
            TextEdit::singleline(&mut self.filter).hint_text(hint).desired_width(ui.available_width() - 8.0);
        if ui.add(field).accessible_name("Filter levels").changed() {
            self.revision = None;
        }
    }

    /// A filter looks into closed folders too.
    fn make_rows(&self, cx: &Context) -> Vec<Row> {
        let filter = self.filter.to_lowercase();
        let mut folders: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (index, level) in cx.project().outlines().enumerate() {
            let folder = folder_of(cx, level);
            let text = format!("{folder}/{}", level.name).to_lowercase();
            let matches = folders.entry(folder).or_default();
            if filter.split_whitespace().all(|word| text.contains(word)) {
                matches.push(index);
            }
        }
        let shows_folders = folders.len() > 1;
        // The maps that are in no folder come first, since they have no heading.
        folders.sort_by(|first, _, second, _| second.is_empty().cmp(&first.is_empty()));
        let mut rows = Vec::new();
        for (name, levels) in folders {
            let has_heading = shows_folders && !name.is_empty() && !levels.is_empty();
            let is_closed = has_heading && self.is_closed(&name);
            if has_heading {
                rows.push(Row::Folder { name, level_count: levels.len() });
            }
            if !is_closed {
                rows.extend(levels.into_iter().map(Row::Level));
            }
        }
        rows
    }

    fn is_closed(&self, folder: &str) -> bool {
        self.filter.trim().is_empty() && self.closed_folders.contains(folder)
    }

    fn scrolling_rows(&mut self, ui: &mut Ui, cx: &Context, height: f32) {
        let mut reorder = Reorder::new("levels");
        let mut clicked_folder = None;
        let row_to_reveal = self.newly_shown_row(cx);
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll_area = ScrollArea::vertical().id_salt("list").max_height(height).min_scrolled_height(0.0);
        scroll_area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            if let Some(row) = row_to_reveal {
                let top = ui.max_rect().top() + (row as f32 - range.start as f32) * ROW_HEIGHT;
                ui.scroll_to_rect(
                    Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT),
                    None,
                );
            }
            for row in &self.rows[range] {
                match row {
                    Row::Level(index) => level_row(ui, cx, *index, &mut reorder),
                    Row::Folder { name, level_count } => {
                        if folder_row(ui, name, *level_count, self.is_closed(name)) {
                            clicked_folder = Some(name.clone());
                        }
                    }
                }
            }
        });
        if let Some(folder) = clicked_folder {
            if !self.closed_folders.remove(&folder) {
                self.closed_folders.insert(folder);
            }
            self.revision = None;
        }
        if let Some((from, position)) = reorder.moved
            && let Some(level) = cx.project().levels.get(from)
        {
            cx.emit(Edit::MoveLevel { id: level.outline().id, position });
        }
    }

    fn newly_shown_row(&mut self, cx: &Context) -> Option<usize> {
        if self.shown.replace(cx.level().id) == Some(cx.level().id) {
            return None;
        }
        self.rows.iter().position(|row| *row == Row::Level(cx.workspace.level_index()))
    }
}

/// The folder of a level's map, as seen from the file that was opened. Other levels are in none.
fn folder_of(cx: &Context, level: &Level) -> String {
    let map_folder = cx.source.and_then(|source| source.file_of(level.id)).and_then(Path::parent);
    let folders = map_folder.zip(cx.file.and_then(Path::parent));
    let relative =
        folders.and_then(|(map_folder, project_folder)| pathdiff::diff_paths(map_folder, project_folder));
    relative.unwrap_or_default().to_string_lossy().into()
}

/// Returns whether it was clicked.
fn folder_row(ui: &mut Ui, name: &str, level_count: usize, is_closed: bool) -> bool {
    let row = widgets::list_row(ui, &format!("Folder {name}"), false, |ui| {
        let icon = if is_closed { Icon::Folder } else { Icon::FolderOpen };
        ui.label(RichText::new(icon.unicode()).color(theme::DIM));
        widgets::from_right(ui, |ui| {
            ui.label(detail(level_count.to_string()));
            widgets::clipped(ui, RichText::new(name).color(theme::DIM));
        });
    });
    row.clicked()
}

fn level_row(ui: &mut Ui, cx: &Context, index: usize, reorder: &mut Reorder) {
    let level = cx.project().levels[index].outline();
    let is_shown = level.id == cx.level().id;
    let row = widgets::list_row(ui, &format!("Level {}", level.name), is_shown, |ui| {
        reorder.handle(ui, index, &format!("level {}", level.name));
        widgets::from_right(ui, |ui| {
            ui.label(detail(level.size.to_string()));
            widgets::clipped(ui, &level.name);
        });
    });
    reorder.target(ui, index, row.rect);
    if row.clicked() {
        cx.emit(ViewAction::ShowLevel(level.id));
    }
}
