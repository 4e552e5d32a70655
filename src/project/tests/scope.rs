//! Tests of adding rules to one level, or to all.

use std::sync::Arc;

use super::reopened;
use crate::grid::{Cell, Lattice, PixelSize};
use crate::id::{RuleId, TilesetId};
use crate::project::{Edit, Project, Scope, TiledLevel};
use crate::rules::{LayerSpec, Look, Output, Role, Rule, RuleList, RuleSet, Source};
use crate::scene::{Flat, compose};
use crate::testing::{EXAMPLE, TestProject, classic};
use crate::tileset::{Sheets, Tile};

fn two_levels() -> TestProject {
    let mut open = classic(EXAMPLE);
    open.step(&Edit::AddLevel(Box::new(open.project().copy_of_level(open.level()))));
    open
}

/// Rules that put one tile on all ground, on the layers `floor` and `moss`. The slot's name and the tileset's id
/// are ones that the project has too, and the tiles have another size.
fn clashing_look(project: &Project) -> Look {
    let skull = project.rules.slot_tile("skull").unwrap();
    let cell_size = PixelSize::splat(8);
    let mut tileset = project.tileset(skull.tileset).unwrap().clone();
    tileset.fit_builtin_art(cell_size);
    let mut rules = RuleSet::default();
    let slot = rules.slots.declare("skull", Some(Tile::new(tileset.id, Cell::new(1, 1))));
    let layers = ["floor", "moss"];
    let rule = Rule {
        mask: Rule::CENTRE_BIT,
        matches: Rule::CENTRE_BIT,
        outputs: layers.iter().map(|layer| Output::new(layer, Cell::ZERO, slot)).collect(),
        ..Rule::new(RuleId(1), "everywhere")
    };
    rules.lists.push(RuleList { rules: vec![Arc::new(rule)], ..RuleList::new("floor", Source::main()) });
    let layers = layers.iter().map(|&name| LayerSpec::new(name, Role::Replace)).collect();
    Look {
        description: String::new(),
        lattice: Lattice::Orthogonal,
        cell_size,
        tilesets: vec![tileset],
        layers,
        rules,
    }
}

fn with_added_rules(open: &TestProject, scope: Scope) -> Project {
    let look = Arc::new(clashing_look(open.project()));
    open.project().edited(&Edit::AddRules { look, level: open.level().id, scope }).unwrap()
}

fn picture(project: &Project, level: usize) -> image::RgbaImage {
    let sheets = Sheets::load(&project.tilesets);
    compose(&Flat::of(&TiledLevel::new(project.clone(), level).unwrap(), &sheets), &sheets).unwrap()
}

/// The different tiles that a level's floor has.
fn floor_tiles(project: &Project, level: usize) -> Vec<(TilesetId, Cell)> {
    let example = TiledLevel::new(project.clone(), level).unwrap().finished_example();
    let (_, floor) = example.layers.iter().find(|(spec, _)| spec.name == "floor").unwrap();
    let mut tiles: Vec<_> = floor.filled().filter_map(|(_, paint)| paint.tile()).collect();
    tiles.sort();
    tiles.dedup();
    tiles.into_iter().map(|tile| (tile.tileset, tile.at())).collect()
}

#[test]
fn rules_for_this_level_take_over_its_layers_and_leave_the_other_level_as_it_was() {
    let open = two_levels();
    let project = with_added_rules(&open, Scope::ThisLevel);
    assert!(reopened(&project) == project);

    let [(tileset, at)] = floor_tiles(&project, 0)[..] else { panic!("the old rules still write the floor") };
    assert_eq!(at, Cell::new(1, 1));
    assert_eq!(project.tileset(tileset).unwrap().layout().unwrap().tile_size, PixelSize::splat(8));
    assert!(project.levels[0].layer_named("moss").is_some());

    assert!(project.levels[1] == open.project().levels[1]);
    assert!(picture(&project, 1) == picture(open.project(), 1));
    let other = TiledLevel::new(project, 1).unwrap();
    assert!(!other.tiler().rules().written_layers().contains("moss"));
}

#[test]
fn rules_for_all_levels_take_over_the_layers_of_each() {
    let project = with_added_rules(&two_levels(), Scope::AllLevels);
    for level in 0..2 {
        assert!(matches!(floor_tiles(&project, level)[..], [(_, at)] if at == Cell::new(1, 1)));
        assert!(project.levels[level].layer_named("moss").is_some());
    }
}
