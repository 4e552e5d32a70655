//! After edits of every kind, saving in place and opening again gives the same project.

use std::sync::Arc;

use proptest::prelude::*;

use super::comparison::{assert_same, assert_same_in_ldtk};
use super::support::{Folder, Session, TILED_PROJECT};
use crate::formats::native;
use crate::grid::Rect;
use crate::project::tests::random_edits::{
    EditDiscriminants, Examples, Kind, LevelEditDiscriminants, all_kinds,
};
use crate::project::{Edit, LevelEdit, Project, TiledLevel};
use crate::rules::RuleEdit;
use crate::testing::{look, seeded};

/// A kind of edit, and the random numbers for its example.
type Choice = (Kind, i32, i32);

fn choices() -> impl Strategy<Value = Vec<Choice>> {
    prop::collection::vec((prop::sample::select(all_kinds()), 0..32, 0..22), 1..12)
}

fn starts() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["", "classic", "cave", "keep"])
}

/// Gives the project what the examples of edits need: the demo's kinds, and a look or at least a slot.
fn furnish(session: &mut Session, look_name: &str) {
    let (tilesets, kinds) = native::builtin_kinds().unwrap();
    for tileset in tilesets {
        session.edit(&Edit::PutTileset(Box::new(tileset)));
    }
    for kind in kinds {
        session.edit(&Edit::PutKind(Box::new(kind)));
    }
    if look_name.is_empty() {
        let id = session.project.rules.slots.id_for("trail");
        session.edit(&RuleEdit::AddSlot { id, name: "trail".into() }.into());
        session.edit(&RuleEdit::BindSlot { id, tile: Some(session.ground_tile(1)) }.into());
        return;
    }
    session.edit(&Edit::Adopt(Arc::new(look(look_name))));
    let generated = crate::formats::text::parse(crate::testing::EXAMPLE).unwrap();
    session.edit_level(LevelEdit::Generate(generated.into()));
    session.edit_level(LevelEdit::Resize(Rect::spanning([0, 0].into(), [19, 13].into())));
}

/// An edit that is refused is passed over.
fn edited(project: &Project, choices: &[Choice]) -> Project {
    let mut project = project.clone();
    for &(kind, x, y) in choices {
        let has_examples = project.rules.slots.tiles().next().is_some() && !project.kinds.is_empty();
        let mut tiled = TiledLevel::new(project.clone(), y as usize % project.levels.len()).unwrap();
        if has_examples && tiled.apply(&Examples { tiled: &tiled.clone(), x, y }.edit(kind)).is_ok() {
            project = tiled.project().clone();
        }
    }
    project
}

/// Each round of edits is saved twice in a session of its own, which starts from the files that the last one left.
fn check(folder: &Folder, name: &str, look_name: &str, rounds: [&[Choice]; 2]) {
    for (round, choices) in rounds.into_iter().enumerate() {
        let mut session = folder.open(name);
        let as_opened = session.project.clone();
        if round == 0 {
            furnish(&mut session, look_name);
        }
        for half in choices.chunks(choices.len().div_ceil(2)) {
            session.project = edited(&session.project, half);
            session.save();
            let mut again = folder.open(name);
            assert!(
                again.warnings.iter().all(|warning| !warning.contains(".warren")),
                "{:?}",
                again.warnings
            );
            let expected = with_places_of(&session.project, &again.project, name);
            if name.ends_with("ldtk") {
                assert_same_in_ldtk(&as_opened, &expected, &again.project);
            } else {
                assert_same(&expected, &again.project);
            }
            assert_eq!(again.save(), [""; 0]);
        }
    }
}

/// Only a world holds positions, and elsewhere those that came about by adding or resizing a level are not kept.
/// A new map of a Tiled project takes its place by the name of its file.
fn with_places_of(project: &Project, opened: &Project, name: &str) -> Project {
    let mut placed = project.clone();
    if name.ends_with("tiled-project") {
        placed.levels.sort_by_key(|level| opened.levels.iter().position(|other| other.name == level.name));
    }
    for (level, other) in placed.levels.iter_mut().zip(&opened.levels).filter(|_| name != "all.world") {
        Arc::make_mut(level).position = other.position;
    }
    placed
}

/// Warren never deletes a map, so in a Tiled project a level that is removed comes back.
fn keeping_maps(mut choices: Vec<Choice>) -> Vec<Choice> {
    let removing = [EditDiscriminants::RemoveLevel, EditDiscriminants::Reload].map(Kind::Project);
    for (kind, ..) in choices.iter_mut().filter(|(kind, ..)| removing.contains(kind)) {
        *kind = Kind::Project(EditDiscriminants::AddLevel);
    }
    choices
}

/// LDtk's saver refuses any other cells.
fn with_square_cells(mut choices: Vec<Choice>) -> Vec<Choice> {
    for (kind, ..) in
        choices.iter_mut().filter(|(kind, ..)| *kind == Kind::Level(LevelEditDiscriminants::SetGrid))
    {
        *kind = Kind::Level(LevelEditDiscriminants::SetOpenGround);
    }
    for (_, x, y) in
        choices.iter_mut().filter(|(kind, ..)| *kind == Kind::Project(EditDiscriminants::SetCellSize))
    {
        *x = *y;
    }
    choices
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_map_holds_any_edits(look_name in starts(), first in choices(), second in choices()) {
        check(&Folder::new(), "map.tmx", look_name, [&first, &second]);
    }

    #[test]
    fn a_world_holds_any_edits(look_name in starts(), first in choices(), second in choices()) {
        check(&Folder::new(), "all.world", look_name, [&first, &second]);
    }

    #[test]
    fn an_ldtk_project_holds_any_edits(look_name in starts(), first in choices(), second in choices()) {
        check(&Folder::with_ldtk_project(), "game.ldtk", look_name, [&with_square_cells(first), &with_square_cells(second)]);
    }

    #[test]
    fn a_tiled_project_holds_any_edits(look_name in starts(), first in choices(), second in choices()) {
        let folder = Folder::new();
        folder.write("game.tiled-project", TILED_PROJECT);
        check(&folder, "game.tiled-project", look_name, [&keeping_maps(first), &keeping_maps(second)]);
    }
}

/// Random choices could miss a kind.
fn check_each_kind(folder: &Folder, name: &str) {
    for (kind, number) in all_kinds().into_iter().zip(0..) {
        let mut session = folder.open(name);
        let as_opened = session.project.clone();
        if number == 0 {
            furnish(&mut session, "classic");
        }
        let mut choices = vec![(kind, 4, 4), (kind, 7, 5)];
        if name.ends_with("ldtk") {
            choices = with_square_cells(choices);
        }
        session.project = edited(&session.project, &choices);
        session.save();
        let opened = folder.open(name).project;
        println!("after {kind:?}");
        let expected = with_places_of(&session.project, &opened, name);
        if name.ends_with("ldtk") {
            assert_same_in_ldtk(&as_opened, &expected, &opened);
        } else {
            assert_same(&expected, &opened);
        }
    }
}

#[test]
fn a_map_holds_each_kind_of_edit() {
    check_each_kind(&Folder::new(), "map.tmx");
}

#[test]
fn an_ldtk_project_holds_each_kind_of_edit() {
    check_each_kind(&Folder::with_ldtk_project(), "game.ldtk");
}
