//! Any two sets of edits merge into a project whose derived members are what LDtk would work out.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::Value;

use super::any_edits::{assert_passes_the_schema, sample};
use super::derived::faults;
use super::random_definitions::OF_DEFINITIONS;
use super::random_edits::OF_LEVELS;
use super::workspace::{Workspace, game};
use crate::testing::merged_both_ways;

const EDITS_OF_A_SIDE: usize = 3;

/// Leaves the last merge in the workspace's file.
fn assert_merges(name: &str, workspace: &mut Workspace, seed: u64) {
    let mut dice = Pcg32::seed_from_u64(seed);
    let mut recipes = Vec::new();
    let mut text_after = |edit_count| {
        workspace.put_back();
        recipes.push(Vec::new());
        for _ in 0..edit_count {
            let recipe = dice.random_range(0..OF_LEVELS.len() + OF_DEFINITIONS.len());
            if let Some(sample) = sample(workspace, recipe, &mut dice) {
                workspace.edit(sample.edit);
                recipes.last_mut().unwrap().push(recipe);
            }
        }
        workspace.text()
    };
    let texts = [0, EDITS_OF_A_SIDE, EDITS_OF_A_SIDE].map(&mut text_after);
    let faults_of = |text: &str| faults(&serde_json::from_str::<Value>(text).unwrap());
    let known = &faults_of(&texts[1]) | &faults_of(&texts[2]);
    println!("{name}, seed {seed}, recipes {recipes:?}");
    for merged in merged_both_ways(&workspace.path, &texts) {
        assert_eq!(faults_of(&merged).difference(&known).next(), None, "{name}, seed {seed}");
        std::fs::write(&workspace.path, merged).unwrap();
        workspace.read_again();
    }
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("PROPTEST_CASES").map_or(count, |cases| cases.parse().unwrap())
}

#[test]
fn random_edits_to_a_game_merge() {
    let mut workspace = Workspace::complete(&game());
    for seed in seeds(60) {
        assert_merges("game", &mut workspace, seed);
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn random_edits_to_samples_merge_and_pass_the_schema() {
    let samples = Path::new(&std::env::var("WARREN_CORPUS").unwrap()).join("ldtk/samples");
    for name in ["Typical_TopDown_example.ldtk", "Test_file_for_API_showing_all_features.ldtk"] {
        let mut workspace = Workspace::copy_of(&samples, Path::new(name));
        for seed in 0..4 {
            assert_merges(name, &mut workspace, seed);
            assert_passes_the_schema(&workspace.path);
        }
    }
}
