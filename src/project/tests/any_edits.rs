//! What holds after any edits at all: the project saves whole, its tiles are right, and Undo brings the first back.

use proptest::prelude::*;

use super::random_edits::{Examples, Kind, all_kinds};
use super::{reopened, saved};
use crate::formats::{native, text};
use crate::project::edit::{EditDiscriminants, LevelEditDiscriminants};
use crate::project::{Edit, LevelEdit, TiledLevel};
use crate::rules::RuleEditDiscriminants;
use crate::testing::{EXAMPLE, TestProject, classic, seeded};

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn any_edits_save_whole_and_undo_to_the_first_file(
        choices in prop::collection::vec((prop::sample::select(all_kinds()), 0..32, 0..22), 1..32),
    ) {
        let mut open = classic(EXAMPLE);
        let first_file = saved(open.project());
        let first_tiles = open.names();
        for (kind, x, y) in choices {
            let before = open.project().clone();
            let edit = Examples { tiled: &open, x, y }.edit(kind);
            // Some edits are refused, such as tiles on an entity layer. Those must change nothing.
            if open.apply(&edit).is_err() {
                prop_assert!(before == *open.project());
                prop_assert!(before == *open.document.project());
            }
            open.document.end_gesture();
            let levels = &open.project().levels;
            let next_level = levels[y as usize % levels.len()].id;
            open.show_level(next_level);
        }

        let last_file = saved(open.project());
        let again = TiledLevel::new(reopened(open.project()), open.level_index()).unwrap();
        prop_assert!(again.project() == open.project());
        prop_assert_eq!(again.names(), open.names());

        while open.document.history().undo_label().is_some() {
            open.undo();
        }
        prop_assert!(!open.document.is_modified());
        prop_assert_eq!(saved(open.project()), first_file);
        prop_assert_eq!(open.names(), first_tiles);

        while open.document.history().redo_label().is_some() {
            open.redo();
        }
        prop_assert_eq!(saved(open.project()), last_file);
    }
}

/// A project in which there is something for every kind of edit to change.
fn furnished() -> TestProject {
    let mut open = classic(EXAMPLE);
    let mut generated = text::parse(EXAMPLE).unwrap();
    generated.recipe = Some(native::load_preset("graph".as_ref()).unwrap().recipe);
    open.step_level(LevelEdit::Generate(generated.into()));
    let set_up = [
        Kind::Project(EditDiscriminants::AddLevel),
        Kind::Project(EditDiscriminants::PutKind),
        Kind::Project(EditDiscriminants::PutTileset),
        Kind::Level(LevelEditDiscriminants::PutEntities),
        Kind::Rules(RuleEditDiscriminants::AddTerrain),
        Kind::Rules(RuleEditDiscriminants::AddGroup),
    ];
    for kind in set_up {
        let edit = Examples { tiled: &open, x: 4, y: 4 }.edit(kind);
        open.step(&edit);
    }
    open
}

/// An example that was always refused would leave its kind of edit untested.
#[test]
fn each_kind_of_edit_has_an_example_that_changes_the_project_and_saves_whole() {
    // Re-tiling changes only an import, and a slot that is only mentioned is dropped again.
    let changing_nothing =
        [Kind::Project(EditDiscriminants::Retile), Kind::Rules(RuleEditDiscriminants::MentionSlot)];
    let open = furnished();
    for kind in all_kinds() {
        let edits = (0..12).flat_map(|x| (0..12).map(move |y| (x, y)));
        let edits = edits.map(|(x, y)| -> Edit { Examples { tiled: &open, x, y }.edit(kind) });
        let mut results = edits.filter_map(|edit| open.project().edited(&edit).ok());
        let result = results.find(|project| project != open.project() || changing_nothing.contains(&kind));
        let result = result.unwrap_or_else(|| panic!("no example of {kind:?} changes the project"));
        assert!(reopened(&result) == result, "the project differs after {kind:?}, saving and opening");
    }
}
