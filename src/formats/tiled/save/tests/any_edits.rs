//! What holds after any edits at all: they read back, nothing else has changed, and Tiled agrees with the result.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;
use strum::VariantArray;
use tempfile::TempDir;

use super::game::{Game, copy_of, files_in, fixtures};
use super::random_edits::{Kind, RandomEdits};
use super::stored_parts::Comparison;
use super::summary;
use crate::formats::shared::has_extension;
use crate::formats::tiled::schema::was_infinite;
use crate::hash;
use crate::project::{LevelEdit, TiledLevel};
use crate::scene::{Flat, compose};
use crate::tileset::{ImageSource, Sheet, Sheets, Tileset};

const SAVES: usize = 3;
const EDITS_BETWEEN_SAVES: usize = 8;

/// Tiled filters and rounds what these give in its own way, so they are left out where pictures are compared.
const BLURRING_KINDS: [Kind; 3] = [Kind::StyleLayer, Kind::SetCellSize, Kind::ChangeTileset];

/// The maps in a folder, by their paths within it.
fn maps_in(folder: &Path) -> Vec<PathBuf> {
    let is_map = |path: &PathBuf| {
        let has_map_extension = ["tmx", "tmj", "json"].iter().any(|extension| has_extension(path, extension));
        has_map_extension && {
            let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).replace(' ', "");
            let head = text.split("<tileset").next().unwrap_or_default();
            (head.contains("<map") && head.contains("orientation="))
                || (text.contains("\"orientation\":") && text.contains("\"layers\""))
        }
    };
    files_in(folder)
        .into_iter()
        .filter(is_map)
        .map(|path| path.strip_prefix(folder).unwrap().into())
        .collect()
}

/// Calls `check` with each map in a copy of a folder, and returns the results.
pub fn for_each_map<T: Send>(folder: &Path, check: impl Fn(&Arc<TempDir>, &Path) -> T + Sync) -> Vec<T> {
    let maps = maps_in(folder);
    assert!(!maps.is_empty(), "{} has no maps", folder.display());
    maps.par_iter().map_init(|| copy_of(folder), |copy, map| check(copy, map)).collect()
}

pub fn seed_for(map: &Path, run: u64) -> u64 {
    let first_run = std::env::var("WARREN_EDITS_SEED").map_or(0, |seed| seed.parse().unwrap());
    hash::combine(hash::text(&map.to_string_lossy().replace('\\', "/")), first_run + run)
}

/// Returns the kinds of the edits that were made.
fn assert_edits_read_back(folder: &Arc<TempDir>, map: &Path, run: u64) -> Vec<Kind> {
    let mut game = Game::open(folder, map).unwrap();
    let name = map.file_name().unwrap().to_str().unwrap();
    let first_text = game.text(name);
    let mut edits = RandomEdits::new(seed_for(map, run));
    let mut made = Vec::new();
    for _ in 0..SAVES {
        for _ in 0..EDITS_BETWEEN_SAVES {
            made.extend(edits.edit(&mut game.project, Kind::VARIANTS, folder.path()));
        }
        game.save();
        let place = format!("{} in run {run}, after {made:?}", map.display());
        assert_reads_back(&game, &place);
        let baseline = &game.source.baseline;
        let comparison = Comparison {
            texts: [&first_text, &game.text(name)],
            levels: [&baseline.levels[0], game.level()],
            has_other_tilesets: !game.project.tilesets.starts_with(&baseline.tilesets)
                || !game.warnings.is_empty()
                || has_grown_sheet(&game),
        };
        comparison.assert_nothing_else_changed(&place);
    }
    game.project = game.source.baseline.clone();
    game.save();
    game.assert_first_texts();
    game.restore_files();
    made
}

/// Whether a sheet has more tiles than its map knew of. Painting with one of those renumbers the map.
fn has_grown_sheet(game: &Game) -> bool {
    let ids = &game.source.maps[&game.level().id].ids;
    let sheets = Sheets::load(&game.source.baseline.tilesets);
    let last_tile = |sheet: &Sheet| sheet.size_in_tiles().rect().cells().last().map(|at| sheet.tile_at(at));
    sheets
        .iter()
        .filter(|sheet| sheet.tileset.is_paintable())
        .filter_map(last_tile)
        .any(|tile| ids.gid(tile).is_none())
}

