//! What designers rely on, stated as cases.

use std::sync::Arc;

use crate::grid::{Cell, Rect, Size};
use crate::hash;
use crate::id::{LevelId, RuleId, SlotId, TerrainId, TilesetId};
use crate::project::{Edit, Level, LevelEdit, ROOM, TiledLevel};
use crate::rules::*;
use crate::testing::{EXAMPLE, TestProject, classic, look, paint, project};
use crate::tileset::{Paint, Surface, Tile};

/// Square text terrain of one symbol.
fn filled(side: usize, symbol: &str) -> String {
    (symbol.repeat(side) + "\n").repeat(side)
}

/// Builds a look with `classic`'s layers and one list.
struct LookBuilder(Look);

impl LookBuilder {
    fn new() -> Self {
        Self(look("classic"))
    }

    fn slot(&mut self, name: &str) -> SlotId {
        self.0.rules.slots.mention(name)
    }

    /// A rule that fires everywhere, and places the slot of its own name.
    fn rule(&mut self, name: &str, layer: &str) -> Rule {
        let outputs = vec![Output::new(layer, Cell::ZERO, self.slot(name))];
        Rule { outputs, ..Rule::new(RuleId::named(name), name) }
    }

    fn with_rules(mut self, rules: Vec<Rule>) -> Look {
        let rules = rules.into_iter().map(Arc::new).collect();
        self.0.rules.lists = vec![RuleList { rules, ..RuleList::new("list", Source::main()) }];
        self.0
    }
}

fn count(tiled: &TiledLevel, wanted: &str) -> usize {
    tiled.names().iter().filter(|(_, _, name)| name == wanted).count()
}

fn paint_tiles(tiled: &TiledLevel, layer: &str, cells: Vec<Cell>, paint: Paint) -> LevelEdit {
    LevelEdit::PaintTiles { layer: tiled.level().layer_named(layer).unwrap().id, cells, paint }
}

fn slot_paint(tiled: &TiledLevel, slot: &str) -> Paint {
    tiled.project().rules.slot_tile(slot).unwrap().into()
}

#[test]
fn the_outside_policy_treats_all_four_sides_alike() {
    let mut builder = LookBuilder::new();
    let symmetry = Symmetry { rotate: true, ..Symmetry::default() };
    let mut rules = Vec::new();
    for (name, mask) in [("corner", 176), ("edge", 144), ("inner", 16)] {
        rules.push(Rule { mask, matches: Rule::CENTRE_BIT, symmetry, ..builder.rule(name, "floor") });
    }
    let mut tiled = project(&filled(4, "."), &builder.with_rules(rules));
    assert_eq!(["corner", "edge", "inner"].map(|name| count(&tiled, name)), [4, 8, 4]);
    tiled.change_rules(|rules| rules.lists[0].outside = Outside::Extend);
    assert_eq!(count(&tiled, "inner"), 16);
}

fn painted_one_by_one(cells: impl IntoIterator<Item = Cell>) -> TestProject {
    let mut tiled = classic(&filled(100, "#"));
    for cell in cells {
        tiled.step_level(paint([cell], ROOM));
    }
    tiled
}

#[test]
fn painting_order_does_not_matter_and_a_change_stays_within_reach() {
    let area = Rect::at(Cell::new(3, 58), Size::new(90, 12));
    let shape: Vec<_> = area.cells().filter(|cell| (cell.x * cell.y) % 7 != 0).collect();
    let mut shuffled = shape.clone();
    shuffled.sort_by_key(|cell| hash::roll(9, cell.x, cell.y));
    let mut tiled = painted_one_by_one(shape.clone());
    let mut before = tiled.names();
    assert_eq!(before, painted_one_by_one(shape.into_iter().rev()).names());
    assert_eq!(before, painted_one_by_one(shuffled).names());

    let changed = Cell::new(64, 64);
    tiled.step_level(paint([changed], 0));
    let mut after = tiled.names();
    assert_ne!(before, after);
    for names in [&mut before, &mut after] {
        names.retain(|&(_, cell, _)| (cell - changed).reach() > 3);
    }
    assert_eq!(before, after);
}

