//! Which files a save writes, and what is kept when the files have changed.

use std::sync::Arc;

use super::{Folder, tree};
use crate::formats::in_place::commit::commit;
use crate::formats::in_place::keep_mine::merge;
use crate::formats::in_place::known_files::KnownFiles;
use crate::formats::shared::{Changes, SourceFile};
use crate::grid::Size;
use crate::project::{EntityKind, Level, Project};

fn opened() -> (Folder, [SourceFile; 2], KnownFiles) {
    let folder = Folder::with(&tree(&[("a.tmx", "a"), ("b.tmx", "b")]));
    let files = ["a.tmx", "b.tmx"].map(|name| SourceFile::read(&folder.path(name)).unwrap());
    let known = KnownFiles::new(&files);
    (folder, files, known)
}

/// Returns how many files were written or removed.
fn save(known: &mut KnownFiles, changes: &Changes) -> usize {
    let plan = known.plan(changes).unwrap();
    assert!(plan.changed_by_others.is_empty());
    commit(&plan.writes).unwrap();
    *known = plan.known;
    plan.writes.len()
}

#[test]
fn what_an_earlier_save_changed_is_put_back_once_no_edit_reaches_it() {
    let (folder, [a, b], mut known) = opened();
    let first_fingerprint = known.fingerprint();
    let mut changes = Changes::default();
    changes.edit(&a, "edited");
    changes.remove(&b);
    changes.create(folder.path("c.tmx"), "c".into());
    assert_eq!(save(&mut known, &changes), 3);
    assert_eq!(folder.tree(), tree(&[("a.tmx", "edited"), ("c.tmx", "c")]));
    assert_ne!(known.fingerprint(), first_fingerprint);
    assert_eq!(save(&mut known, &changes), 0);

    assert_eq!(save(&mut known, &Changes::default()), 3);
    assert_eq!(folder.tree(), tree(&[("a.tmx", "a"), ("b.tmx", "b")]));
    assert_eq!(known.fingerprint(), first_fingerprint);
}

#[test]
fn a_new_file_that_was_there_already_is_never_removed() {
    let (folder, _, mut known) = opened();
    folder.write("shared.png", "pixels");
    let mut changes = Changes::default();
    changes.create(folder.path("shared.png"), "pixels".into());
    assert_eq!(save(&mut known, &changes), 0);
    assert_eq!(save(&mut known, &Changes::default()), 0);
    assert!(folder.path("shared.png").exists());
}

#[test]
fn files_that_others_have_changed_removed_or_made_are_named() {
    let (folder, [a, _], known) = opened();
    folder.write("a.tmx", "theirs");
    std::fs::remove_file(folder.path("b.tmx")).unwrap();
    folder.write("c.tmx", "theirs");
    let mut changes = Changes::default();
    changes.edit(&a, "mine");
    changes.create(folder.path("c.tmx"), "mine".into());
    let paths = ["a.tmx", "b.tmx", "c.tmx"].map(|name| folder.path(name));
    assert_eq!(known.plan(&changes).unwrap().changed_by_others, paths);
    assert_eq!(known.changed_on_disk(), paths[..2]);
}

/// A project whose levels have these names and seeds.
fn project_of(levels: &[(&str, u64)]) -> Project {
    let level = |&(name, seed): &(&str, u64)| Level { seed, ..Level::new(name, Size::square(1)) }.shared();
    let bare = Project::bare(Level::new("", Size::square(1)), Vec::new(), Vec::new());
    Project { levels: levels.iter().map(level).collect(), ..bare }
}

#[test]
fn keeping_mine_takes_their_version_of_what_i_have_not_edited() {
    let saved = project_of(&[("both", 0), ("theirs", 0), ("they remove", 0), ("I remove", 0), ("I keep", 0)]);
    let mine = project_of(&[("both", 1), ("theirs", 0), ("they remove", 0), ("I keep", 1), ("I add", 1)]);
    let theirs = project_of(&[("they add", 2), ("both", 2), ("theirs", 2), ("I remove", 0)]);
    let merged = project_of(&[("both", 1), ("theirs", 2), ("I keep", 1), ("I add", 1), ("they add", 2)]);
    assert_eq!(merge(&saved, &mine, &theirs), merged);
}

#[test]
fn parts_that_do_not_fit_together_leave_all_of_mine() {
    let saved = project_of(&[("a", 0)]);
    let with_chest = |seed, id| Project {
        kinds: Arc::new(vec![EntityKind { name: "chest".into(), ..EntityKind::new(id) }]),
        ..project_of(&[("a", seed)])
    };
    let mine = with_chest(0, "mine");
    assert_eq!(merge(&saved, &mine, &with_chest(2, "theirs")), mine);
}