fn assert_reads_back(game: &Game, place: &str) {
    let again = game.reopened();
    let levels = [game, &again].map(|game| summary::of_level(&game.project, game.level()));
    summary::assert_alike(place, &levels[0], &levels[1]);
    // A placeholder has the size of the cells.
    let is_described = |tileset: &&Tileset| {
        tileset.is_paintable()
            && tileset.sources().iter().all(|source| matches!(source, ImageSource::File(_)))
    };
    for read in again.project.tilesets.iter().filter(is_described) {
        let namesakes = game
            .project
            .tilesets
            .iter()
            .filter(|tileset| tileset.is_paintable() && tileset.name == read.name);
        let edited: Vec<_> = namesakes.map(summary::of_tileset).collect();
        let read = summary::of_tileset(read);
        summary::assert_alike(
            place,
            edited.iter().find(|&edited| *edited == read).unwrap_or(&edited[0]),
            &read,
        );
    }
}

#[test]
fn random_edits_to_the_fixtures_read_back_and_change_nothing_else() {
    let made = for_each_map(&fixtures(), |folder, map| {
        (0..4).flat_map(|run| assert_edits_read_back(folder, map, run)).collect::<Vec<_>>()
    });
    assert!(made.len() >= 20);
    let missing: Vec<_> =
        Kind::VARIANTS.iter().filter(|kind| !made.iter().any(|kinds| kinds.contains(kind))).collect();
    assert!(missing.is_empty(), "no edit of {missing:?} was made");
}

