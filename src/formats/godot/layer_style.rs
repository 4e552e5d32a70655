//! How a layer's node is drawn: its colour, its place, its blend mode and the order of its tiles.

use super::syntax::{Section, channel, constructor, vector2};
use super::tile_box::TileBox;
use crate::formats::shared::{Named, Report};
use crate::grid::{PixelRect, PixelVector};
use crate::project::{BlendMode, Level, Style};
use crate::scene::{Content, Plane};
use crate::tileset::Sheets;

const ADDITIVE_ID: &str = "additive";

/// `shift` is added to the style's offset.
pub fn set_style(layer: &mut Section, style: Style, shift: PixelVector) {
    if !style.visible {
        layer.set("visible", false);
    }
    if style.tint != Style::PLAIN.tint || style.tinted_opacity() != 1.0 {
        let [red, green, blue] = style.tint.map(channel);
        layer.set("modulate", constructor("Color", [red, green, blue, style.tinted_opacity()]));
    }
    let position = style.offset.to_f64() + shift;
    if position != PixelVector::zero() {
        layer.set("position", vector2(position));
    }
}

/// Godot draws a layer in blocks, each column by column, unless it sorts by y. That shows only where tiles overlap.
pub fn set_draw_order(
    layer: &mut Section,
    plane: &Plane,
    level: &Level,
    sheets: &Sheets,
    report: &mut Report,
) {
    if !level.lattice.is_orthogonal() && matches!(plane.content, Content::Tiles { .. }) {
        layer.set("y_sort_enabled", true);
        return;
    }
    if !may_overlap(plane, level, sheets) {
        return;
    }
    layer.set("y_sort_enabled", true);
    if level.render_order.goes_left() {
        layer.set("x_draw_order_reversed", true);
    }
    if level.render_order.goes_up() {
        report.note(format!(
            "tiles of layer \"{}\" overlap those above them, since Godot cannot draw rows from the bottom up",
            plane.name
        ));
    }
}

/// Whether a plane's tiles together reach over more than one cell would.
fn may_overlap(plane: &Plane, level: &Level, sheets: &Sheets) -> bool {
    let Content::Tiles { palette, .. } = &plane.content else { return false };
    let mut reached = PixelRect::zero();
    for &tile in palette.iter().flatten() {
        if let Some(sheet) = sheets.sheet_of(tile) {
            reached = reached.union(&TileBox::of(sheet, level.cell_size).area(tile.flips));
        }
    }
    reached.size().greater_than(level.cell_size).any()
}

/// Whether a plane's colours are added to those under it. Any other blend mode needs a shader, and is left out.
pub fn is_additive(plane: &Plane, report: &mut Report) -> bool {
    let blend = if plane.layer.is_group() { BlendMode::Normal } else { plane.own_style.blend };
    if !matches!(blend, BlendMode::Normal | BlendMode::Add) {
        let mode = blend.name();
        report.note(format!(
            "layer \"{}\" is drawn without its blend mode {mode}, which needs a shader",
            plane.name
        ));
    }
    blend == BlendMode::Add
}

pub fn additive_material() -> Section {
    let mut material =
        Section::new(format_args!("sub_resource type=\"CanvasItemMaterial\" id=\"{ADDITIVE_ID}\""));
    // 1 is the mode that adds.
    material.set("blend_mode", 1);
    material
}

pub fn set_additive(node: &mut Section) {
    node.set("material", format_args!("SubResource(\"{ADDITIVE_ID}\")"));
}
