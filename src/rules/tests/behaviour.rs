//! What designers rely on, stated as cases.

use std::sync::Arc;

use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::project::{Document, Edit, ROOM};
use crate::rules::*;
use crate::testing::{EXAMPLE, classic, document, look, paint};
use crate::tileset::Paint;

fn filled(side: usize, symbol: &str) -> String {
    (symbol.repeat(side) + "\n").repeat(side)
}

fn rule(name: &str, layer: &str) -> Rule {
    Rule { outputs: vec![Output::new(layer, Cell::ZERO, name)], ..Rule::new(Id::named(name), name) }
}

/// `classic`'s layers with one list of these rules.
fn look_of(rules: Vec<Rule>) -> Look {
    let mut look = look("classic");
    look.rules.lists = vec![RuleList {
        rules: rules.into_iter().map(Arc::new).collect(),
        ..RuleList::new("list", Source::main())
    }];
    look
}

fn change_rules(document: &mut Document, change: impl FnOnce(&mut RuleSet)) {
    let mut rules = RuleSet::clone(&document.project().rules);
    change(&mut rules);
    document.step(&Edit::SetRules(Arc::new(rules)));
}

fn count(document: &Document, name: &str) -> usize {
    document.names().iter().filter(|found| found.2 == name).count()
}

#[test]
fn the_outside_policy_treats_all_four_sides_alike() {
    let turning = |name, mask, matches| Rule {
        mask,
        matches,
        symmetry: Symmetry { rotate: true, ..Symmetry::default() },
        ..rule(name, "floor")
    };
    let mut document = document(
        &filled(4, "."),
        &look_of(vec![turning("corner", 176, 16), turning("edge", 144, 16), turning("inner", 16, 16)]),
    );
    assert_eq!(["corner", "edge", "inner"].map(|name| count(&document, name)), [4, 8, 4]);
    change_rules(&mut document, |rules| rules.lists[0].outside = Outside::Extend);
    assert_eq!(count(&document, "inner"), 16);
}

#[test]
fn painting_order_does_not_matter_and_a_change_stays_within_reach() {
    let shape: Vec<_> = Size::new(90, 12)
        .rect()
        .moved(Cell::new(3, 58))
        .cells()
        .filter(|cell| (cell.x * cell.y) % 7 != 0)
        .collect();
    let mut shuffled = shape.clone();
    shuffled.sort_by_key(|cell| crate::hash::roll(9, cell.x, cell.y));
    let painted = |cells: Vec<Cell>| {
        let mut document = classic(&filled(100, "#"));
        cells.into_iter().for_each(|cell| document.step(&paint([cell], ROOM)));
        document
    };
    let mut document = painted(shape.clone());
    let before = document.names();
    assert_eq!(before, painted(shape.into_iter().rev().collect()).names());
    assert_eq!(before, painted(shuffled).names());

    let changed = Cell::new(64, 64);
    document.step(&paint([changed], 0));
    let far = |names: Vec<(String, Cell, String)>| {
        names.into_iter().filter(|it| (it.1 - changed).reach() > 3).collect::<Vec<_>>()
    };
    assert_ne!(before, document.names());
    assert_eq!(far(before), far(document.names()));
}

#[test]
fn the_cost_of_a_stroke_and_its_undo_follows_the_stroke() {
    let layers = ["cliff", "floor", "shadow", "wall", "fifth"];
    let numbered = |index: usize| Rule {
        tests: vec![Test {
            at: Cell::new(index as i32 % 7 - 3, 2),
            values: vec![Value::Walkable],
            negated: index.is_multiple_of(2),
            source: None,
        }],
        gates: Gates { chance: 0.05, ..Gates::default() },
        ..rule(&format!("rule {index}"), layers[index % 5])
    };
    let mut look = look_of((0..350).map(numbered).collect());
    look.layers.push(LayerSpec::new("fifth", Role::Replace));
    let mut document = document(&filled(256, "."), &look);
    let retiled =
        |document: &Document| document.tiler().retiled().iter().map(|area| area.size().area()).sum::<usize>();
    assert_eq!(retiled(&document), 256 * 256);
    let stroke: Vec<_> = Cell::new(100, 100).line_to(Cell::new(139, 100)).collect();
    let layer = document.level().layer_named("shadow").unwrap().id;
    let tile = document.project().rules.slot_tile("floor").unwrap();
    for (edit, cells) in [
        (paint(stroke.clone(), 0), 46 * 7),
        (Edit::PaintTiles { layer, cells: stroke, paint: tile.into() }, 40),
    ] {
        document.step(&edit);
        assert_eq!(retiled(&document), cells);
        document.undo().unwrap();
        assert_eq!(retiled(&document), cells);
    }
}

#[test]
fn a_stamp_is_clipped_to_the_level() {
    let modulo = Some(Modulo { every: Size::square(7), offset: Cell::ZERO, checker: Checker::None });
    let outputs = Rect::of(Cell::ZERO).grown(1).cells().map(|at| Output::new("floor", at, "floor")).collect();
    let stamp = Rule {
        mask: 16,
        matches: 16,
        gates: Gates { modulo, ..Gates::default() },
        outputs,
        ..rule("stamp", "floor")
    };
    let document = document(&format!(".#######\n{}#######.", "########\n".repeat(6)), &look_of(vec![stamp]));
    let cells: Vec<[i32; 2]> = document.names().into_iter().map(|found| found.1.into()).collect();
    assert_eq!(cells, [[0, 0], [1, 0], [0, 1], [1, 1], [6, 6], [7, 6], [6, 7], [7, 7]]);
}

