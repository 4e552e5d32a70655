use std::sync::Arc;

use super::{assert_fails, dungeon, outcome_of, printed_by, run_in};
use crate::field::Field;
use crate::grid::{Cell, Point};
use crate::project::{Edit, LevelEdit, TiledLevel};
use crate::tileset::Paint;

#[test]
fn setting_through_any_chain_of_handles_changes_the_project() {
    let text = r#"
        project.levels[0].entities[1].x += 8;
        for entity in level.entities { entity["hp"] = 3; }
        level.entities[0]["hp"] += 1;
        level.entities[0].level.name = "Cellar";
        level.layers[1].visible = false;"#;
    let level = &outcome_of(text).project.levels[0];
    let entities: Vec<_> = level.entities().collect();
    assert_eq!(entities[1].position, Point::new(9.5, 2.0));
    assert_eq!(
        [&entities[0].fields["hp"], &entities[1].fields["hp"]],
        [&Field::Integer(4), &Field::Integer(3)]
    );
    assert_eq!(level.name, "Cellar");
    assert!(!level.layers[0].style.visible);
    assert!(level.fields.is_empty(), "a list of handles was stored as a field");
}

#[test]
fn reading_makes_no_edit() {
    let text = r#"
        project.levels.len(); level.name.len(); level.entities.filter(|entity| entity.kind.contains("s"));
        level.layers[0].kind.len(); level.entities[0]["none"].to_string(); level.entities[0].x.to_string();
        level.layer("floor").tile(2, 2).tileset.name.len(); level.width.to_string(); level.pins.len();"#;
    assert_eq!(outcome_of(text).edits, []);
}

#[test]
fn what_is_read_only_cannot_be_set() {
    assert_fails("level.width += 1", "Level.width cannot be set");
    assert_fails("level.entities = []", "Level.entities cannot be set");
    assert_fails("level.layers[0].kind = \"image\"", "Layer.kind cannot be set");
}

#[test]
fn a_handle_of_what_was_removed_says_so() {
    assert_fails("let entity = level.entities[0]; entity.remove(); entity.x", "that entity has been removed");
    assert_fails(
        "let layer = level.layers[1]; layer.remove(); layer.tile(0, 0)",
        "that layer has been removed",
    );
    assert_fails("project.add_level(\"b\"); level.remove(); level.entities", "that level has been removed");
    assert_eq!(printed_by("level.entities[0].remove(); print(level.entities)"), "[exit at (144, 32)]");
}

#[test]
fn tiles_are_values() {
    let text = r#"
        let tileset = project.tileset("classic");
        let tile = tileset.tile(1, 1);
        print(tile.id == tileset.columns + 1);
        print(tile == project.tile("classic", tile.id));
        print([tile == (), tile != (), tile == tile.flipped_x(), tile == tile.flipped_x().unflipped()]);
        print([tileset.tile(2), tileset.tile(3).turned()]);
        print(`${tileset.tile(0).flipped_y()}`);"#;
    assert_eq!(
        printed_by(text),
        "true|true|[false, true, false, true]|[classic:2, classic:3 xt]|classic:0 y"
    );
    assert_fails("project.tile(\"classic\", 99999)", "has no tile 99999");
    assert_fails("project.tile(\"classic\", -1)", "has no tile -1");
    assert_fails("level.layer(\"floor\").set_tile(0, 0, 5)", "expected a value of type Tile, but got 5");
}

