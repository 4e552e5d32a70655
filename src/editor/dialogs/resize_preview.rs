//! The Resize dialog's picture of the level within its new bounds, in which the level can be dragged.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, Color32, CursorIcon, Painter, Pos2, Sense, StrokeKind, TextureHandle, Ui, Vec2, WidgetInfo, vec2,
};

use crate::editor::model::screen::{cell_to_vec, floor_to_cell, pixel_size_to_vec, size_to_vec};
use crate::editor::model::{Context, kind_colour, thumbnail_texture};
use crate::editor::services::{Job, Workers};
use crate::editor::ui::theme;
use crate::grid::{Cell, Rect};
use crate::project::{Level, TiledLevel};

const SIZE: Vec2 = vec2(360.0, 280.0);
const MARGIN: f32 = 10.0;
const PICTURE_SIDE: i32 = 512;
/// The picture has only tiles, so up to this many entities are outlined over it.
const MAX_ENTITIES: usize = 2000;

pub struct ResizePreview {
    job: Job<TextureHandle>,
    picture: Option<TextureHandle>,
    /// The entities' boxes in the level's cells, with their colours.
    entities: Vec<(Rect, Color32)>,
    /// While the level is dragged, the bounds from before. The scale goes by them, so that it holds still.
    dragged_from: Option<Rect>,
}

/// How the level's cells lie on the screen.
#[derive(Clone, Copy)]
struct Placement {
    origin: Pos2,
    cell_size: Vec2,
}

impl Placement {
    fn fitting(cells: Rect, level: &Level, room: egui::Rect) -> Self {
        let pixels = pixel_size_to_vec(level.cell_size);
        let cell_size = pixels * (room.size() / (size_to_vec(cells.size()) * pixels)).min_elem();
        let middle = (cell_to_vec(cells.min) + cell_to_vec(cells.max)) / 2.0;
        Self { origin: room.center() - middle * cell_size, cell_size }
    }

    fn rect(self, cells: Rect) -> egui::Rect {
        let corner = |cell: Cell| self.origin + cell_to_vec(cell) * self.cell_size;
        egui::Rect::from_min_max(corner(cells.min), corner(cells.max))
    }
}

impl ResizePreview {
    pub fn new(workers: &Workers, cx: &Context) -> Self {
        let tiles = cx.current_tiles().cloned();
        let project = cx.project().clone();
        let index = cx.workspace.level_index();
        let sheets = cx.art.sheets.clone();
        let context = workers.context().clone();
        let mut job = Job::default();
        job.start(workers, "Drawing the level", move |_| {
            let tiles = tiles.map_or_else(|| TiledLevel::new(project, index), Ok)?;
            Ok(thumbnail_texture(&context, &tiles, &sheets, PICTURE_SIDE))
        });
        let mut entities = Vec::new();
        for entity in cx.level().entities().take(MAX_ENTITIES) {
            entities.push((entity.cells(), kind_colour(cx.project().kind_name(entity.kind))));
        }
        Self { job, picture: None, entities, dragged_from: None }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    pub fn show(&mut self, ui: &mut Ui, level: &Level, bounds: &mut Rect) {
        // Without its picture the preview still shows the bounds.
        if let Some(Ok(picture)) = self.job.poll() {
            self.picture = Some(picture);
        }
        let (rect, response) = ui.allocate_exact_size(SIZE, Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Resize preview"));
        let old_bounds = level.size.rect();
        self.dragged_from = response.dragged().then(|| self.dragged_from.unwrap_or(*bounds));
        let held = self.dragged_from.unwrap_or(*bounds);
        let framed = if held.is_empty() { old_bounds } else { old_bounds.union(held) };
        let mut placement = Placement::fitting(framed, level, rect.shrink(MARGIN));
        if let Some(travel) = response.total_drag_delta() {
            let steps = floor_to_cell(travel / placement.cell_size + Vec2::splat(0.5));
            *bounds = held.moved(-steps);
            placement.origin += cell_to_vec(steps) * placement.cell_size;
        }
        response.on_hover_cursor(CursorIcon::Move);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4, theme::WELL);
        self.paint(&painter, placement, old_bounds, *bounds);
    }

    fn paint(&self, painter: &Painter, placement: Placement, old_bounds: Rect, bounds: Rect) {
        let old = placement.rect(old_bounds);
        let new = placement.rect(bounds);
        painter.rect_filled(new, 0, theme::CONTROL);
        painter.rect_filled(old, 0, theme::VOID);
        if let Some(picture) = &self.picture {
            let whole = egui::Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
            painter.image(picture.id(), old, whole, Color32::WHITE);
        }
        for &(cells, colour) in &self.entities {
            painter.rect_stroke(placement.rect(cells), 0, (1.0, colour), StrokeKind::Inside);
        }
        let beside = old.intersect(egui::Rect::everything_below(new.top())).with_max_y(new.bottom());
        let outside = [
            old.with_max_y(new.top()),
            old.with_min_y(new.bottom()),
            beside.with_max_x(new.left()),
            beside.with_min_x(new.right()),
        ];
        for part in outside.map(|part| part.intersect(old)).into_iter().filter(egui::Rect::is_positive) {
            painter.rect_filled(part, 0, theme::BAD.gamma_multiply(0.5));
        }
        if !bounds.is_empty() {
            painter.rect_stroke(new, 0, (1.5, theme::ACCENT), StrokeKind::Outside);
        }
    }
}