#[test]
fn reserving_stamps_are_whole_and_keep_later_rules_off() {
    let outputs =
        Size::square(2).rect().cells().map(|at| Output::new("wall", at, &format!("part {at}"))).collect();
    let inside = Test { at: Cell::new(1, 1), values: vec![Value::Any], negated: false, source: None };
    let stamp = Rule { tests: vec![inside], outputs, reserve: true, ..rule("stamp", "wall") };
    let document = document(&filled(70, "."), &look_of(vec![stamp, rule("filler", "floor")]));
    let stamps = count(&document, "part (0, 0)");
    assert!(stamps > 300, "{stamps}");
    assert_eq!(["part (1, 0)", "part (0, 1)", "part (1, 1)"].map(|part| count(&document, part)), [stamps; 3]);
    assert_eq!(count(&document, "filler"), 70 * 70 - 4 * stamps);
}

#[test]
fn variants_and_chance_follow_their_weights() {
    let mut weighted = Rule { gates: Gates { chance: 0.5, ..Gates::default() }, ..rule("common", "floor") };
    weighted.outputs[0].variants =
        [("common", 3), ("rare", 1)].map(|(slot, weight)| Variant { slot: Some(slot.into()), weight }).into();
    let document = document(&filled(200, "."), &look_of(vec![weighted]));
    assert!(count(&document, "common").abs_diff(15_000) < 300);
    assert!(count(&document, "rare").abs_diff(5_000) < 200);
}

#[test]
fn editing_or_moving_a_rule_leaves_other_variants_in_place() {
    let mut document = classic(EXAMPLE);
    let variants = |document: &Document| {
        document.names().into_iter().filter(|found| found.2.contains("_v")).collect::<Vec<_>>()
    };
    let before = variants(&document);
    assert!(before.len() > 10);
    change_rules(&mut document, |rules| {
        rules.lists.swap(0, 1);
        rules.lists[0].rules.swap(5, 6);
        Arc::make_mut(&mut rules.lists[0].rules[4]).name = "renamed".into();
        Arc::make_mut(&mut rules.lists[0].rules[7]).enabled = false;
    });
    assert_eq!(before, variants(&document));
}

#[test]
fn shadows_read_painted_and_erased_walls() {
    let mut document = classic(&filled(9, "."));
    let layer = document.level().layer_named("wall").unwrap().id;
    let tile = document.project().rules.slot_tile("wall_left").unwrap();
    let cells = vec![Cell::new(4, 4)];
    document.step(&Edit::PaintTiles { layer, cells: cells.clone(), paint: tile.into() });
    assert_eq!(document.name_at("shadow", 3, 4), "shadow_right");
    document.step(&Edit::PaintTiles { layer, cells, paint: Paint::ERASED });
    assert_eq!(document.name_at("shadow", 3, 4), "");
    assert!(!document.level().layer(layer).unwrap().has_content(), "nothing needed holding back");
}

#[test]
fn a_layer_of_hundreds_of_different_tiles_is_still_read_rightly() {
    let mut document = classic(&filled(40, "."));
    let layer = document.level().layer_named("wall").unwrap().id;
    let wall = document.project().rules.slot_tile("wall_left").unwrap();
    let strangers =
        Size::square(20).rect().cells().map(|cell| (cell, crate::tileset::Tile::new(Id(7), cell)));
    for (cell, tile) in strangers.chain([(Cell::new(30, 30), wall)]) {
        document.step(&Edit::PaintTiles { layer, cells: vec![cell], paint: tile.into() });
    }
    assert_eq!((count(&document, "shadow_right"), document.name_at("shadow", 29, 30)), (1, "shadow_right"));
}

#[test]
fn a_group_is_switched_by_the_level_and_by_biomes() {
    let mut look = look_of(vec![Rule { group: Some("moss".into()), ..rule("moss", "floor") }]);
    let swamp = Terrain {
        id: 3,
        name: "swamp".into(),
        color: [0; 3],
        walkable: false,
        groups: Vec::new(),
        layer: BIOME_TERRAIN.into(),
    };
    look.rules.terrains.push(swamp);
    look.rules.groups.push(Group {
        name: "moss".into(),
        on: false,
        on_in: vec!["swamp".into()],
        off_in: Vec::new(),
    });
    let mut document = document(&filled(8, "."), &look);
    assert_eq!(count(&document, "moss"), 0);
    document.step(&Edit::PaintTerrain {
        layer: BIOME_TERRAIN.into(),
        cells: Size::square(3).rect().cells().collect(),
        terrain: 3,
    });
    assert_eq!(count(&document, "moss"), 9);
    document.step(&Edit::SwitchGroup { group: "moss".into(), on: true });
    assert_eq!(count(&document, "moss"), 64);
    let other =
        crate::project::Level { id: crate::id::Id(7), name: "other".into(), ..document.level().clone() };
    document.step(&Edit::AddLevel(Box::new(other)));
    document.step(&Edit::RenameGroup("moss".into(), Some("damp".into())));
    document.show_level(crate::id::Id(7)).unwrap();
    assert_eq!(count(&document, "moss"), 64, "another level's switch follows the new name");
}

#[test]
fn layers_that_read_each_other_are_refused_by_name() {
    let mut document = classic(EXAMPLE);
    let mut rules = RuleSet::clone(&document.project().rules);
    rules.lists.push(RuleList {
        rules: vec![Arc::new(rule("loop", "wall"))],
        ..RuleList::new("loop", Source::Layer("shadow".into()))
    });
    let refusal = document.apply(&Edit::SetRules(Arc::new(rules))).unwrap_err();
    assert_eq!(refusal.to_string(), "layers \"shadow\" and \"wall\" read each other in a cycle");
    assert!(!document.is_modified());
}
