//! Drawing collision shapes on a tile, and typing their positions and sizes.

use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Key, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::editor::model::Art;
use crate::editor::model::screen::pixel_size_to_vec;
use crate::editor::ui::{theme, widgets};
use crate::grid::{Outline, PixelPoint, PixelUnit, Shape};
use crate::tileset::{MAX_TILE_SIDE, Tile};

/// The tile's longer side on the screen, and the room round the tile that can be clicked too.
const CANVAS_SIDE: f32 = 128.0;
const CANVAS_MARGIN: f32 = 8.0;
const FEWEST_POLYGON_POINTS: usize = 3;

type TileShape = Outline<PixelUnit>;

/// The shape that is being drawn: its kind, and its points so far.
#[derive(Clone, Default)]
struct UnfinishedShape {
    shape: Shape<PixelUnit>,
    points: Vec<PixelPoint>,
}

impl UnfinishedShape {
    fn is_polygon(&self) -> bool {
        matches!(self.shape, Shape::Polygon(_))
    }

    /// The shape as it would be with one more point under the pointer.
    fn sketch(&self, pointer: Option<PixelPoint>) -> Option<TileShape> {
        if self.points.is_empty() {
            return None;
        }
        let mut points = self.points.clone();
        points.extend(pointer);
        Some(Outline::through(&points, &self.shape))
    }

    /// A click adds a point, and a click on an earlier point closes the polygon. Returns the closed polygon.
    fn follow_clicks(&mut self, canvas: &Canvas) -> Option<TileShape> {
        if !canvas.response.clicked() {
            return None;
        }
        let point = canvas.pointer()?;
        if !self.points.contains(&point) {
            self.points.push(point);
        } else if self.points.len() >= FEWEST_POLYGON_POINTS {
            let points = std::mem::take(&mut self.points);
            return Some(Outline::through(&points, &self.shape));
        }
        None
    }

    /// A drag spans a box or an ellipse. Returns the shape when the drag ends, unless it has no area.
    fn follow_drag(&mut self, ui: &Ui, canvas: &Canvas) -> Option<TileShape> {
        if canvas.response.drag_started() {
            let origin = ui.input(|input| input.pointer.press_origin());
            self.points = origin.map(|origin| canvas.pixel_at(origin)).into_iter().collect();
        }
        if !canvas.response.drag_stopped() {
            return None;
        }
        let shape = self.sketch(canvas.pointer());
        self.points.clear();
        shape.filter(|shape| !shape.size.is_empty())
    }
}

/// The enlarged tile that shapes are drawn on.
struct Canvas {
    response: Response,
    tile_rect: Rect,
    /// Screen points for each of the tile's pixels.
    scale: f32,
}

impl Canvas {
    fn show(ui: &mut Ui, art: &Art, tile: Tile) -> Option<Self> {
        let (_, pixels) = art.sheets.locate(tile)?;
        let tile_size = pixel_size_to_vec(pixels.size());
        let scale = CANVAS_SIDE / tile_size.max_elem();
        let size = tile_size * scale + Vec2::splat(2.0 * CANVAS_MARGIN);
        let response = ui.allocate_response(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Collision shapes"));
        let tile_rect = response.rect.shrink(CANVAS_MARGIN);
        ui.painter().rect_filled(response.rect, 3, theme::WELL);
        art.stretch_tile(ui.painter(), tile, tile_rect, Color32::from_gray(170));
        Some(Self { response, tile_rect, scale })
    }

    /// The corner of a pixel that is nearest to a point of the screen.
    fn pixel_at(&self, position: Pos2) -> PixelPoint {
        let pixel = ((self.tile_rect.clamp(position) - self.tile_rect.min) / self.scale).round();
        PixelPoint::new(pixel.x.into(), pixel.y.into())
    }

    fn screen_position(&self, pixel: PixelPoint) -> Pos2 {
        self.tile_rect.min + vec2(pixel.x as f32, pixel.y as f32) * self.scale
    }

    fn pointer(&self) -> Option<PixelPoint> {
        let position = self.response.interact_pointer_pos().or(self.response.hover_pos())?;
        Some(self.pixel_at(position))
    }

    fn paint_shape(&self, ui: &Ui, shape: &TileShape, colour: Color32) {
        for side in shape.edge().windows(2) {
            let ends = [self.screen_position(side[0]), self.screen_position(side[1])];
            ui.painter().line_segment(ends, (2.0, colour));
        }
    }
}

pub fn show(ui: &mut Ui, art: &Art, tile: Tile, shapes: &mut Vec<TileShape>) {
    let draft_id = ui.make_persistent_id("draft");
    let mut draft: UnfinishedShape = ui.data(|data| data.get_temp(draft_id)).unwrap_or_default();
    ui.horizontal_top(|ui| {
        if let Some(canvas) = Canvas::show(ui, art, tile) {
            draw_on(ui, &canvas, &mut draft, shapes);
        }
        ui.vertical(|ui| shape_choice(ui, &mut draft));
    });
    ui.data_mut(|data| data.insert_temp(draft_id, draft));

    let mut removed = None;
    for (index, shape) in shapes.iter_mut().enumerate() {
        let number = index + 1;
        ui.horizontal(|ui| {
            position_and_size(ui, number, shape);
            if widgets::icon_button(ui, Icon::X, &format!("Remove shape {number}")).clicked() {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        shapes.remove(index);
    }
}

fn draw_on(ui: &Ui, canvas: &Canvas, draft: &mut UnfinishedShape, shapes: &mut Vec<TileShape>) {
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        draft.points.clear();
    }
    let finished =
        if draft.is_polygon() { draft.follow_clicks(canvas) } else { draft.follow_drag(ui, canvas) };
    if let Some(shape) = finished {
        shapes.push(shape);
    }
    for shape in shapes {
        canvas.paint_shape(ui, shape, theme::GOOD);
    }
    if let Some(sketch) = draft.sketch(canvas.pointer()) {
        canvas.paint_shape(ui, &sketch, theme::ACCENT);
    }
}

fn shape_choice(ui: &mut Ui, draft: &mut UnfinishedShape) {
    for (shape, name) in
        [(Shape::Box, "Box"), (Shape::Ellipse, "Ellipse"), (Shape::Polygon(Vec::new()), "Polygon")]
    {
        if ui
            .selectable_value(&mut draft.shape, shape, name)
            .accessible_name(format!("{name} shape"))
            .clicked()
        {
            draft.points.clear();
        }
    }
    if draft.is_polygon() {
        widgets::hint(ui, "Click each point, and the first again.");
    } else {
        widgets::hint(ui, "Drag on the tile.");
    }
}

fn position_and_size(ui: &mut Ui, number: usize, shape: &mut TileShape) {
    let limit = f64::from(MAX_TILE_SIDE);
    let mut position = shape.position;
    let mut size = shape.size;
    widgets::point(ui, &format!("Shape {number}"), [&mut position.x, &mut position.y], -limit..=limit, 0.2);
    ui.label("size");
    widgets::point(
        ui,
        &format!("Size of shape {number}"),
        [&mut size.width, &mut size.height],
        0.0..=limit,
        0.2,
    );
    if position != shape.position || size != shape.size {
        *shape = shape.stretched(position, size);
    }
}