#[test]
fn what_was_painted_is_read_back_at_once_with_what_the_rules_make_of_it() {
    let text = r#"
        let terrain = level.layer("terrain");
        let floor = level.layer("floor");
        print([terrain.kind, terrain.terrain(2, 2), terrain.terrain(5, 2), terrain.terrain(5, 0), floor.tile(-1, 0)]);
        let tile = floor.tile(2, 2);
        floor.set_tile(2, 2, ());
        print(floor.tile(2, 2) == ());
        floor.reset_tile(2, 2);
        print(floor.tile(2, 2) == tile);
        terrain.set_terrain(2, 2, ());
        print(floor.tile(2, 2) == ());"#;
    assert_eq!(printed_by(text), r#"["terrain", "room", "hallway", (), ()]|true|true|true"#);
    assert_fails("level.layer(\"terrain\").set_terrain(0, 0, \"lava\")", "no terrain \"lava\"");
    assert_fails("level.layer(\"terrain\").set_terrain(12, 0, \"room\")", "cell (12, 0) is outside");
}

#[test]
fn erasing_leaves_hand_work_only_where_rules_place_a_tile() {
    let project =
        outcome_of("let floor = level.layer(\"floor\"); floor.set_tile(2, 2, ()); floor.set_tile(5, 0, ());")
            .project;
    let painted = project.levels[0].layer_named("floor").unwrap().tiles().unwrap().strata.painted();
    assert_eq!(painted.filled().collect::<Vec<_>>(), [(Cell::new(2, 2), Paint::ERASED)]);
}

#[test]
fn a_locked_layer_is_changed_and_stays_locked() {
    let text = r#"
        for layer in level.layers { if layer.kind != "terrain" { layer.locked = true; } }
        level.layer("floor").set_tile(0, 0, project.tile("classic", 1));
        level.entities[0].x = 0;"#;
    let tiled = TiledLevel::new(outcome_of(text).project, 0).unwrap();
    assert!(tiled.level().layers.iter().all(|layer| layer.locked));
    assert!(tiled.tiler().layer("floor").unwrap().mark_at(Cell::ZERO).tile(&tiled.project().rules).is_some());
    assert_eq!(tiled.level().entities().next().unwrap().position.x, 0.0);
}

#[test]
fn many_changes_are_few_edits_and_leave_other_levels_shared() {
    let project =
        outcome_of(r#"level.duplicate("other"); level.resize(300, 300); level.add_layer("plain");"#).project;
    let text = r#"
        let plain = level.layer("plain");
        let tiles = [project.tile("classic", 1), project.tile("classic", 2)];
        for y in 0..300 { for x in 0..300 {
            if plain.tile(x, y) == () { plain.set_tile(x, y, tiles[x % 2]); }
        } }
        for index in 0..500 { let prop = level.add_entity("prop", index, 0); prop["number"] = index; }
        for entity in level.entities { entity.y += 1; }"#;
    let (outcome, _) = run_in(&project, text, None);
    let strokes: Vec<_> = outcome.edits.iter().flat_map(Edit::parts).collect();
    assert!(strokes.len() <= 6, "{} edits", strokes.len());
    let painted = strokes.iter().map(|stroke| match stroke {
        Edit::Level(_, LevelEdit::PaintTiles { cells, .. }) => cells.len(),
        _ => 0,
    });
    assert_eq!(painted.sum::<usize>(), 300 * 300);
    assert_eq!(outcome.project.levels[0].entities().count(), 502);
    assert!(Arc::ptr_eq(&outcome.project.levels[1], &project.levels[1]));
}

#[test]
fn a_field_has_the_type_of_its_definition() {
    let definitions = r##"
        project.set_enum("Mood", ["calm", "cross"]);
        let kind = project.kind("start");
        kind.define_field("speed", 1.5);
        kind.define_field("mood", "calm", "Mood");
        kind.define_field("glow", "#ff0000", "colour");
        kind.define_field("goal", (), "reference");
        kind.define_field("path", [], "point");
        let start = level.entities[0];"##;
    let uses = r##"
        print([start["speed"], start["mood"], start["glow"], start["goal"], start["path"], start["none"]]);
        start["speed"] = 2;
        start["mood"] = "cross";
        start["glow"] = "#00ff0080";
        start["goal"] = level.entities[1];
        start["path"].push(#{ x: 1, y: 2.5 });
        start["goal"].x = 0;
        print([start["speed"], start["mood"], start["glow"], start["goal"], start["path"][0].y]);
        start["speed"] = ();
        print(start.speed);"##;
    let expected =
        r##"[1.5, "calm", "#ff0000", (), [], ()]|[2.0, "cross", "#00ff0080", exit at (0, 32), 2.5]|1.5"##;
    assert_eq!(printed_by(&format!("{definitions}{uses}")), expected);
    for (statement, words) in [
        (r#"start["mood"] = "glad""#, "field \"mood\": \"glad\" is not one of Mood: calm, cross"),
        (r#"start["speed"] = "fast""#, "expected a number, but got \"fast\""),
        (r#"start["speed"] = [1]"#, "it is not a list"),
        (r#"start["any"] = level"#, "a value of type Level"),
    ] {
        assert_fails(&format!("{definitions}{statement}"), words);
    }
}

#[test]
fn setting_a_field_to_what_it_inherits_stores_nothing() {
    let project =
        outcome_of(r#"project.kind("start").define_field("hp", 5); project.define_field("music", "a");"#)
            .project;
    assert_eq!(run_in(&project, r#"level.entities[0]["hp"] = 5; level["music"] = "a";"#, None).0.edits, []);
}

#[test]
fn layers_move_among_groups() {
    let text = r#"
        let first = level.add_layer("first");
        let second = level.add_layer("second");
        let group = level.add_layer("both", "group");
        let top = || level.layers.extract(-2);
        first.move_above(second);
        print(top.call());
        first.group = group;
        second.move_above(first);
        print([top.call(), second.group]);
        first.group = ();
        print([top.call(), first.group]);"#;
    assert_eq!(printed_by(text), "[second, first]|[[first, second], both]|[[second, first], ()]");
}

#[test]
fn an_export_holds_the_project_as_it_was_when_asked_for() {
    let text = r#"level.export_to("a.png"); level.name = "b"; level.export_to("{level}.png");"#;
    let (outcome, _) = run_in(&dungeon(), text, Some("dungeon.warren".as_ref()));
    let exports = outcome.exports.iter();
    let names: Vec<_> = exports
        .map(|request| {
            (
                request.export.file.file_name().unwrap().to_str().unwrap(),
                request.project.levels[0].name.as_str(),
            )
        })
        .collect();
    assert_eq!(names, [("a.png", "Level 1"), ("b.png", "b")]);
    assert_fails("project.add_level(\"b\"); project.export_to(\"a.tmx\")", "{level}");
}

#[test]
fn a_field_with_no_definition_keeps_its_type_until_it_is_taken_away() {
    let fields = r#"level["count"] = 1; level["speed"] = 0.5; level["title"] = "a"; level["steps"] = [];"#;
    let changes = r#"
        level["count"] = 2.0; level["speed"] = 2; level["title"] = (); level["title"] = 3; level["steps"].push(4);
        print([level["count"], level["speed"], level["title"], level["steps"]]);"#;
    assert_eq!(printed_by(&format!("{fields}{changes}")), "[2, 2.0, 3, [4]]");
    for (statement, words) in [
        (r#"level["count"] = 2.5"#, "field \"count\": expected a whole number, but got 2.5"),
        (r#"level["count"] = 1e30"#, "too large to be stored exactly as an integer"),
        (r#"level["speed"] = 9007199254740993"#, "too large to be stored exactly as a float"),
        (r#"level["title"] = 3"#, "expected a string, but got 3"),
        (r#"level["count"] = [1]"#, "it is not a list"),
        (r#"level["steps"] = 1"#, "it is a list"),
    ] {
        assert_fails(&format!("{fields}{statement}"), words);
    }
}

#[test]
fn a_kind_that_was_only_named_stays_if_it_is_used_or_changed() {
    let text = r#"
        project.add_kind("added");
        let entity = level.entities[0];
        for name in ["passing", "changed", "used"] { entity.kind = name; }
        project.kind("changed").define_field("hp", 1);"#;
    let project = outcome_of(text).project;
    let are_kept = ["added", "passing", "changed", "used"].map(|name| project.kind_named(name).is_some());
    assert_eq!(are_kept, [true, false, true, true]);
}

#[test]
fn a_layer_is_merged_down_even_into_a_locked_one() {
    let text = r#"
        let low = level.add_layer("low", "entities");
        low.locked = true;
        let high = level.add_layer("high", "entities");
        let key = high.add_entity("key", 16, 16);
        print(high.merge_down().name);
        print(key.layer.name);"#;
    assert_eq!(printed_by(text), "low|low");
    assert_fails("level.layers[1].merge_down();", "no layer under");
}