/// 350 rules on five layers, which look up to three cells away.
fn look_of_many_rules() -> Look {
    let layers = ["cliff", "floor", "shadow", "wall", "fifth"];
    let mut builder = LookBuilder::new();
    let mut rules = Vec::new();
    for index in 0..350_usize {
        let at = Cell::new(index as i32 % 7 - 3, 2);
        rules.push(Rule {
            tests: vec![Test {
                at,
                values: vec![Value::Walkable],
                negated: index.is_multiple_of(2),
                source: None,
            }],
            gates: Gates { chance: 0.05, ..Gates::default() },
            ..builder.rule(&format!("rule {index}"), layers[index % 5])
        });
    }
    let mut look = builder.with_rules(rules);
    look.layers.push(LayerSpec::new("fifth", Role::Replace));
    look
}

fn cells_retiled(tiled: &TiledLevel) -> usize {
    tiled.tiler().retiled().iter().map(|piece| piece.size().area()).sum()
}

#[test]
fn the_cost_of_a_stroke_and_its_undo_follows_the_stroke() {
    let mut tiled = project(&filled(256, "."), &look_of_many_rules());
    assert_eq!(cells_retiled(&tiled), 256 * 256);
    let stroke: Vec<_> = Cell::new(100, 100).line_to(Cell::new(139, 100)).collect();
    let terrain_stroke = paint(stroke.clone(), 0);
    let tile_stroke = paint_tiles(&tiled, "shadow", stroke, slot_paint(&tiled, "floor"));
    for (edit, cells) in [(terrain_stroke, 46 * 7), (tile_stroke, 40)] {
        tiled.step_level(edit);
        assert_eq!(cells_retiled(&tiled), cells);
        tiled.undo();
        assert_eq!(cells_retiled(&tiled), cells);
    }
}

#[test]
fn a_stamp_is_clipped_to_the_level() {
    let mut builder = LookBuilder::new();
    let floor = builder.slot("floor");
    let modulo = Some(Modulo { every: Size::square(7), offset: Cell::ZERO, checker: Checker::None });
    let stamp = Rule {
        mask: Rule::CENTRE_BIT,
        matches: Rule::CENTRE_BIT,
        gates: Gates { modulo, ..Gates::default() },
        outputs: Rect::of(Cell::ZERO).grown(1).cells().map(|at| Output::new("floor", at, floor)).collect(),
        ..Rule::new(RuleId::named("stamp"), "stamp")
    };
    let two_corners = format!(".#######\n{}#######.", "########\n".repeat(6));
    let tiled = project(&two_corners, &builder.with_rules(vec![stamp]));
    let cells: Vec<[i32; 2]> = tiled.names().into_iter().map(|(_, cell, _)| cell.into()).collect();
    assert_eq!(cells, [[0, 0], [1, 0], [0, 1], [1, 1], [6, 6], [7, 6], [6, 7], [7, 7]]);
}

#[test]
fn reserving_stamps_are_whole_and_keep_later_rules_off() {
    let mut builder = LookBuilder::new();
    let inside = Test { at: Cell::new(1, 1), values: vec![Value::Any], negated: false, source: None };
    let mut stamp = Rule { tests: vec![inside], reserve: true, ..Rule::new(RuleId::named("stamp"), "stamp") };
    for at in Size::square(2).rect().cells() {
        stamp.outputs.push(Output::new("wall", at, builder.slot(&format!("part {at}"))));
    }
    let filler = builder.rule("filler", "floor");
    let tiled = project(&filled(70, "."), &builder.with_rules(vec![stamp, filler]));
    let stamps = count(&tiled, "part (0, 0)");
    assert!(stamps > 300, "{stamps}");
    assert_eq!(["part (1, 0)", "part (0, 1)", "part (1, 1)"].map(|part| count(&tiled, part)), [stamps; 3]);
    assert_eq!(count(&tiled, "filler"), 70 * 70 - 4 * stamps);
}

#[test]
fn variants_and_chance_follow_their_weights() {
    let mut builder = LookBuilder::new();
    let mut weighted =
        Rule { gates: Gates { chance: 0.5, ..Gates::default() }, ..builder.rule("common", "floor") };
    weighted.outputs[0].variants = vec![
        Variant { slot: Some(builder.slot("common")), weight: 3 },
        Variant { slot: Some(builder.slot("rare")), weight: 1 },
    ];
    let tiled = project(&filled(200, "."), &builder.with_rules(vec![weighted]));
    assert!(count(&tiled, "common").abs_diff(15_000) < 300);
    assert!(count(&tiled, "rare").abs_diff(5_000) < 200);
}

fn variant_tiles(tiled: &TiledLevel) -> Vec<(String, Cell, String)> {
    tiled.names().into_iter().filter(|(_, _, name)| name.contains("_v")).collect()
}

