//! The Resize dialog's picture of the level within its new bounds, in which the level can be dragged.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, Color32, CursorIcon, Painter, Pos2, Sense, Shape, Stroke, TextureHandle, Ui, Vec2, WidgetInfo, vec2,
};

use crate::editor::model::screen::pixels_to_rect;
use crate::editor::model::{Context, kind_colour, thumbnail_texture};
use crate::editor::services::{Job, Workers};
use crate::editor::ui::theme;
use crate::grid::{Cell, PixelPoint, PixelRect, PixelVector, Projection, Rect};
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
    projection: Projection,
    /// Where the level's pixel zero is, and how many points each pixel takes.
    origin: Pos2,
    scale: f32,
}

impl Placement {
    fn fitting(cells: Rect, level: &Level, room: egui::Rect) -> Self {
        let projection = level.projection();
        let pixels = pixels_to_rect(projection.pixels_of(cells));
        let scale = (room.size() / pixels.size()).min_elem();
        Self { projection, origin: room.center() - pixels.center().to_vec2() * scale, scale }
    }

    fn point(self, pixel: PixelPoint) -> Pos2 {
        self.origin + vec2(pixel.x as f32, pixel.y as f32) * self.scale
    }

    fn rect(self, pixels: PixelRect) -> egui::Rect {
        egui::Rect::from_min_max(self.point(pixels.min.to_f64()), self.point(pixels.max.to_f64()))
    }

    fn paint(self, painter: &Painter, cells: Rect, fill: Color32, stroke: impl Into<Stroke>) {
        if cells.is_empty() {
            return;
        }
        let edge = self.projection.shape_round(cells).edge();
        let corners =
            edge[1..].iter().map(|&corner| self.point(self.projection.for_shapes().to_pixels(corner)));
        painter.add(Shape::convex_polygon(corners.collect(), fill, stroke.into()));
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
            let projection = placement.projection;
            let pixels = travel / placement.scale;
            let steps = projection.cells_spanned(PixelVector::new(pixels.x.into(), pixels.y.into()));
            *bounds = held.moved(-steps);
            placement.origin += placement.point(projection.centre_of(steps))
                - placement.point(projection.centre_of(Cell::ZERO));
        }
        response.on_hover_cursor(CursorIcon::Move);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4, theme::WELL);
        self.paint(&painter, placement, old_bounds, *bounds);
    }

    fn paint(&self, painter: &Painter, placement: Placement, old: Rect, new: Rect) {
        placement.paint(painter, new, theme::CONTROL, Stroke::NONE);
        placement.paint(painter, old, theme::VOID, Stroke::NONE);
        if let Some(picture) = &self.picture {
            let whole = egui::Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
            painter.image(picture.id(), placement.rect(placement.projection.pixels()), whole, Color32::WHITE);
        }
        for &(cells, colour) in &self.entities {
            placement.paint(painter, cells, Color32::TRANSPARENT, (1.0, colour));
        }
        let above = Rect { max: Cell::new(old.max.x, new.min.y), ..old };
        let below = Rect { min: Cell::new(old.min.x, new.max.y), ..old };
        let left = Rect { min: Cell::new(old.min.x, new.min.y), max: Cell::new(new.min.x, new.max.y) };
        let right = Rect { min: Cell::new(new.max.x, new.min.y), max: Cell::new(old.max.x, new.max.y) };
        for cropped in [above, below, left, right] {
            placement.paint(painter, cropped.intersection(old), theme::BAD.gamma_multiply(0.5), Stroke::NONE);
        }
        placement.paint(painter, new, Color32::TRANSPARENT, (1.5, theme::ACCENT));
    }
}
