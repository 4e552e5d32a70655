//! Tests of single edits to a level.

use std::sync::Arc;

use super::saved;
use crate::checks::Reachability;
use crate::dungeon::kinds;
use crate::field::{self, Field, Reference};
use crate::formats::text;
use crate::grid::{Cell, Extent, Pixel, Point, Rect, Size};
use crate::id::{EntityId, KindId, LevelId};
use crate::project::{
    Collision, Edit, Entity, HALLWAY, Level, LevelEdit, ROOM, Stamp, TileCache, TiledLevel, copies,
};
use crate::testing::{EXAMPLE, classic, look, paint};
use crate::tileset::{Paint, Surface, TileInfo};

#[test]
fn painting_a_cell_changes_a_line_or_two_and_painting_it_back_none() {
    let mut open = classic(EXAMPLE);
    let first = saved(open.project());
    open.step_level(paint([Cell::new(4, 4)], 0));
    let middle = saved(open.project());
    let new_lines: Vec<_> = middle.lines().map(str::trim).filter(|line| !first.contains(line)).collect();
    assert_eq!(new_lines, ["\"4\": \"    #\""]);
    open.step_level(paint([Cell::new(4, 4)], ROOM));
    assert_eq!(saved(open.project()), first);
}

#[test]
fn erasing_leaves_hand_work_only_where_the_rules_place_a_tile() {
    let mut open = classic(EXAMPLE);
    let layer = open.level().layer_named("floor").unwrap().id;
    let on_floor = Cell::new(4, 4);
    let off_floor = Cell::ZERO;
    assert_ne!(open.name_at("floor", on_floor.x, on_floor.y), "");
    assert_eq!(open.name_at("floor", off_floor.x, off_floor.y), "");

    open.step_level(LevelEdit::PaintTiles { layer, cells: vec![off_floor, on_floor], paint: Paint::ERASED });
    let painted = open.level().layer(layer).unwrap().tiles().unwrap().strata.painted();
    assert_eq!(painted.filled().collect::<Vec<_>>(), [(on_floor, Paint::ERASED)]);
    assert_eq!(open.document.history().undo_label(), Some("erase tiles"));
}

#[test]
fn hand_work_outlives_a_smaller_layout_and_another_look() {
    let mut open = classic(EXAMPLE);
    let cliff = open.level().layer_named("cliff").unwrap().id;
    let skull = open.project().rules.slot_tile("skull").unwrap();
    open.step_level(paint([Cell::new(27, 1)], HALLWAY));
    open.step_level(LevelEdit::PaintTiles {
        layer: cliff,
        cells: vec![Cell::new(1, 18)],
        paint: skull.into(),
    });
    open.step_level(LevelEdit::put_entity(Entity::new(EntityId(5), kinds::BALL, Cell::new(4, 4))));
    open.step_level(LevelEdit::Generate(text::parse("@.\n.>").unwrap().into()));
    open.step(&Edit::Adopt(Arc::new(look("cave"))));

    let level = open.level();
    assert_eq!(level.size, Size::new(28, 19));
    assert_eq!(level.ground().get(Cell::new(27, 1)), HALLWAY);
    let painted = level.layer(cliff).unwrap().tiles().unwrap().strata.painted();
    assert_eq!(painted.get(Cell::new(1, 18)).tile(), Some(skull));
    assert!(open.project().tileset(skull.tileset).is_some());
    let entity_kinds: Vec<_> = level.entities().map(|entity| entity.kind).collect();
    assert_eq!(entity_kinds, [kinds::BALL, kinds::START, kinds::EXIT]);
}

#[test]
fn renaming_a_layer_keeps_the_rules_that_read_and_write_it() {
    let mut open = classic(EXAMPLE);
    let tile_count = open.names().len();
    let level = open.level().id;
    let id = open.level().layer_named("wall").unwrap().id;
    open.step(&Edit::RenameLayer { level, id, name: "stone".into() });
    assert_eq!(open.level().layer(id).unwrap().name, "stone");
    assert_eq!(open.names().len(), tile_count);
}

#[test]
fn growing_to_the_left_moves_nothing_in_the_world() {
    let mut open = classic("@.\n.>");
    open.step_level(LevelEdit::SetFields([("goal".into(), Field::Point(Point::new(1.0, 1.0)))].into()));
    open.step_level(LevelEdit::SetPins(vec![Rect::of(Cell::ZERO)]));
    open.step_level(LevelEdit::Resize(Rect::at(Cell::new(-2, -1), Size::new(4, 3))));

    let level = open.level();
    assert_eq!(text::write(&open, &mut Vec::new()), "####\n##@.\n##.>\n");
    assert_eq!(level.position, Pixel::new(-32, -16));
    assert_eq!(level.pins[0].min, Cell::new(2, 1));
    assert_eq!(level.fields["goal"], Field::Point(Point::new(3.0, 2.0)));
}

