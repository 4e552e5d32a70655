//! Drawing collision shapes on a tile.

use eframe::egui::{self, Color32, Pos2, Sense, Ui, Vec2, WidgetInfo};
use lucide_icons::Icon;

use crate::editor::art::{Art, size_to_vec};
use crate::editor::{theme, widgets};
use crate::grid::{Outline, Point, Shape};
use crate::tileset::{MAX_TILE_SIDE, Tile};

const CANVAS: f32 = 128.0;
const MARGIN: f32 = 8.0;

/// The kind of shape to draw, and the points so far.
#[derive(Clone, Default)]
struct Draft {
    shape: Shape,
    points: Vec<Point>,
}

/// `shapes` are in the tile's pixels.
pub fn show(ui: &mut Ui, art: &Art, tile: Tile, shapes: &mut Vec<Outline>) {
    let id = ui.make_persistent_id("draft");
    let mut draft: Draft = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.horizontal_top(|ui| {
        canvas(ui, art, tile, &mut draft, shapes);
        ui.vertical(|ui| {
            let kinds =
                [(Shape::Box, "Box"), (Shape::Ellipse, "Ellipse"), (Shape::Polygon(Vec::new()), "Polygon")];
            for (shape, name) in kinds {
                if ui
                    .selectable_value(&mut draft.shape, shape, name)
                    .accessible_name(format!("{name} shape"))
                    .clicked()
                {
                    draft.points.clear();
                }
            }
            let is_polygon = matches!(draft.shape, Shape::Polygon(_));
            widgets::hint(
                ui,
                if is_polygon { "Click each point, and the first again." } else { "Drag on the tile." },
            );
        });
    });
    ui.data_mut(|data| data.insert_temp(id, draft));
    let (mut number, reach) = (0, f64::from(MAX_TILE_SIDE));
    shapes.retain_mut(|outline| {
        number += 1;
        let row = |ui: &mut Ui| {
            let (mut position, mut size) = (outline.position, outline.size);
            widgets::point(ui, &format!("Shape {number}"), &mut position, -reach..=reach, 0.2);
            ui.label("size");
            widgets::point(ui, &format!("Size of shape {number}"), &mut size, 0.0..=reach, 0.2);
            if (position, size) != (outline.position, outline.size) {
                *outline = outline.stretched(position, size);
            }
            !widgets::icon_button(ui, Icon::X, &format!("Remove shape {number}")).clicked()
        };
        ui.horizontal(row).inner
    });
}

fn canvas(ui: &mut Ui, art: &Art, tile: Tile, draft: &mut Draft, shapes: &mut Vec<Outline>) {
    let Some(size) = art.sheets.locate(tile).map(|(_, pixels)| size_to_vec(pixels.size())) else { return };
    let scale = CANVAS / size.max_elem();
    let response = ui.allocate_response(size * scale + Vec2::splat(2.0 * MARGIN), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Collision shapes"));
    let rect = response.rect.shrink(MARGIN);
    ui.painter().rect_filled(response.rect, 3, theme::WELL);
    art.stretch_tile(ui.painter(), tile, rect, Color32::from_gray(170));
    let pixel = |at: Pos2| <[f32; 2]>::from(((rect.clamp(at) - rect.min) / scale).round()).map(f64::from);
    let pointer = response.interact_pointer_pos().or(response.hover_pos()).map(pixel);
    let is_polygon = matches!(draft.shape, Shape::Polygon(_));
    if let Some(at) = pointer.filter(|_| is_polygon && response.clicked()) {
        if !draft.points.contains(&at) {
            draft.points.push(at);
        } else if draft.points.len() >= 3 {
            shapes.push(Outline::through(&std::mem::take(&mut draft.points), &draft.shape));
        }
    } else if !is_polygon && response.drag_started() {
        draft.points = ui.input(|input| input.pointer.press_origin()).map(pixel).into_iter().collect();
    }
    if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        draft.points.clear();
    }
    let sketch = (!draft.points.is_empty())
        .then(|| Outline::through(&[&draft.points[..], pointer.as_slice()].concat(), &draft.shape));
    if !is_polygon && response.drag_stopped() {
        shapes.extend(sketch.clone().filter(|sketch| sketch.size.iter().all(|&side| side > 0.0)));
        draft.points.clear();
    }
    for (outline, colour) in
        shapes.iter().map(|it| (it, theme::GOOD)).chain(sketch.iter().map(|it| (it, theme::ACCENT)))
    {
        let points: Vec<_> = outline
            .edge()
            .into_iter()
            .map(|at| rect.min + Vec2::from(at.map(|it| it as f32)) * scale)
            .collect();
        ui.painter().extend(
            points.windows(2).map(|side| egui::Shape::line_segment([side[0], side[1]], (2.0, colour))),
        );
    }
}
