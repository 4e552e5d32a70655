use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::formats::{native, text};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::rules::{LayerSpec, Role};
use crate::testing::{EXAMPLE, classic, look, paint, seeded};
use crate::tileset::{Flips, Paint};

fn saved(document: &Document) -> String {
    native::write_project(document.project(), Path::new("a.warren")).unwrap()
}

fn edit_of(document: &Document, (choice, x, y): (u8, i32, i32)) -> Edit {
    let (cell, layers) = (Cell::new(x, y), &document.level().layers);
    let layer = &layers[x as usize % layers.len()];
    let tile = document
        .project()
        .rules
        .slots
        .values()
        .flatten()
        .nth(y as usize)
        .unwrap()
        .flipped(Flips::from_bits(x as u8));
    let cells: Vec<_> = cell.line_to(cell + Cell::new(3, 1)).collect();
    match choice {
        0 | 1 => paint(cells, x as u8 % 3),
        2 => Edit::PaintTiles { layer: layer.id, cells, paint: tile.into() },
        3 => Edit::PaintTiles { layer: layer.id, cells, paint: Paint::ERASED },
        4 => Edit::MoveLayer { id: layer.id, position: y as usize % 4 },
        5 => Edit::SetLayer {
            id: layer.id,
            spec: LayerSpec { name: format!("a<b&\"{y}\""), opacity: 0.3, ..layer.spec.clone() },
        },
        6 => Edit::AddLayer {
            id: Id(x as u32),
            spec: LayerSpec::new(format!("던전 {y}"), Role::Stack),
            position: 1,
        },
        7 => Edit::Adopt(Arc::new(look(["cave", "classic"][x as usize % 2]))),
        8 => Edit::PutEntity(Entity::new(Id(x as u32), kinds::KEY, cell).with_lock('c')),
        9 => Edit::Generate(text::parse(&"..@,\n".repeat(y as usize + 1)).unwrap().into()),
        _ => Edit::ShowLayer { id: layer.id, visible: false },
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_edits_save_whole_and_undo_to_the_first_file(choices in prop::collection::vec((0..11_u8, 0..32, 0..22), 1..14)) {
        let mut document = classic(EXAMPLE);
        let (first, first_names) = (saved(&document), document.names());
        for choice in choices {
            // Some are refused, such as tiles on an entity layer; those must change nothing.
            let before = document.project().clone();
            prop_assert!(document.apply(&edit_of(&document, choice)).is_ok() || before == *document.project());
            document.end_gesture();
        }
        let last = saved(&document);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.warren");
        std::fs::write(&path, &last).unwrap();
        let reopened = Document::new(native::read_project(&path).unwrap(), 0).unwrap();
        prop_assert!(reopened.project() == document.project());
        prop_assert_eq!(reopened.names(), document.names());
        while document.history().undo_label().is_some() {
            document.undo().unwrap();
        }
        prop_assert!(!document.is_modified());
        prop_assert_eq!((saved(&document), document.names()), (first, first_names));
        while document.history().redo_label().is_some() {
            document.redo().unwrap();
        }
        prop_assert_eq!(saved(&document), last);
    }
}

#[test]
fn painting_a_cell_changes_a_line_or_two_and_painting_it_back_none() {
    let mut document = classic(EXAMPLE);
    let first = saved(&document);
    document.step(&paint([Cell::new(4, 4)], 0));
    let middle = saved(&document);
    let new_lines: Vec<_> =
        middle.lines().filter(|line| !first.contains(line.trim())).map(str::trim).collect();
    assert_eq!(new_lines, ["\"4\": \"    #\""]);
    document.step(&paint([Cell::new(4, 4)], ROOM));
    assert_eq!(saved(&document), first);
}

#[test]
fn a_gesture_is_one_step_and_can_be_abandoned() {
    let mut document = classic(EXAMPLE);
    let first = document.project().clone();
    let stroke =
        |document: &mut Document| (3..8).for_each(|x| document.apply(&paint([Cell::new(x, 4)], 0)).unwrap());
    stroke(&mut document);
    document.undo().unwrap();
    assert_eq!(*document.project(), first);
    stroke(&mut document);
    document.abandon_gesture().unwrap();
    assert_eq!(*document.project(), first);
    assert_eq!(
        (document.history().undo_label(), document.history().redo_label()),
        (None, Some("erase terrain"))
    );
}

#[test]
fn hand_work_outlives_a_smaller_layout_and_another_look() {
    let mut document = classic(EXAMPLE);
    let cliff = document.level().layer_named("cliff").unwrap().id;
    let skull = document.project().rules.slot_tile("skull").unwrap();
    document.step(&paint([Cell::new(27, 1)], HALLWAY));
    document.step(&Edit::PaintTiles { layer: cliff, cells: vec![Cell::new(1, 18)], paint: skull.into() });
    document.step(&Edit::PutEntity(Entity::new(Id(5), kinds::BALL, Cell::new(4, 4))));
    document.step(&Edit::Generate(text::parse("@.\n.>").unwrap().into()));
    document.step(&Edit::Adopt(Arc::new(look("cave"))));
    let level = document.level();
    assert_eq!(level.size, Size::new(28, 19));
    assert_eq!(level.ground().get(Cell::new(27, 1)), HALLWAY);
    assert_eq!(level.layer(cliff).unwrap().tiles.painted().get(Cell::new(1, 18)).tile(), Some(skull));
    assert!(document.project().tilesets.iter().any(|tileset| tileset.id == skull.tileset));
    assert_eq!(
        level.entities().map(|entity| entity.kind.as_str()).collect::<Vec<_>>(),
        ["ball", "start", "exit"]
    );
}

#[test]
fn renaming_a_layer_keeps_the_rules_that_read_and_write_it() {
    let mut document = classic(EXAMPLE);
    let (before, wall) = (document.names().len(), document.level().layer_named("wall").unwrap().clone());
    document.step(&Edit::SetLayer { id: wall.id, spec: LayerSpec { name: "stone".into(), ..wall.spec } });
    assert_eq!(document.names().len(), before);
}
