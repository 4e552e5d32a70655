//! Warren generates a dungeon, tiles it by rules, plays it and exports it. With `default-features = false`
//! the library needs no window and no system package, so a game can make its levels at run time.
//!
//! ```
//! use warren::{Preset, Rules};
//!
//! let map = Preset::load("rooms")?.with("rooms", 12)?.generate(7)?.tile(&Rules::load("classic")?)?;
//! let start = map.entities().into_iter().find(|entity| entity.kind == "start").unwrap();
//! let floor = map.tile("floor", start.x, start.y).unwrap();
//! assert!(floor.name.unwrap().starts_with("floor"));
//! # Ok::<(), warren::Error>(())
//! ```
//!
//! A game can also ship on its level files, on the web too:
//!
//! | To | See |
//! |---|---|
//! | Load from memory or an archive | [`Files`], [`Map::open_in`] |
//! | Draw | [`Map::images`], [`Map::all_layers`], [`Map::sprites`], [`Map::animated`] |
//! | Collide | [`Map::collision`], [`Map::shapes_of`] |
//! | Spawn | [`Map::objects`], [`Map::kinds`], [`Map::levels`] |
//! | Dig and build | [`Map::tiles`], [`Map::change_terrain`] |

#![cfg_attr(
    not(feature = "editor"),
    allow(dead_code, unused_imports, reason = "only the editor uses some of the core")
)]

mod assets;
#[cfg(not(target_family = "wasm"))]
mod audio;
#[cfg(not(target_family = "wasm"))]
mod automap;
mod checks;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod diff;
mod dungeon;
#[cfg(feature = "editor")]
mod editor;
mod error;
mod facade;
mod field;
mod foreign;
mod formats;
mod generate;
#[cfg(not(target_family = "wasm"))]
mod git;
mod grid;
mod hash;
mod id;
mod interrupt;
mod language;
mod motion;
mod names;
mod paint;
mod play;
mod project;
mod proof;
mod read;
mod rules;
mod scene;
#[cfg(not(target_family = "wasm"))]
mod script;
#[cfg(test)]
mod testing;
mod tileset;

#[cfg(not(target_family = "wasm"))]
pub use cli::main;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub use editor::windowless_editor;
pub use error::Error;
pub use facade::{
    Blend, Changes, Collision, DrawOrder, Entity, Fields, Files, Frame, Grid, Image, Kind, Layer, LayerKind,
    Layout, Level, Map, Object, Picture, PlacedTile, Preset, Rect, Rules, Shape, Sprite, Stagger, Surface,
    Terrain, Tile, TileChange, TileId, TileInfo, Tileset, Value,
};

/// Reads a run and plays its first second, for the fuzzer alone.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn replay(path: &std::path::Path) -> Result<(), Error> {
    let replay = play::Replay::new(formats::native::read_run(path)?.into())?;
    let mut game = replay.start()?;
    let mut driver = play::Driver::Replay(Box::new(replay));
    for _ in 0..play::TICKS_PER_SECOND {
        driver.tick(&mut game, play::Keys::default())?;
    }
    Ok(())
}

/// For the fuzz target: goes over an Aseprite file's chunks, without the library that then decodes it.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn scan_aseprite(bytes: &[u8]) -> Result<(), Error> {
    tileset::scan_aseprite(bytes).map(drop)
}

/// Merges a changed file with the other side's, for the fuzz target.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn merge([base, ours, theirs]: [&std::path::Path; 3]) -> Result<(), Error> {
    let files = formats::merge::Sides { base, ours, theirs }.try_map(formats::SourceFile::read)?;
    formats::merge_files(base, files.as_ref(), &formats::merge::Choices::new()).map(drop)
}

/// Makes some edits to each layer of another editor's file and saves it in place, for the fuzz target.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn edit_and_save(path: &std::path::Path) -> Result<(), Error> {
    use project::LevelEdit;
    let opened = formats::open_with_report(path, None)?;
    let level = &opened.project.levels[0];
    let cells = vec![grid::Cell::ZERO, grid::Cell::new(1, 1)];
    let mut edits =
        vec![LevelEdit::RemoveEntities(level.entities().take(1).map(|entity| entity.id).collect())];
    for terrain in &level.terrains {
        edits.push(LevelEdit::PaintTerrain { layer: terrain.name.clone(), cells: cells.clone(), terrain: 0 });
    }
    for layer in &level.layers {
        let painted = layer.tiles().and_then(|tiles| tiles.strata.painted().filled().last());
        if let Some((_, paint)) = painted {
            edits.push(LevelEdit::PaintTiles { layer: layer.id, cells: cells.clone(), paint });
        }
    }
    let mut project = opened.project.clone();
    for edit in edits {
        project = project.edited(&edit.in_level(level.id)).unwrap_or(project);
    }
    opened.save(&project).map(drop)
}

/// Runs a rules file or a rule map on a map, for the fuzz target.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn automap(map: &std::path::Path, rules: &std::path::Path) -> Result<(), Error> {
    let tiled = project::TiledLevel::new(formats::open(map, None)?, 0)?;
    automap::automap(&tiled, None, &mut automap::Rules::read(rules)?, &automap::Extent::Whole, 1).map(drop)
}
