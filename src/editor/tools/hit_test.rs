//! Finding the entities under the pointer.

use super::pointer::Pointer;
use crate::editor::model::Context;
use crate::grid::{Lattice, Outline, Pixel, PixelBox, PixelPoint, Point, Shape};
use crate::project::{Entity, Layer, Level, Pose};

/// A path counts as this many cells in area, so it is hit before a large trigger and after a one-cell entity.
const PATH_AREA: f64 = 1.5;
/// Unless the grid is orthogonal, an entity's box can show this many cells from those that it is stored on.
const UPRIGHT_REACH: i32 = 32;
/// A pixel with at least this alpha hides what is under it.
const OPAQUE: f64 = 200.0;

/// The entity layers that are shown and not locked, bottom to top.
pub fn editable<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Layer> + use<'a> {
    let level = cx.level();
    let layers = &cx.workspace.layers;
    level
        .layers
        .iter()
        .filter(|layer| layer.holds_entities() && !level.is_locked(layer) && layers.shows(level, layer))
}

/// The entities of a layer that may touch these pixels.
pub fn entities_near<'a>(
    level: &Level,
    layer: &'a Layer,
    pixels: PixelBox,
) -> impl Iterator<Item = &'a Entity> + use<'a> {
    let projection = level.projection_of(layer);
    let ends = [pixels.min, pixels.max].map(|corner| projection.to_cells(corner));
    let cells = match level.lattice {
        Lattice::Orthogonal => Outline::through(&ends, &Shape::Box).cells(),
        _ => projection.cells_under(pixels.round_out().cast()).grown(UPRIGHT_REACH),
    };
    layer.entities().within(cells)
}

/// All the entities under the pointer, topmost first.
pub fn entities_at<'a>(cx: &Context<'a>, pointer: Pointer) -> Vec<(&'a Layer, &'a Entity)> {
    let level = cx.level();
    let slack = pointer.slack_in_cells(level);
    let mut hits = Vec::new();
    for layer in editable(cx) {
        let pixel = pointer.pixel_on(level, Some(layer));
        let near = PixelBox::new(pixel, pixel).inflate(pointer.slack, pointer.slack);
        let mut entities: Vec<_> = entities_near(level, layer, near).collect();
        entities.retain(|entity| is_hit(cx.pose(layer.id, entity), pixel, slack));
        cx.project().sort_for_drawing(layer, level.projection_of(layer), &mut entities);
        hits.extend(entities.into_iter().map(|entity| (layer, entity)));
    }
    hits.reverse();
    hits
}

/// The smallest entity that can be seen under the pointer, so that a trigger does not hide what is in it. Of equals,
/// the topmost wins.
pub fn entity_at<'a>(cx: &Context<'a>, pointer: Pointer) -> Option<(&'a Layer, &'a Entity)> {
    let mut smallest: Option<(&Layer, &Entity)> = None;
    let mut is_covered = false;
    for (layer, entity) in entities_at(cx, pointer) {
        let pose = cx.pose(layer.id, entity);
        // Shapes are drawn over all sprites.
        let can_be_seen = !is_covered || pose.sprite.is_none() || !entity.visible;
        if can_be_seen && smallest.is_none_or(|(_, other)| area_of(entity) < area_of(other)) {
            smallest = Some((layer, entity));
        }
        let alpha = alpha_at(pose, pose.to_cells(pointer.pixel_on(cx.level(), Some(layer))), cx).unwrap_or(0);
        is_covered |= f64::from(alpha) * entity.opacity * cx.level().style_of(layer).opacity >= OPAQUE;
    }
    smallest
}

fn is_hit(pose: Pose, pixel: PixelPoint, slack: f64) -> bool {
    let entity = pose.entity;
    let is_easy_to_hit = entity.shape == Shape::Box && entity.size.width.min(entity.size.height) > slack;
    entity.outline().touches(pose.stored(pose.to_cells(pixel)), if is_easy_to_hit { 0.0 } else { slack })
}

/// The alpha of the pixel of an entity's sprite that shows at a point.
fn alpha_at(pose: Pose, point: Point, cx: &Context) -> Option<u8> {
    let entity = pose.entity;
    let tile = pose.sprite.filter(|_| entity.visible && !entity.size.is_empty())?;
    let (sheet, source) = cx.art.sheets.locate(tile)?;
    let size = tile.flips.turn_pixel_size(source.size());
    let share = (pose.stored(point) - entity.position).component_div(entity.size.to_vector());
    let shown =
        Pixel::new((share.x * f64::from(size.width)) as i32, (share.y * f64::from(size.height)) as i32);
    let pixel = source.min + tile.flips.source_pixel(shown, size).to_vector();
    if !source.contains(pixel) {
        return None;
    }
    Some(sheet.image.get_pixel_checked(pixel.x as u32, pixel.y as u32)?.0[3])
}

fn area_of(entity: &Entity) -> f64 {
    if matches!(entity.shape, Shape::Path(_)) { PATH_AREA } else { entity.size.area() }
}
