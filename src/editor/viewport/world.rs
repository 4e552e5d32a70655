//! The world view: all levels at once, to arrange them and to resize them by their edges.

use eframe::egui::{
    self, Color32, CursorIcon, Key, Pos2, Response, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::entities::{arrow, tag};
use super::navigator::Navigator;
use super::thumbnails::Thumbnails;
use super::{Camera, Lens};
use crate::editor::art::{floor_to_cell, rect_to_egui, size_to_vec};
use crate::editor::{Change, View, theme};
use crate::field;
use crate::grid::{Cell, MAX_SIDE, Point, Rect};
use crate::id::Id;
use crate::project::{Edit, Level, Project};

/// In the order of [`Cell::STEPS`].
const EDGES: [&str; 4] = ["top", "right", "bottom", "left"];
const GRIP: f32 = 9.0;

/// Each end is a level's index and a point in it.
type Link = [(usize, Point); 2];

#[derive(Default)]
pub struct World {
    pub navigator: Navigator,
    pub(super) thumbnails: Thumbnails,
    /// The level that is being dragged, and where it was.
    carried: Option<(Id, Cell)>,
    is_abandoned: bool,
    /// The references between levels, after the revision that they are of.
    links: Option<(u64, Vec<Link>)>,
}

impl World {
    pub fn fit(&mut self) {
        self.navigator.camera = None;
    }

    /// Returns the indices of the levels in view.
    pub fn show(&mut self, ui: &Ui, response: &Response, view: &mut View) -> Vec<usize> {
        let project = view.document.project();
        let whole = project.levels.iter().map(|level| level.area()).reduce(Rect::union).unwrap_or_default();
        let whole = whole.grown(whole.size().rect().max.reach() / 10);
        self.navigator.navigate(ui, response, whole, true);
        let lens = self.navigator.lens(ui, response, whole);
        ui.painter().rect_filled(response.rect, 0, theme::WELL);
        let (is_down, escapes) = ui.input(|input| (input.pointer.any_down(), input.key_pressed(Key::Escape)));
        if is_down && escapes {
            self.is_abandoned = true;
            view.later(|editor| editor.document.abandon_gesture());
        }
        let place = |level: &Level| lens.to_screen(rect_to_egui(level.area()));
        let in_view: Vec<_> = (0..project.levels.len())
            .filter(|&it| place(&project.levels[it]).intersects(lens.screen))
            .collect();
        for level in in_view.iter().map(|&index| &project.levels[index]) {
            self.paint_level(ui, level, place(level), level.id == view.document.level().id);
            self.drag_level(ui, level, lens, place(level), view);
        }
        self.paint_links(ui, lens, view);
        self.drag_edges(ui, lens, place(view.document.level()), view);
        self.is_abandoned &= is_down;
        in_view
    }

    fn paint_level(&self, ui: &Ui, level: &Level, rect: egui::Rect, is_shown: bool) {
        let stroke = if is_shown { (2.0, theme::ACCENT) } else { (1.0, theme::DIM) };
        ui.painter().rect(rect, 0, theme::VOID, stroke, StrokeKind::Outside);
        if let Some(texture) = self.thumbnails.get(level.id) {
            ui.painter().image(
                texture.id(),
                rect,
                egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        if rect.width() > 48.0 || is_shown {
            tag(
                ui,
                rect.left_top() - vec2(2.0, 4.0),
                &level.name,
                if is_shown { theme::ACCENT } else { theme::TEXT },
            );
        }
    }

    /// How many whole cells the pointer has been dragged.
    fn dragged_cells(&mut self, response: &Response, lens: Lens, level: &Level) -> Option<Cell> {
        let from = response.ctx.input(|input| input.pointer.press_origin());
        let by = (response.interact_pointer_pos()? - from?) / lens.zoom / size_to_vec(level.cell_size);
        // The view would otherwise refit under the pointer as the world grows.
        self.navigator.camera = self.navigator.shown.map(|shown: (Camera, Lens)| shown.0);
        (response.dragged_by(egui::PointerButton::Primary) && !self.is_abandoned)
            .then(|| floor_to_cell(by.round()))
    }

    fn drag_level(&mut self, ui: &Ui, level: &Level, lens: Lens, rect: egui::Rect, view: &mut View) {
        let is_panning = ui.input(|input| input.key_down(Key::Space) || input.pointer.middle_down());
        let sense = if is_panning { Sense::hover() } else { Sense::CLICK | Sense::DRAG };
        let (id, response) = (level.id, ui.interact(rect, egui::Id::unique(("world", level.id)), sense));
        response.widget_info(|| {
            WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("World: {}", level.name))
        });
        if response.clicked() || response.drag_started() {
            self.carried = Some((id, level.position));
            view.state.world = !response.double_clicked();
            view.change(Change::ShowLevel(id));
        }
        if let Some((_, from)) = self.carried.filter(|carried| carried.0 == id && response.dragged())
            && let Some(by) = self.dragged_cells(&response, lens, level)
        {
            view.edit(Edit::InLevel(id, Box::new(Edit::PlaceLevel(from + level.cell_size.scale(by)))));
        }
    }

    /// The new bounds are only outlined until the button is let go, since cropping is slow on a large level.
    fn drag_edges(&mut self, ui: &Ui, lens: Lens, rect: egui::Rect, view: &mut View) {
        let (level, outer) = (view.document.level(), rect.expand(GRIP));
        let grips = [
            outer.with_max_y(rect.top()),
            outer.with_min_x(rect.right()),
            outer.with_min_y(rect.bottom()),
            outer.with_max_x(rect.left()),
        ];
        for ((name, grip), way) in EDGES.into_iter().zip(grips).zip(Cell::STEPS) {
            let response = ui.interact(grip, egui::Id::unique(("edge", name)), Sense::DRAG);
            response.widget_info(|| {
                WidgetInfo::labeled(egui::accesskit::Role::Splitter, true, format!("Drag the {name} edge"))
            });
            let knob =
                egui::Rect::from_center_size(grip.center(), grip.size().min(vec2(26.0, 26.0))).shrink(2.0);
            ui.painter().rect_filled(knob, 2, if response.hovered() { theme::TEXT } else { theme::ACCENT });
            let cursor = if way.x == 0 { CursorIcon::ResizeVertical } else { CursorIcon::ResizeHorizontal };
            let pending =
                ui.data_mut(|data| data.remove_temp::<Rect>(response.id)).filter(|_| !self.is_abandoned);
            if let Some(bounds) = pending.filter(|_| response.drag_stopped()) {
                view.edit(Edit::Resize(bounds));
            } else if let Some(by) = self.dragged_cells(&response, lens, level) {
                let bounds = with_edge_moved(level.size.rect(), way, by);
                let shown = lens.shifted(level.position.point()).cells_to_screen(bounds, level.cell_size);
                ui.painter().rect_stroke(shown, 0, (2.0, theme::INFO), StrokeKind::Outside);
                tag(ui, shown.center(), &bounds.size().to_string(), theme::INFO);
                ui.data_mut(|data| data.insert_temp(response.id, bounds));
            }
            response.on_hover_cursor(cursor);
        }
    }

    fn paint_links(&mut self, ui: &Ui, lens: Lens, view: &View) {
        let (project, revision) = (view.document.project(), view.document.revision());
        self.links.take_if(|links| links.0 != revision);
        let place = |(index, cell): (usize, Point)| {
            lens.shifted(project.levels[index].position.point())
                .onto(&project.levels[index], None)
                .point(cell)
        };
        for &[from, to] in &self.links.get_or_insert_with(|| (revision, links(project))).1 {
            arrow(ui, place(from), place(to), theme::INFO);
        }
    }
}

fn with_edge_moved(mut bounds: Rect, way: Cell, by: Cell) -> Rect {
    let Cell { x: width, y: height } = bounds.max;
    match (way.x, way.y) {
        (-1, _) => bounds.min.x = by.x.clamp(width - MAX_SIDE, width - 1),
        (1, _) => bounds.max.x = (width + by.x).clamp(1, MAX_SIDE),
        (_, -1) => bounds.min.y = by.y.clamp(height - MAX_SIDE, height - 1),
        _ => bounds.max.y = (height + by.y).clamp(1, MAX_SIDE),
    }
    bounds
}

fn links(project: &Project) -> Vec<Link> {
    let mut links = Vec::new();
    for (index, level) in project.levels.iter().enumerate() {
        for entity in level.entities() {
            let outward = field::references(&entity.fields).filter(|to| to.level != level.id);
            let ends = outward.filter_map(|to| {
                Some((project.level_index(to.level).ok()?, project.resolve(to)?.1.centre()))
            });
            links.extend(ends.map(|end| [(index, entity.centre()), end]));
        }
    }
    links
}
