//! The properties of the tiles on the brush: name, solidity, animation, collision shapes and fields.

use std::sync::Arc;

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::shapes;
use crate::editor::controls::{fields, ground_choice, sheet, swatch};
use crate::editor::model::{Art, BrushAction, Context, Ink};
use crate::editor::ui::widgets;
use crate::formats::Ground;
use crate::id::TilesetId;
use crate::project::{Edit, Stamp};
use crate::tileset::{AnimationFrame, Tile, TileInfo};

const USUAL_FRAME_MILLISECONDS: u32 = 150;
const LONGEST_FRAME_MILLISECONDS: u32 = 60_000;
/// How many of a stamp's tiles are looked at. A stamp that was cut from a map may have millions.
const MAX_TILES: usize = 4096;

pub fn show(ui: &mut Ui, cx: &Context, stamp: &Stamp) {
    let mut tiles: Vec<_> = stamp.all_tiles().take(MAX_TILES).map(Tile::unflipped).collect();
    tiles.sort_by_key(|tile| (tile.tileset, tile.at()));
    tiles.dedup();
    match tiles[..] {
        [] => {}
        [tile] => one_tile(ui, cx, tile),
        _ => several_tiles(ui, cx, &tiles),
    }
}

fn info_of(cx: &Context, tile: Tile) -> TileInfo {
    cx.project().tile_info(tile).cloned().unwrap_or_default()
}

fn several_tiles(ui: &mut Ui, cx: &Context, tiles: &[Tile]) {
    widgets::section(ui, &format!("{} tiles", tiles.len()), |_| {});
    let mut solid = tiles.iter().all(|&tile| cx.project().tile_info(tile).is_some_and(|info| info.solid));
    if ui.checkbox(&mut solid, "Solid").changed() {
        let mut edits = Vec::new();
        for &tile in tiles {
            edits.push(Edit::SetTile(tile, Box::new(TileInfo { solid, ..info_of(cx, tile) })));
        }
        cx.emit(Edit::Several(edits));
    }
    if let Some(ground) = ground_row(ui, &info_of(cx, tiles[0])) {
        let edits =
            tiles.iter().map(|&tile| Edit::SetTile(tile, Box::new(with_ground(info_of(cx, tile), ground))));
        cx.emit(Edit::Several(edits.collect()));
    }
    if widgets::labelled_button(ui, Icon::Film, "Animate the first with these").clicked() {
        animate_first(cx, tiles);
    }
}

/// Returns what the designer has chosen, if anything.
fn ground_row(ui: &mut Ui, info: &TileInfo) -> Option<Ground> {
    let mut ground = if info.solid { Ground::Solid } else { Ground::Open(info.surface()) };
    let help = "What it is to the player. Its collision shapes are solid, one-way or deadly accordingly";
    widgets::row(ui, "In Play", help, |ui| ground_choice(ui, "What the tile is", &mut ground))
        .then_some(ground)
}

fn with_ground(mut info: TileInfo, ground: Ground) -> TileInfo {
    info.solid = ground == Ground::Solid;
    info.set_surface(ground.surface());
    info
}

fn animate_first(cx: &Context, tiles: &[Tile]) {
    let first = tiles[0];
    let animation = tiles
        .iter()
        .filter(|tile| tile.tileset == first.tileset)
        .map(|tile| AnimationFrame { at: tile.at(), milliseconds: USUAL_FRAME_MILLISECONDS })
        .collect();
    cx.emit(Edit::SetTile(first, Box::new(TileInfo { animation, ..info_of(cx, first) })));
    cx.emit(BrushAction::PickInk(Ink::Stamp(Arc::new(Stamp::of_paint(first.into())))));
}

fn one_tile(ui: &mut Ui, cx: &Context, tile: Tile) {
    let old = info_of(cx, tile);
    let mut info = old.clone();
    ui.push_id(tile, |ui| {
        name_row(ui, tile, &mut info);
        if let Some(ground) = ground_row(ui, &info) {
            info = with_ground(info.clone(), ground);
        }
        let title = format!("Animation ({})", old.animation.len());
        widgets::folding(ui, &title, |ui| animation(ui, cx.art, tile.tileset, &mut info.animation));
        let title = format!("Collision shapes ({})", old.shapes.len());
        widgets::folding(ui, &title, |ui| shapes::show(ui, cx.art, tile, &mut info.shapes));
        fields::own_fields(ui, cx, &mut info.fields, &cx.project().inherited_by_tile(tile));
    });
    if info != old {
        cx.emit(Edit::SetTile(tile, Box::new(info)));
    }
}

fn name_row(ui: &mut Ui, tile: Tile, info: &mut TileInfo) {
    widgets::row(ui, &format!("Tile {}", tile.at()), "Its name, which exports give as its type", |ui| {
        if let Some(name) = widgets::text_field(ui, "Tile name", &info.name, ui.available_width() - 70.0) {
            info.name = name;
        }
        ui.checkbox(&mut info.solid, "Solid")
            .on_hover_text("Nothing walks through it, in Play and in checks");
    });
}

fn animation(ui: &mut Ui, art: &Art, tileset: TilesetId, frames: &mut Vec<AnimationFrame>) {
    let mut removed = None;
    for (index, frame) in frames.iter_mut().enumerate() {
        let number = index + 1;
        ui.horizontal(|ui| {
            swatch(ui, art, Some(Tile::new(tileset, frame.at)), 22.0, &format!("Frame {number}"), false);
            let name = format!("Milliseconds of frame {number}");
            widgets::number(ui, &name, &mut frame.milliseconds, 1..=LONGEST_FRAME_MILLISECONDS);
            widgets::hint(ui, "ms");
            if widgets::icon_button(ui, Icon::X, &format!("Remove frame {number}")).clicked() {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        frames.remove(index);
    }
    // With an id of its own, the button keeps its popup open while rows are added above it.
    let button = ui.push_id("add", |ui| widgets::labelled_button(ui, Icon::Plus, "Add frames")).inner;
    if let Some(picked) = sheet::picker(&button, art, Some(tileset), None) {
        let milliseconds = frames.last().map_or(USUAL_FRAME_MILLISECONDS, |last| last.milliseconds);
        frames.push(AnimationFrame { at: picked.at(), milliseconds });
    }
}
