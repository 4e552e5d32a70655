//! What shows of entities only in the editor: shapes, text, handles, references and the points in fields.

use eframe::egui::{self, Pos2, Stroke, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::input::SLACK;
use super::{shapes, text};
use crate::editor::model::{Context, Spot, Target, Tool, kind_colour};
use crate::editor::render::CellLens;
use crate::editor::tools::{self, Grip};
use crate::editor::ui::theme;
use crate::field::{Field, FieldType, Fields};
use crate::formats::tiled::{TextObject, object_name};
use crate::grid::{Extent, Outline, Point, Shape, Vector};
use crate::project::{Entity, Layer, Pose};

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
    for (index, (layer, entity)) in cx.workspace.selection.entities().iter().take(MAX_DRAWN).enumerate() {
        let cells = canvas.cells_of(level.layer(*layer));
        let pose = cx.pose(*layer, entity);
        let lens = cells.for_pose(pose);
        shapes::edge(canvas.ui, lens, &shown_edge(pose), theme::ACCENT);
        if cx.workspace.brush.tool == Tool::Objects && index < tools::MAX_WITH_HANDLES {
            paint_handles(canvas.ui, lens, pose, index == 0);
        }
        paint_points(canvas.ui, cells, &entity.fields, Some(lens.point(pose.shown(entity.centre()))));
    }
    paint_points(canvas.ui, canvas.cells(), &level.fields, None);
}

/// An entity with no sprite is drawn as its text, or as its shape with its name or that of its kind.
fn paint_spriteless(canvas: &Canvas, layer: &Layer) {
    let &Canvas { ui, project, .. } = canvas;
    let lens = canvas.cells_of(Some(layer));
    if lens.cell_points() < SMALLEST_CELL_FOR_SHAPES {
        return;
    }
    let has_no_sprite =
        |entity: &&Entity| project.kind(entity.kind).and_then(|kind| kind.sprite_of(entity)).is_none();
    for entity in layer.entities().within(lens.visible()).filter(has_no_sprite).take(MAX_DRAWN) {
        let pose = project.pose(entity, lens.projection);
        let lens = lens.for_pose(pose);
        if let Some(words) = TextObject::of(entity).filter(|text| entity.visible && !text.words.is_empty()) {
            text::paint(ui, lens, entity, &words, entity.opacity * canvas.level.style_of(layer).opacity);
            continue;
        }
        let edge = shown_edge(pose);
        let kind = project.kind_name(entity.kind);
        let colour = kind_colour(kind);
        if matches!(entity.shape, Shape::Box | Shape::Ellipse) {
            // The edge ends where it starts, and a polygon must not repeat a point.
            let points = edge.iter().skip(1).map(|&point| lens.point(point)).collect();
            ui.painter().add(egui::Shape::convex_polygon(points, colour.gamma_multiply(0.18), Stroke::NONE));
        }
        shapes::edge(ui, lens, &edge, colour);
        if lens.cell_points() >= SMALLEST_CELL_FOR_NAMES {
            let name = Some(object_name(entity)).filter(|name| !name.is_empty()).unwrap_or(kind);
            let corner = if entity.shape == Shape::Ellipse { entity.position } else { edge[0] };
            shapes::tag(ui, lens.point(corner) - vec2(0.0, 3.0), name, colour);
        }
    }
}

/// A point is a small ring.
fn shown_edge(pose: Pose) -> Vec<Point> {
    if pose.entity.size != Extent::zero() {
        return pose.edge();
    }
    let position = pose.entity.position - Vector::splat(POINT_RING / 2.0);
    Outline { position, size: Extent::splat(POINT_RING), shape: Shape::Ellipse }.edge()
}

fn paint_handles(ui: &Ui, lens: CellLens, pose: Pose, has_knob: bool) {
    let painter = ui.painter();
    let rim = Stroke::new(1.0, theme::WELL);
    for handle in tools::handles(pose, (SLACK / lens.lens.zoom).into(), has_knob) {
        let at = lens.point(handle.at);
        match handle.grip {
            Grip::Edge(_) => {
                painter.rect(
                    egui::Rect::from_center_size(at, HANDLE_SIZE),
                    1,
                    theme::TEXT,
                    rim,
                    StrokeKind::Outside,
                );
            }
            Grip::Vertex(_) => _ = painter.circle(at, 4.5, theme::TEXT, rim),
            Grip::Midpoint(_) => _ = painter.circle(at, 3.0, theme::WELL, (1.5, theme::ACCENT)),
            Grip::Knob => {
                painter.circle(at, 7.0, theme::ACCENT, rim);
                shapes::badge_icon(ui, at, Icon::RotateCw, 10.0);
            }
        }
    }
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