#[test]
fn solid_tiles_and_large_blockers_are_in_the_way_for_checks_too() {
    let is_finishable =
        |tiled: &TiledLevel| Reachability::of(tiled.project(), tiled.level()).critical_path().is_some();
    let mut open = classic("@....>");
    let skull = open.project().rules.slot_tile("skull").unwrap();
    let layer = open.level().layers[0].id;
    open.step_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::new(2, 0)], paint: skull.into() });
    assert!(is_finishable(&open));

    open.step(&Edit::SetTile(skull, Box::new(TileInfo { solid: true, ..TileInfo::default() })));
    assert!(!is_finishable(&open));

    let prop =
        Entity { size: Extent::new(2.0, 1.0), ..Entity::new(EntityId(1), kinds::PROP, Cell::new(3, 0)) };
    open.step_level(LevelEdit::put_entity(prop));
    let collision = Collision::of_tiled(&open);
    assert_eq!(
        [1, 2, 3, 4, 5].map(|x| collision.is_solid(Cell::new(x, 0))),
        [false, true, true, true, false]
    );
}

#[test]
fn collision_by_rows_is_that_of_each_cell() {
    let mut open = classic("@.=|^#.,\n#./\\..=>");
    let assert_rows_agree = |tiled: &TiledLevel| {
        let collision = Collision::of_tiled(tiled);
        for cell in collision.area().cells() {
            let expected = collision.is_ground(cell).then(|| collision.surface(cell));
            assert_eq!(collision.row(cell.y)[cell.x as usize], expected, "{cell}");
        }
    };
    assert_rows_agree(&open);

    let skull = open.project().rules.slot_tile("skull").unwrap();
    let layer = open.level().layers[0].clone();
    let cells = (0..6).map(|x| Cell::new(x, 0)).collect();
    open.step_level(LevelEdit::PaintTiles { layer: layer.id, cells, paint: skull.into() });
    let mut ladder = TileInfo::default();
    ladder.set_surface(Surface::Ladder);
    for info in [ladder, TileInfo { solid: true, ..TileInfo::default() }] {
        open.step(&Edit::SetTile(skull, Box::new(info)));
        assert_rows_agree(&open);
    }

    let mut project = open.project().clone();
    let mut level = Level::clone(&project.levels[0]);
    level.open_ground = true;
    for offset in [0, 20] {
        level.layers[0].style.offset.x = offset;
        project.levels[0] = level.clone().shared();
        assert_rows_agree(&TiledLevel::new(project.clone(), 0).unwrap());
    }
}

#[test]
fn an_edit_whose_result_could_not_be_opened_again_is_refused() {
    let mut open = classic("@.");
    let level = open.level().id;
    let huge = Stamp { name: "huge".into(), ..Stamp::empty(Size::new(9000, 1)) };
    let of_no_kind = Entity::new(EntityId(1), KindId(1), Cell::ZERO);
    assert!(open.apply(&paint([Cell::ZERO], 77).in_level(level)).is_err());
    assert!(open.apply(&Edit::SetStamps(vec![huge.into()])).is_err());
    assert!(open.apply(&LevelEdit::put_entity(of_no_kind).in_level(level)).is_err());
}

#[test]
fn copies_refer_to_each_other_only_where_the_originals_did() {
    let referring_into = |level: LevelId| {
        let fields = [("to".into(), Field::Reference(Some(Reference { level, entity: EntityId(1) })))].into();
        Entity { fields, ..Entity::new(EntityId(level.0), kinds::EXIT, Cell::ZERO) }
    };
    let start = Entity::new(EntityId(1), kinds::START, Cell::ZERO);
    let originals = [start, referring_into(LevelId(7)), referring_into(LevelId(8))];
    let made = copies(&originals, Some(LevelId(7)), LevelId(9));
    let targets: Vec<_> = made.iter().flat_map(|entity| field::references(&entity.fields)).collect();
    let expected = [
        Reference { level: LevelId(9), entity: made[0].id },
        Reference { level: LevelId(8), entity: EntityId(1) },
    ];
    assert_eq!(targets, expected);
}

#[test]
fn of_two_entities_with_one_id_the_later_gets_a_new_one() {
    let mut level = classic("@@").level().clone();
    for entities in level.entity_lists_mut() {
        entities.rewrite(|_| true, |entity| Some(Entity { id: EntityId(1), ..entity }));
    }
    level.tell_entities_apart();
    assert_eq!(level.entities().map(|entity| entity.id == EntityId(1)).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn the_tile_cache_drops_the_levels_that_were_stored_longest_ago() {
    let mut open = classic("@.");
    let mut cache = TileCache::default();
    let mut ids = Vec::new();
    for _ in 0..40 {
        let level = open.project().copy_of_level(open.level());
        ids.push(level.id);
        open.step(&Edit::AddLevel(Box::new(level)));
        cache.insert(TiledLevel::new(open.project().clone(), ids.len()).unwrap());
    }
    let cached: Vec<_> = ids.iter().copied().filter(|&id| cache.get(id).is_some()).collect();
    assert_eq!(cached, ids[8..]);
}
