//! Any two sets of edits merge into a project that opens, with either side of every conflict.

use std::path::Path;

use proptest::prelude::*;

use crate::formats::native::{parse_project, write_project};
use crate::project::tests::random_edits::{EditDiscriminants, Examples, Kind, all_kinds};
use crate::project::{Project, TiledLevel};
use crate::testing::{EXAMPLE, TestProject, classic, merged_both_ways, seeded};

fn edited(base: &Project, choices: Vec<(Kind, i32, i32)>) -> String {
    let mut open = TestProject::new(base.clone(), 0);
    for (kind, x, y) in choices {
        // A refused edit changes nothing.
        drop(open.apply(&Examples { tiled: &open, x, y }.edit(kind)));
    }
    write_project(open.project(), Path::new("a.warren")).unwrap()
}

fn choices() -> impl Strategy<Value = Vec<(Kind, i32, i32)>> {
    prop::collection::vec((prop::sample::select(all_kinds()), 0..32, 0..22), 1..8)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_edits_merge_into_a_project_that_opens(ours in choices(), theirs in choices()) {
        // The example of a new kind always has the same id, which no two real ones have.
        let mut theirs = theirs;
        theirs.retain(|(kind, ..)| *kind != Kind::Project(EditDiscriminants::PutKind));
        let base = classic(EXAMPLE).project().clone();
        let texts = [Vec::new(), ours, theirs].map(|choices| edited(&base, choices));
        for merged in merged_both_ways(Path::new("a.warren"), &texts) {
            let project = parse_project(&merged, &std::env::current_dir().unwrap()).unwrap();
            TiledLevel::new(project, 0).unwrap();
        }
    }
}