#[test]
fn editing_or_moving_a_rule_leaves_other_variants_in_place() {
    let mut tiled = classic(EXAMPLE);
    let before = variant_tiles(&tiled);
    assert!(before.len() > 10);
    tiled.change_rules(|rules| {
        rules.lists.swap(0, 1);
        rules.lists[0].rules.swap(5, 6);
        Arc::make_mut(&mut rules.lists[0].rules[4]).name = "renamed".into();
        Arc::make_mut(&mut rules.lists[0].rules[7]).enabled = false;
    });
    assert_eq!(before, variant_tiles(&tiled));
}

#[test]
fn shadows_read_painted_and_erased_walls() {
    let mut tiled = classic(&filled(9, "."));
    let cells = vec![Cell::new(4, 4)];
    tiled.step_level(paint_tiles(&tiled, "wall", cells.clone(), slot_paint(&tiled, "wall_left")));
    assert_eq!(tiled.name_at("shadow", 3, 4), "shadow_right");
    tiled.step_level(paint_tiles(&tiled, "wall", cells, Paint::ERASED));
    assert_eq!(tiled.name_at("shadow", 3, 4), "");
    assert!(!tiled.level().layer_named("wall").unwrap().has_content(), "nothing needed holding back");
}

#[test]
fn a_layer_of_hundreds_of_different_tiles_is_still_read_rightly() {
    let mut tiled = classic(&filled(40, "."));
    for cell in Size::square(20).rect().cells() {
        let unnamed_tile = Tile::new(TilesetId(7), cell);
        tiled.step_level(paint_tiles(&tiled, "wall", vec![cell], unnamed_tile.into()));
    }
    tiled.step_level(paint_tiles(&tiled, "wall", vec![Cell::new(30, 30)], slot_paint(&tiled, "wall_left")));
    assert_eq!(count(&tiled, "shadow_right"), 1);
    assert_eq!(tiled.name_at("shadow", 29, 30), "shadow_right");
}

#[test]
fn a_group_is_switched_by_the_level_and_by_biomes() {
    const SWAMP: TerrainCode = 3;
    let mut builder = LookBuilder::new();
    let moss = Rule { group: Some("moss".into()), ..builder.rule("moss", "floor") };
    let mut look = builder.with_rules(vec![moss]);
    let swamp = TerrainId::from_name("swamp");
    look.rules.terrains.push(Terrain {
        id: swamp,
        code: SWAMP,
        name: "swamp".into(),
        color: [0; 3],
        walkable: false,
        surface: Surface::Plain,
        groups: Vec::new(),
        layer: BIOME_TERRAIN.into(),
    });
    look.rules.groups.push(Group { on: false, on_in: vec![swamp], ..Group::new("moss") });
    let mut tiled = project(&filled(8, "."), &look);
    assert_eq!(count(&tiled, "moss"), 0);

    let cells = Size::square(3).rect().cells().collect();
    tiled.step_level(LevelEdit::PaintTerrain { layer: BIOME_TERRAIN.into(), cells, terrain: SWAMP });
    assert_eq!(count(&tiled, "moss"), 9);
    tiled.step_level(LevelEdit::SwitchGroup { group: "moss".into(), on: true });
    assert_eq!(count(&tiled, "moss"), 64);

    let other = Level { id: LevelId(7), name: "other".into(), ..tiled.level().clone() };
    tiled.step(&Edit::AddLevel(Box::new(other)));
    tiled.step(&RuleEdit::RenameGroup { old: "moss".into(), new: "damp".into() }.into());
    tiled.show_level(LevelId(7));
    assert_eq!(tiled.level().id, LevelId(7));
    assert_eq!(count(&tiled, "moss"), 64, "another level's switch follows the new name");
}

#[test]
fn layers_that_read_each_other_are_refused_by_name() {
    let mut tiled = classic(EXAMPLE);
    let outputs = vec![Output::new("wall", Cell::ZERO, tiled.project().rules.slots.id_for("floor"))];
    let rules = vec![Arc::new(Rule { outputs, ..Rule::new(RuleId::named("loop"), "loop") })];
    let list = RuleList { rules, ..RuleList::new("loop", Source::Layer("shadow".into())) };
    let refusal = tiled.apply(&RuleEdit::AddList(list).into()).unwrap_err();
    assert_eq!(refusal.to_string(), "layers \"shadow\" and \"wall\" read each other in a cycle");
    assert!(!tiled.document.is_modified());
}
