use eframe::egui::Ui;
use lucide_icons::Icon;

use super::shapes;
use crate::editor::panels::fields;
use crate::editor::state::Ink;
use crate::editor::{Change, View, sheet, widgets};
use crate::project::{Edit, Stamp};
use crate::tileset::{AnimationFrame, Tile, TileInfo};

const USUAL_FRAME: u32 = 150;
/// Of a stamp's tiles; a piece of a map may have millions.
const MOST_TILES: usize = 4096;

pub fn show(ui: &mut Ui, view: &mut View, stamp: &Stamp) {
    let mut tiles: Vec<_> = stamp.all_tiles().take(MOST_TILES).map(Tile::unflipped).collect();
    tiles.sort_by_key(|tile| (tile.tileset, tile.at()));
    tiles.dedup();
    match tiles[..] {
        [] => {}
        [tile] => one(ui, view, tile),
        _ => several(ui, view, &tiles),
    }
}

fn info_of(view: &View, tile: Tile) -> TileInfo {
    view.document.project().tile_info(tile).cloned().unwrap_or_default()
}

fn several(ui: &mut Ui, view: &mut View, tiles: &[Tile]) {
    widgets::section(ui, &format!("{} tiles", tiles.len()), |_| {});
    let mut solid = tiles.iter().all(|&tile| info_of(view, tile).solid);
    if ui.checkbox(&mut solid, "Solid").changed() {
        let edits = tiles
            .iter()
            .map(|&tile| Edit::SetTile(tile, TileInfo { solid, ..info_of(view, tile) }))
            .collect();
        view.edit(Edit::Several(edits));
    }
    if widgets::labelled_button(ui, Icon::Film, "Animate the first with these").clicked() {
        let frames = tiles.iter().filter(|tile| tile.tileset == tiles[0].tileset);
        let animation =
            frames.map(|tile| AnimationFrame { at: tile.at(), milliseconds: USUAL_FRAME }).collect();
        view.edit(Edit::SetTile(tiles[0], TileInfo { animation, ..info_of(view, tiles[0]) }));
        view.state.pick_ink(Ink::Stamp(Stamp::of_paint(tiles[0].into()).into()));
    }
}

fn one(ui: &mut Ui, view: &mut View, tile: Tile) {
    let old = info_of(view, tile);
    let mut info = old.clone();
    ui.push_id(tile, |ui| {
        widgets::row(ui, &format!("Tile {}", tile.at()), "Its name, which exports give as its type", |ui| {
            info.name = widgets::text_field(ui, "Tile name", &old.name, ui.available_width() - 70.0)
                .unwrap_or(old.name.clone());
            ui.checkbox(&mut info.solid, "Solid")
                .on_hover_text("Nothing walks through it, in Play and in checks");
        });
        widgets::folding(ui, &format!("Animation ({})", old.animation.len()), |ui| {
            animation(ui, view, tile, &mut info.animation)
        });
        widgets::folding(ui, &format!("Collision shapes ({})", old.shapes.len()), |ui| {
            shapes::show(ui, view.art, tile, &mut info.shapes)
        });
        if let Some(Err(refusal)) =
            fields::definitions(ui, view, &old.fields).map(|change| change.apply(&mut info.fields))
        {
            info.fields.clone_from(&old.fields);
            view.change(Change::Refuse(refusal));
        }
    });
    if info != old {
        view.edit(Edit::SetTile(tile, info));
    }
}

fn animation(ui: &mut Ui, view: &View, tile: Tile, frames: &mut Vec<AnimationFrame>) {
    let mut number = 0;
    frames.retain_mut(|frame| {
        number += 1;
        let row = |ui: &mut Ui| {
            widgets::swatch(
                ui,
                view.art,
                Some(Tile::new(tile.tileset, frame.at)),
                22.0,
                &format!("Frame {number}"),
                false,
            );
            widgets::number(
                ui,
                &format!("Milliseconds of frame {number}"),
                &mut frame.milliseconds,
                1..=60_000,
            );
            widgets::hint(ui, "ms");
            !widgets::icon_button(ui, Icon::X, &format!("Remove frame {number}")).clicked()
        };
        ui.horizontal(row).inner
    });
    let button = ui.push_id("add", |ui| widgets::labelled_button(ui, Icon::Plus, "Add frames")).inner;
    if let Some(picked) = sheet::picker(&button, view.art, Some(tile.tileset), None) {
        frames.push(AnimationFrame {
            at: picked.at(),
            milliseconds: frames.last().map_or(USUAL_FRAME, |last| last.milliseconds),
        });
    }
}
