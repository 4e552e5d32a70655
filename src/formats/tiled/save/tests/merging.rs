//! Any two sets of edits to a map merge into one that opens.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use strum::VariantArray;
use tempfile::TempDir;

use super::any_edits::{corpus, for_each_map, seed_for};
use super::game::{Game, fixtures};
use super::random_edits::{Kind, RandomEdits};
use crate::formats::read_text;
use crate::testing::merged_both_ways;

const EDITS_OF_A_SIDE: usize = 4;

fn assert_merges(folder: &Arc<TempDir>, map: &Path, run: u64) {
    let path = folder.path().join(map);
    let original = fs::read(&path).unwrap();
    let mut game = Game::open(folder, map).unwrap();
    let mut edits = RandomEdits::new(seed_for(map, run));
    let mut made = Vec::new();
    let mut text_after = |edit_count| {
        game.project = game.source.baseline.clone();
        for _ in 0..edit_count {
            made.push(edits.edit(&mut game.project, Kind::VARIANTS, folder.path()));
        }
        game.save();
        let text = read_text(&path).unwrap();
        game.restore_files();
        text
    };
    let texts = [0, EDITS_OF_A_SIDE, EDITS_OF_A_SIDE].map(&mut text_after);
    println!("{} in run {run}, after {made:?}", map.display());
    for merged in merged_both_ways(&path, &texts) {
        fs::write(&path, merged).unwrap();
        Game::open(folder, map).unwrap();
    }
    fs::write(&path, original).unwrap();
}

#[test]
fn random_edits_to_the_fixtures_merge() {
    for_each_map(&fixtures(), |folder, map| (0..4).for_each(|run| assert_merges(folder, map, run)));
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn random_edits_to_the_corpus_merge() {
    for_each_map(&corpus(), |folder, map| assert_merges(folder, map, 0));
}
