//! What shows of entities only in the editor: shapes, handles, references and the points in fields.

use eframe::egui::{self, Pos2, Stroke, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::shapes;
use crate::editor::model::{Context, Spot, Target, Tool, kind_colour};
use crate::editor::render::CellLens;
use crate::editor::tools;
use crate::editor::ui::theme;
use crate::field::{Field, FieldType, Fields};
use crate::grid::{Extent, Outline, Shape, Vector, rotated};
use crate::project::{Entity, Layer};

/// With cells narrower than this many points, shapes are left out.
const SMALLEST_CELL_FOR_SHAPES: f32 = 2.5;
const SMALLEST_CELL_FOR_NAMES: f32 = 10.0;
/// The most shapes on a layer that are drawn, and the most selected entities and references.
const MAX_DRAWN: usize = 4096;
/// The width in cells of the ring that stands for an entity with no size.
const POINT_RING: f64 = 0.3;
const HANDLE_SIZE: Vec2 = Vec2::splat(6.0);

pub fn paint(canvas: &Canvas, cx: &Context) {
    let level = canvas.level;
    for layer in &level.layers {
        if layer.holds_entities() && cx.shows(level, layer) {
            paint_spriteless(canvas, layer);
        }
    }
    paint_references(canvas, cx);
    for (layer, entity) in cx.workspace.selection.entities().iter().take(MAX_DRAWN) {
        paint_selected(canvas.ui, canvas.cells_of(level.layer(*layer)), entity, cx.workspace.brush.tool);
    }
    paint_points(canvas.ui, canvas.cells(), &level.fields, None);
}

/// An entity with no sprite is drawn as its shape, with the name of its kind.
fn paint_spriteless(canvas: &Canvas, layer: &Layer) {
    let &Canvas { ui, project, .. } = canvas;
    let lens = canvas.cells_of(Some(layer));
    if lens.cell_points() < SMALLEST_CELL_FOR_SHAPES {
        return;
    }
    let has_no_sprite =
        |entity: &&Entity| project.kind(entity.kind).and_then(|kind| kind.sprite_of(entity)).is_none();
    for entity in layer.entities().within(lens.visible()).filter(has_no_sprite).take(MAX_DRAWN) {
        let outline = shown_outline(entity);
        let name = project.kind_name(entity.kind);
        let colour = kind_colour(name);
        if matches!(outline.shape, Shape::Box | Shape::Ellipse) {
            // The edge ends where it starts, and a polygon must not repeat a point.
            let points = outline.edge().into_iter().skip(1).map(|point| lens.point(point)).collect();
            ui.painter().add(egui::Shape::convex_polygon(points, colour.gamma_multiply(0.18), Stroke::NONE));
        }
        shapes::outline(ui, lens, &outline, colour);
        if lens.cell_points() >= SMALLEST_CELL_FOR_NAMES {
            shapes::tag(ui, lens.point(outline.control_points()[0]) - vec2(0.0, 3.0), name, colour);
        }
    }
}

/// The entity's outline as it is rotated. A point is a small ring.
fn shown_outline(entity: &Entity) -> Outline {
    if entity.size == Extent::zero() {
        let position = entity.position - Vector::splat(POINT_RING / 2.0);
        return Outline { position, size: Extent::splat(POINT_RING), shape: Shape::Ellipse };
    }
    if entity.rotation == 0.0 {
        return entity.outline();
    }
    let rotate = |point| entity.position + rotated(point - entity.position, entity.rotation);
    let edge: Vec<_> = entity.outline().edge().into_iter().map(rotate).collect();
    Outline::through(&edge, &Shape::Path(Vec::new()))
}

fn paint_selected(ui: &Ui, lens: CellLens, entity: &Entity, tool: Tool) {
    let outline = entity.outline();
    shapes::outline(ui, lens, &outline, theme::ACCENT);
    if tool == Tool::Objects {
        for handle in tools::handles(&outline) {
            let square = egui::Rect::from_center_size(lens.point(handle), HANDLE_SIZE);
            ui.painter().rect(square, 1, theme::TEXT, (1.0, theme::WELL), StrokeKind::Outside);
        }
    }
    paint_points(ui, lens, &entity.fields, Some(lens.point(entity.centre())));
}

fn paint_references(canvas: &Canvas, cx: &Context) {
    let on_screen = |spot: &Spot| canvas.cells_of(canvas.level.layer(spot.layer)).point(spot.centre);
    for (from, target) in cx.workspace.selection.arrows().iter().take(MAX_DRAWN) {
        match target {
            Target::Here(to) => shapes::arrow(canvas.ui, on_screen(from), on_screen(to), theme::INFO),
            Target::Elsewhere(reference) => {
                let name =
                    canvas.project.level(reference.level).map_or("a level that is gone", |level| &level.name);
                let text = format!("{} {name}", Icon::ArrowRight.unicode());
                shapes::tag(canvas.ui, on_screen(from) + vec2(8.0, -8.0), &text, theme::INFO);
            }
        }
    }
}

/// Draws the points of each field, joined by arrows that start from `origin`.
fn paint_points(ui: &Ui, lens: CellLens, fields: &Fields, origin: Option<Pos2>) {
    for field in fields.values().filter(|field| field.item_type() == FieldType::Point) {
        let mut previous = origin;
        for item in field.items() {
            let Field::Point(corner) = item else { continue };
            let centre = lens.point(*corner + Vector::splat(0.5));
            if let Some(previous) = previous {
                shapes::arrow(ui, previous, centre, theme::GOOD);
            }
            ui.painter().circle(centre, 4.0, theme::GOOD, (1.5, theme::WELL));
            previous = Some(centre);
        }
    }
}