pub fn corpus() -> PathBuf {
    Path::new(&std::env::var_os("WARREN_CORPUS").expect("WARREN_CORPUS names the corpus folder"))
        .join("tiled")
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn random_edits_to_the_corpus_read_back_and_change_nothing_else() {
    let made = for_each_map(&corpus(), |folder, map| assert_edits_read_back(folder, map, 0));
    assert!(made.iter().all(|kinds| !kinds.is_empty()));
}

/// Runs one of Tiled's programs, which lies beside the rasterizer that `WARREN_TMXRASTERIZER` names.
fn run_tiled(program: &str, arguments: &[&Path]) {
    let rasterizer = std::env::var_os("WARREN_TMXRASTERIZER").map(PathBuf::from);
    let program = rasterizer.map_or(program.into(), |rasterizer| rasterizer.with_file_name(program));
    let output = Command::new(program).args(arguments).env("QT_QPA_PLATFORM", "offscreen").output();
    let output = output.expect("Tiled is needed; scripts/test installs it");
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Hides the objects, which Tiled draws with outlines and filters, saves, and counts the pixels in which Tiled's
/// picture differs from Warren's.
fn count_wrong_pixels(game: &mut Game) -> usize {
    for layer in game.level().layers.clone().iter().filter(|layer| layer.holds_entities()) {
        game.edit_level(LevelEdit::ShowLayer { id: layer.id, visible: false });
    }
    game.save();
    let picture = game.path("tiled's.png");
    run_tiled("tmxrasterizer", &[Path::new("--no-smoothing"), &game.source.path, &picture]);
    let theirs = image::open(picture).unwrap().into_rgba8();
    // Only the chunks that hold tiles are drawn of an infinite map, as they are once it is opened again.
    let project = if was_infinite(game.level()) { game.reopened().project } else { game.project.clone() };
    let sheets = Sheets::load(&project.tilesets);
    let ours = compose(&Flat::of(&TiledLevel::new(project, 0).unwrap(), &sheets), &sheets).unwrap();
    differing_pixels(&theirs, &ours)
}

fn differing_pixels(first: &RgbaImage, second: &RgbaImage) -> usize {
    if first.dimensions() != second.dimensions() {
        // Each has its own size for an infinite map with no tiles.
        return first.pixels().chain(second.pixels()).filter(|pixel| pixel[3] > 0).count();
    }
    let weighted = |pixel: &[u8], channel: usize| {
        u32::from(pixel[channel]) * if channel == 3 { 255 } else { u32::from(pixel[3]) }
    };
    let differs = |first: &[u8], second: &[u8]| {
        first != second
            && (0..4).any(|channel| weighted(first, channel).abs_diff(weighted(second, channel)) > 4 * 255)
    };
    first.chunks(4).zip(second.chunks(4)).filter(|(first, second)| differs(first, second)).count()
}

/// Returns whether the map was compared. It is not if the pictures differ before any edit, as they do for placeholders
/// and for what an old Tiled does not know.
fn assert_tiled_draws_edits(folder: &Arc<TempDir>, map: &Path) -> bool {
    let mut game = Game::open(folder, map).unwrap();
    let mut edits = RandomEdits::new(seed_for(map, 0));
    let kinds: Vec<_> =
        Kind::VARIANTS.iter().copied().filter(|kind| !BLURRING_KINDS.contains(kind)).collect();
    let made: Vec<_> = (0..2 * EDITS_BETWEEN_SAVES)
        .filter_map(|_| edits.edit(&mut game.project, &kinds, folder.path()))
        .collect();
    let wrong_count = count_wrong_pixels(&mut game);
    if wrong_count > 0 {
        game.project = game.source.baseline.clone();
        assert!(
            count_wrong_pixels(&mut game) > 0,
            "{}: {wrong_count} pixels differ after {made:?}",
            map.display()
        );
        eprintln!("{} is not compared", map.display());
    }
    game.restore_files();
    wrong_count == 0
}

fn assert_tiled_draws_edits_to_most(folder: &Path) {
    let outcomes = for_each_map(folder, assert_tiled_draws_edits);
    let compared_count = outcomes.iter().filter(|&&is_compared| is_compared).count();
    assert!(
        compared_count * 2 >= outcomes.len(),
        "only {compared_count} of {} maps were compared",
        outcomes.len()
    );
}

#[test]
fn tiled_draws_the_edited_fixtures_as_warren_does() {
    assert_tiled_draws_edits_to_most(&fixtures());
}

#[test]
#[ignore = "needs WARREN_CORPUS, and Tiled 1.12 as WARREN_TMXRASTERIZER"]
fn tiled_draws_the_edited_corpus_as_warren_does() {
    if std::env::var_os("WARREN_TMXRASTERIZER").is_none() {
        eprintln!("skipped: Tiled 1.8 gives some infinite maps a picture of another size");
        return;
    }
    assert_tiled_draws_edits_to_most(&corpus());
}

/// The lines of a file, and of what Tiled makes of it, without two quirks of Tiled's JSON: it breaks every list where
/// a row of the map would end, and it forgets the id of a tile's layer of shapes.
fn own_and_tileds_lines(game: &Game, file: &str) -> [Vec<String>; 2] {
    let (option, format) = match file.rsplit('.').next().unwrap() {
        "tmx" => ("--export-map", "tmx"),
        "tmj" => ("--export-map", "json"),
        "tsx" => ("--export-tileset", "tsx"),
        _ => ("--export-tileset", "json"),
    };
    let copy = format!("again-{file}");
    run_tiled("tiled", &[Path::new(option), Path::new(format), &game.path(file), &game.path(&copy)]);
    let is_quirk = |line: &str| format == "json" && (line.is_empty() || line == "             \"id\":2,");
    [file, &copy].map(|name| {
        game.text(name).lines().map(str::trim_end).filter(|line| !is_quirk(line)).map(String::from).collect()
    })
}

/// Older versions of Tiled leave out what 1.12 writes, so the test passes over them.
#[test]
fn tiled_saves_an_edited_map_again_with_the_same_lines() {
    if std::env::var_os("WARREN_TMXRASTERIZER").is_none() {
        return;
    }
    // Tiled rounds the numbers that these give further than Warren does.
    let kinds: Vec<_> = Kind::VARIANTS
        .iter()
        .copied()
        .filter(|kind| ![Kind::TurnEntity, Kind::SetCellSize].contains(kind))
        .collect();
    for name in ["village.tmx", "village.tmj", "endless.tmx", "endless.tmj"] {
        for run in 0..4 {
            let mut game = Game::team(name);
            let folder = game.path("");
            let mut edits = RandomEdits::new(seed_for(Path::new(name), run));
            for _ in 0..SAVES * EDITS_BETWEEN_SAVES {
                edits.edit(&mut game.project, &kinds, &folder);
            }
            game.save();
            for file in game.changed_files().into_iter().filter(|&file| file != "torch.tx") {
                let [own, tileds] = own_and_tileds_lines(&game, file);
                let difference = own.iter().zip(&tileds).find(|(own, tileds)| own != tileds);
                assert!(own == tileds, "{file} of {name} in run {run}: {difference:?}");
            }
        }
    }
}
