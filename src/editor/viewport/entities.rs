//! What shows of entities only in the editor: shapes, handles, references and points.

use eframe::egui::emath::Rot2;
use eframe::egui::{self, Align2, Color32, FontId, Pos2, Stroke, StrokeKind, Ui, vec2};
use lucide_icons::Icon;

use super::Lens;
use super::camera::CellLens;
use crate::editor::roster::{Spot, Target};
use crate::editor::state::State;
use crate::editor::theme;
use crate::editor::tools::{self, Tool};
use crate::field::{self, Field, Fields};
use crate::grid::{Outline, Shape, plus};
use crate::project::Document;

/// With fewer points a cell than these, shapes are left out, and their names.
const SHAPES_FROM: f32 = 2.5;
const NAMES_FROM: f32 = 10.0;
const MOST_OUTLINED: usize = 4096;

pub fn paint(ui: &Ui, lens: Lens, document: &Document, state: &State) {
    let (project, level) = (document.project(), document.level());
    for layer in level.layers.iter().filter(|layer| layer.holds_entities() && state.shows(level, layer)) {
        let lens = lens.onto(level, Some(layer));
        let in_view = layer.entities.within(lens.visible()).take_while(|_| lens.cell_points() >= SHAPES_FROM);
        let bare = in_view.filter(|it| project.kind(&it.kind).and_then(|kind| kind.sprite_of(it)).is_none());
        for entity in bare.take(MOST_OUTLINED) {
            let (shape, colour) = (shown_outline(entity), theme::kind_colour(&entity.kind));
            if matches!(shape.shape, Shape::Box | Shape::Ellipse) {
                let points = shape.edge().into_iter().skip(1).map(|point| lens.point(point)).collect();
                ui.painter().add(egui::Shape::convex_polygon(
                    points,
                    colour.gamma_multiply(0.18),
                    Stroke::NONE,
                ));
            }
            outline(ui, lens, &shape, (1.5, colour));
            if lens.cell_points() >= NAMES_FROM {
                tag(ui, lens.point(shape.anchors()[0]) - vec2(0.0, 3.0), &entity.kind, colour);
            }
        }
    }
    references(ui, lens, document, state);
    for (layer, entity) in state.roster.chosen().iter().take(MOST_OUTLINED) {
        let (lens, shape) = (lens.onto(level, level.layer(*layer)), entity.outline());
        outline(ui, lens, &shape, (1.5, theme::ACCENT));
        for handle in tools::handles(&shape).into_iter().filter(|_| state.tool == Tool::Objects) {
            let square = egui::Rect::from_center_size(lens.point(handle), vec2(6.0, 6.0));
            ui.painter().rect(square, 1, theme::TEXT, (1.0, theme::WELL), StrokeKind::Outside);
        }
        points(ui, lens, &entity.fields, Some(lens.point(entity.centre())));
    }
    points(ui, lens.onto(level, None), &level.fields, None);
}

/// As it is turned; a point is a small ring.
fn shown_outline(entity: &crate::project::Entity) -> Outline {
    let turned = |point| {
        plus(
            entity.position,
            crate::grid::rotated(crate::grid::minus(point, entity.position), entity.rotation),
        )
    };
    match entity.outline() {
        outline if outline.size == [0.0; 2] => {
            Outline { position: plus(outline.position, [-0.15; 2]), size: [0.3; 2], shape: Shape::Ellipse }
        }
        outline if entity.rotation == 0.0 => outline,
        outline => Outline::through(
            &outline.edge().into_iter().map(turned).collect::<Vec<_>>(),
            &Shape::Path(Vec::new()),
        ),
    }
}

fn references(ui: &Ui, lens: Lens, document: &Document, state: &State) {
    let level = document.level();
    let place = |(layer, centre): Spot| lens.onto(level, level.layer(layer)).point(centre);
    for (from, target) in state.roster.arrows().iter().take(MOST_OUTLINED) {
        match target {
            Target::Here(to) => arrow(ui, place(*from), place(*to), theme::INFO),
            Target::Elsewhere(to) => {
                let name =
                    document.project().level(to.level).map_or("a level that is gone", |level| &level.name);
                tag(
                    ui,
                    place(*from) + vec2(8.0, -8.0),
                    &format!("{} {name}", Icon::ArrowRight.unicode()),
                    theme::INFO,
                );
            }
        }
    }
}

/// The points of each field, joined up from `origin`.
fn points(ui: &Ui, lens: CellLens, fields: &Fields, origin: Option<Pos2>) {
    for field in fields.values().filter(|field| field.item_type() == field::FieldType::Point) {
        let mut last = origin;
        for item in field.items() {
            let Field::Point(cell) = item else { continue };
            let at = lens.point(plus(*cell, [0.5; 2]));
            last.replace(at).into_iter().for_each(|from| arrow(ui, from, at, theme::GOOD));
            ui.painter().circle(at, 4.0, theme::GOOD, (1.5, theme::WELL));
        }
    }
}

pub fn outline(ui: &Ui, lens: CellLens, outline: &Outline, stroke: (f32, Color32)) {
    let points: Vec<_> = outline.edge().into_iter().map(|point| lens.point(point)).collect();
    // Side by side, since a sharp joint of one line would be drawn as a spike.
    for stroke in [(stroke.0 + 2.0, theme::WELL.gamma_multiply(0.6)), stroke] {
        ui.painter()
            .extend(points.windows(2).map(|side| egui::Shape::line_segment([side[0], side[1]], stroke)));
    }
}

pub fn arrow(ui: &Ui, from: Pos2, to: Pos2, colour: Color32) {
    if from.distance(to) > 8.0 && ui.clip_rect().intersects(egui::Rect::from_two_pos(from, to).expand(8.0)) {
        let back = (from - to).normalized();
        let tip = to + back * 5.0;
        let [left, right] = [0.4, -0.4].map(|angle| tip + Rot2::from_angle(angle) * back * 11.0);
        for stroke in [(4.0, theme::WELL.gamma_multiply(0.7)), (2.0, colour)] {
            ui.painter()
                .extend([from, left, right].map(|start| egui::Shape::line_segment([start, tip], stroke)));
        }
    }
}

/// A label with its bottom-left corner at `corner`.
pub fn tag(ui: &Ui, corner: Pos2, text: &str, colour: Color32) {
    let text = ui.painter().layout_no_wrap(text.into(), FontId::proportional(12.0), colour);
    let rect = Align2::LEFT_BOTTOM.anchor_size(corner, text.size() + vec2(8.0, 3.0));
    ui.painter().rect_filled(rect, 3, theme::WELL.gamma_multiply(0.85));
    ui.painter().galley(rect.min + vec2(4.0, 1.5), text, colour);
}
