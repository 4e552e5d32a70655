//! Where a tile's corners and edges are on the screen, to aim at and to draw.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::editor::ui::theme;
use crate::tileset::{WANG_SIDES, WangId, WangKind, WangSet};

const MARK_OPACITY: f32 = 0.55;
/// The part of a tile's width, round its middle, that is no edge's. A drag across the tile then marks only two.
const DEAD_MIDDLE: f32 = 1.0 / 3.0;

fn direction_of(side: usize) -> Vec2 {
    let [x, y] = WANG_SIDES[side % 8];
    vec2(x as f32, y as f32)
}

/// The side of the tile in `rect` that is nearest to the pointer, of those that the kind has.
pub fn side_under(kind: WangKind, rect: Rect, pointer: Pos2) -> Option<usize> {
    let from_middle = (pointer - rect.center()) / (rect.size() / 2.0);
    if kind != WangKind::Corner && from_middle.abs().max_elem() < DEAD_MIDDLE {
        return None;
    }
    // At two thirds of the way out, the sides of a mixed set share the tile as a 3×3 grid does.
    let distance = |side: usize| (direction_of(side) * 2.0 / 3.0 - from_middle).length();
    let sides = (0..8).filter(|&side| kind.has_side(side));
    sides.min_by(|&first, &second| distance(first).total_cmp(&distance(second)))
}

pub fn outline_of(kind: WangKind, rect: Rect, side: usize) -> Vec<Pos2> {
    let towards = |side: usize, share: f32| rect.center() + direction_of(side) * rect.size() * share;
    let square = |middle: Pos2, share: f32| {
        let square = Rect::from_center_size(middle, rect.size() * share);
        vec![square.left_top(), square.right_top(), square.right_bottom(), square.left_bottom()]
    };
    match kind {
        WangKind::Corner => square(towards(side, 0.3), 0.4),
        WangKind::Edge => vec![rect.center(), towards(side + 7, 0.5), towards(side + 1, 0.5)],
        WangKind::Mixed => square(towards(side, 1.0 / 3.0), 1.0 / 3.0),
    }
}

pub fn paint_marks(painter: &Painter, set: &WangSet, rect: Rect, id: WangId) {
    let kind = set.kind();
    for (side, number) in id.into_iter().enumerate() {
        let Some(colour) = set.colour(number).filter(|_| kind.has_side(side)) else { continue };
        let fill = theme::rgb(colour.colour).gamma_multiply(MARK_OPACITY);
        let edge = Stroke::new(1.0, Color32::from_black_alpha(110));
        painter.add(Shape::convex_polygon(outline_of(kind, rect, side), fill, edge));
    }
}
