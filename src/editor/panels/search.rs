//! The Search panel: finds a tile, a terrain, a kind or a field's value in every level, and replaces it.

use eframe::egui::{Button, Key, ScrollArea, TextEdit, Ui};
use lucide_icons::Icon;

use super::layout::{ROW_SWATCH, detail};
use crate::editor::controls::swatch;
use crate::editor::model::{Context, Found, SearchAction, SelectionAction, ViewAction};
use crate::editor::ui::widgets::{self, ROW_HEIGHT};
use crate::id::KindId;
use crate::paint::{Hit, Query};
use crate::rules::TerrainCode;
use crate::tileset::Tile;

const CHOICE_WIDTH: f32 = 150.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sort {
    #[default]
    Tile,
    Terrain,
    Kind,
    Field,
}

/// A value of each sort, so that looking at another sort loses none.
#[derive(Default)]
struct Value {
    tile: Option<Tile>,
    terrain: Option<TerrainCode>,
    kind: Option<KindId>,
    text: String,
}

#[derive(Default)]
pub struct SearchPanel {
    sort: Sort,
    field_name: String,
    wanted: Value,
    replacement: Value,
    /// The row that was last clicked, and which of its cells was gone to.
    visited: Option<(usize, usize)>,
}

impl SearchPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        ui.horizontal_wrapped(|ui| {
            let sorts = [
                (Sort::Tile, "Tile"),
                (Sort::Terrain, "Terrain"),
                (Sort::Kind, "Kind"),
                (Sort::Field, "Field"),
            ];
            for (sort, label) in sorts {
                ui.selectable_value(&mut self.sort, sort, label)
                    .accessible_name(format!("Search by {label}"));
            }
        });
        if self.sort == Sort::Field {
            widgets::row(ui, "Name", "The field's name; without one, every field is searched", |ui| {
                let field =
                    TextEdit::singleline(&mut self.field_name).hint_text("any").desired_width(CHOICE_WIDTH);
                ui.add(field).accessible_name("Field to search");
            });
        }
        let is_entered = widgets::row(ui, "Find", "", |ui| self.wanted.input(ui, cx, self.sort, "find"));
        widgets::row(ui, "Put in", "What takes its place", |ui| {
            self.replacement.input(ui, cx, self.sort, "put in")
        });
        ui.horizontal_wrapped(|ui| self.buttons(ui, cx, is_entered));
        if let Some(found) = &cx.results.found {
            self.list(ui, cx, found);
        }
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &Context, is_entered: bool) {
        let old = self.wanted.query(self.sort, &self.field_name);
        let new = self.replacement.query(self.sort, &self.field_name);
        let is_asked = ui.add_enabled(old.is_some(), Button::new("Find all")).clicked() || is_entered;
        if let Some(query) = old.clone().filter(|_| is_asked) {
            self.visited = None;
            cx.emit(SearchAction::Find(query));
        }
        let both = old.zip(new).filter(|(old, new)| old != new);
        if ui.add_enabled(both.is_some(), Button::new("Replace everywhere")).clicked()
            && let Some((old, new)) = both
        {
            cx.emit(SearchAction::Replace { old, new });
        }
    }

    fn list(&mut self, ui: &mut Ui, cx: &Context, found: &Found) {
        let count: usize = found.hits.iter().map(Hit::count).sum();
        let level_count = found.hits.chunk_by(|first, second| first.level == second.level).count();
        let age = if found.revision == cx.document.revision() { "" } else { ", before the last edit" };
        widgets::hint(ui, format!("Found {count} in {level_count} level(s){age}."));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("hits").show_rows(ui, ROW_HEIGHT, found.hits.len(), |ui, range| {
            for index in range {
                ui.push_id(index, |ui| self.hit_row(ui, cx, index, &found.hits[index]));
            }
        });
    }

    /// Each click on a row goes to its next cell.
    fn hit_row(&mut self, ui: &mut Ui, cx: &Context, index: usize, hit: &Hit) {
        let Some(level) = cx.project().level(hit.level) else { return };
        let visited_cell = self.visited.filter(|&(row, _)| row == index).map(|(_, cell)| cell);
        let label = format!("{}: {}", level.name, hit.label);
        let row = widgets::list_row(ui, &format!("Found in {label}"), visited_cell.is_some(), |ui| {
            widgets::from_right(ui, |ui| {
                ui.label(detail(match hit.cells[..] {
                    [] => String::new(),
                    [cell] => cell.to_string(),
                    _ => format!("{} cells", hit.cells.len()),
                }));
                widgets::clipped(ui, &label);
            });
        });
        if row.clicked() {
            let cell_index = visited_cell.map_or(0, |visited| (visited + 1) % hit.count());
            self.visited = Some((index, cell_index));
            cx.emit(ViewAction::ShowLevel(hit.level));
            cx.emit(SelectionAction::SetEntities(hit.entity.into_iter().collect()));
            if let Some(&cell) = hit.cells.get(cell_index) {
                cx.emit(ViewAction::GoTo(cell));
            }
        }
    }
}

impl Value {
    fn query(&self, sort: Sort, field_name: &str) -> Option<Query> {
        match sort {
            Sort::Tile => self.tile.map(Query::Tile),
            Sort::Terrain => self.terrain.map(Query::Terrain),
            Sort::Kind => self.kind.map(Query::Kind),
            Sort::Field => Some(Query::Field { name: field_name.trim().into(), value: self.text.clone() }),
        }
    }

    /// `purpose` ends the control's name. Returns whether Enter was pressed in it.
    fn input(&mut self, ui: &mut Ui, cx: &Context, sort: Sort, purpose: &str) -> bool {
        let project = cx.project();
        match sort {
            Sort::Tile => self.tile_input(ui, cx, purpose),
            Sort::Terrain => {
                let codes = project.paintable_terrains().into_iter().map(|terrain| Some(terrain.code));
                let name_of = |code: &Option<_>| {
                    code.and_then(|code| project.rules.terrain_coded(code))
                        .map_or("choose…".into(), |terrain| terrain.name.clone())
                };
                widgets::choice(
                    ui,
                    &format!("Terrain to {purpose}"),
                    CHOICE_WIDTH,
                    &mut self.terrain,
                    codes,
                    name_of,
                );
            }
            Sort::Kind => {
                let kinds = project.kinds.iter().map(|kind| Some(kind.id));
                let name_of =
                    |kind: &Option<_>| kind.map_or("choose…", |kind| project.kind_name(kind)).into();
                widgets::choice(
                    ui,
                    &format!("Kind to {purpose}"),
                    CHOICE_WIDTH,
                    &mut self.kind,
                    kinds,
                    name_of,
                );
            }
            Sort::Field => {
                let field = ui.add(TextEdit::singleline(&mut self.text).desired_width(CHOICE_WIDTH));
                let field = field.accessible_name(format!("Value to {purpose}"));
                return field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            }
        }
        false
    }

    fn tile_input(&mut self, ui: &mut Ui, cx: &Context, purpose: &str) {
        swatch(ui, cx.art, self.tile, ROW_SWATCH, &format!("Tile to {purpose}"), false);
        let on_brush = cx.workspace.brush.ink.single_tile();
        let button = Button::new(format!("{} The brush's", Icon::Paintbrush.unicode()));
        let button = ui
            .add_enabled(on_brush.is_some(), button)
            .accessible_name(format!("The brush's tile to {purpose}"));
        if button.on_disabled_hover_text("Pick one tile, in the Paint panel or with the Picker").clicked() {
            self.tile = on_brush.map(Tile::unflipped);
        }
    }
}
