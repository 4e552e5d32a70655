//! Saves that stop at every step, journals from other people, and saves that must be refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Folder, Tree, tree};
use crate::formats::in_place::commit::{FileWrite, commit};
use crate::formats::in_place::journal::{Entry, Journal};
use crate::formats::in_place::recovery::{Recovery, recover};
use crate::formats::in_place::staging::{STAGING_FOLDER, STEPS_LEFT};
use crate::hash;

const FOLDERS: [&str; 3] = ["art", "maps", "maps/caves"];

fn before() -> Tree {
    tree(&[
        ("art/a.tsx", "old a"),
        ("maps/b.tmx", "old b"),
        ("maps/gone.tmx", "gone"),
        ("maps/caves/c.tmx", "old c"),
    ])
}

fn after() -> Tree {
    tree(&[
        ("art/a.tsx", "new a"),
        ("maps/b.tmx", "new b"),
        ("maps/made.tmx", "made"),
        ("maps/caves/c.tmx", "new c"),
    ])
}

fn writes(folder: &Folder) -> Vec<FileWrite> {
    let mut writes = vec![folder.change("maps/gone.tmx", None)];
    for (name, text) in after() {
        writes.push(folder.change(&name, Some(&text)));
    }
    writes
}

/// Stops `work` after that many changes to the disk, with no chance to tidy up. Returns whether it had more to do.
fn is_killed_after(steps: usize, work: impl FnOnce()) -> bool {
    STEPS_LEFT.set(steps);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    STEPS_LEFT.set(usize::MAX);
    match outcome {
        Ok(()) => false,
        Err(cause) if cause.downcast_ref() == Some(&"killed") => true,
        Err(cause) => std::panic::resume_unwind(cause),
    }
}

/// A folder in which the save was killed after that many steps, unless it has no more steps than that.
fn killed_save(steps: usize) -> Option<Folder> {
    let folder = Folder::with(&before());
    is_killed_after(steps, || commit(&writes(&folder)).unwrap()).then_some(folder)
}

fn killed_saves() -> impl Iterator<Item = (usize, Folder)> {
    (0..).map_while(|steps| Some((steps, killed_save(steps)?)))
}

fn visible(folder: &Folder) -> Tree {
    let mut tree = folder.tree();
    tree.retain(|name, _| !name.contains(STAGING_FOLDER));
    tree
}

fn is_half_saved(folder: &Folder) -> bool {
    ![before(), after()].contains(&visible(folder))
}

fn recover_all(folder: &Folder) {
    for name in FOLDERS {
        recover(&folder.path(name)).unwrap();
    }
}

#[test]
fn a_save_writes_and_removes_its_files_and_leaves_nothing_else() {
    let folder = Folder::with(&before());
    commit(&writes(&folder)).unwrap();
    assert_eq!(folder.tree(), after());
}

#[test]
fn a_save_that_is_killed_at_any_step_is_ended_from_any_of_its_folders() {
    for opened in FOLDERS {
        let mut half_saved = 0;
        for (steps, folder) in killed_saves() {
            let was_half_saved = is_half_saved(&folder);
            let recovery = recover(&folder.path(opened)).unwrap();
            assert!(!is_half_saved(&folder), "{steps} steps");
            if was_half_saved {
                half_saved += 1;
                assert_eq!(recovery, Some(Recovery::Finished));
                assert_eq!(folder.tree(), after(), "{steps} steps");
            }
            recover_all(&folder);
            assert!([before(), after()].contains(&folder.tree()), "{steps} steps: {:?}", folder.tree());
        }
        assert_eq!(half_saved, 4);
    }
}

#[test]
fn a_save_of_one_file_that_is_killed_at_any_step_leaves_the_old_or_the_new() {
    for steps in 0.. {
        let folder = Folder::with(&tree(&[("a.tmx", "old")]));
        let was_killed = is_killed_after(steps, || commit(&[folder.change("a.tmx", Some("new"))]).unwrap());
        recover(&folder.path("")).unwrap();
        assert!([tree(&[("a.tmx", "old")]), tree(&[("a.tmx", "new")])].contains(&folder.tree()));
        if !was_killed {
            assert!(steps > 3);
            break;
        }
    }
}

#[test]
fn a_file_that_has_changed_since_the_kill_is_kept_and_the_rest_is_all_or_nothing() {
    for changed in ["maps/b.tmx", "maps/made.tmx", "maps/gone.tmx"] {
        let with_theirs = |mut tree: Tree| {
            tree.insert(changed.into(), "theirs".into());
            tree
        };
        for (steps, folder) in killed_saves() {
            let was_saved = visible(&folder).get(changed) == after().get(changed);
            folder.write(changed, "theirs");
            recover_all(&folder);
            let expected = with_theirs(if was_saved { after() } else { before() });
            assert_eq!(folder.tree(), expected, "{changed}, {steps} steps");
        }
    }
}

#[test]
fn finishing_and_undoing_can_be_killed_too() {
    let (steps, _) = killed_saves().filter(|(_, folder)| is_half_saved(folder)).last().unwrap();
    for has_changed in [false, true] {
        for recovery_steps in 0.. {
            let folder = killed_save(steps).unwrap();
            let mut expected = after();
            if has_changed {
                folder.write("maps/gone.tmx", "theirs");
                expected = before();
                expected.insert("maps/gone.tmx".into(), "theirs".into());
            }
            let was_killed = is_killed_after(recovery_steps, || recover_all(&folder));
            recover_all(&folder);
            assert_eq!(folder.tree(), expected, "{recovery_steps} steps");
            if !was_killed {
                break;
            }
        }
    }
}

#[test]
fn a_new_save_first_ends_the_interrupted_one() {
    let (_, folder) = killed_saves().find(|(_, folder)| is_half_saved(folder)).unwrap();
    commit(&[folder.change("art/other.tsx", Some("other"))]).unwrap();
    let mut expected = after();
    expected.insert("art/other.tsx".into(), "other".into());
    assert_eq!(folder.tree(), expected);
}

#[test]
fn a_journal_from_somebody_else_reaches_no_other_file() {
    let own = tree(&[("secret.json", "mine"), ("maps/notes.txt", "mine"), ("maps/deep/a.tmx", "mine")]);
    let mine = Some(hash::bytes(b"mine"));
    let planted = Some(hash::bytes(b"planted"));
    for name in ["../secret.json", "ABSOLUTE", "notes.txt", "deep/a.tmx", "run.sh", "..", ""] {
        for (before, after, mark) in [
            (mine, planted, "committed"),
            (mine, None, "committed"),
            (None, planted, "committed"),
            (None, mine, "undoing"),
        ] {
            let folder = Folder::with(&own);
            let name = if name == "ABSOLUTE" { folder.path("secret.json").into() } else { name.into() };
            let journal =
                Journal { save: 1, other_folders: Vec::new(), entries: vec![Entry { name, before, after }] };
            folder.write("maps/.warren-save/journal", &serde_json::to_string(&journal).unwrap());
            folder.write("maps/.warren-save/committed", "");
            folder.write(&format!("maps/.warren-save/{mark}"), "");
            if after == planted {
                folder.write("maps/.warren-save/0.new", "planted");
            }
            assert_eq!(recover(&folder.path("maps")), Ok(Some(Recovery::ClearedAway)));
            assert_eq!(folder.tree(), own);
        }
    }
}

#[cfg(unix)]
#[test]
fn links_in_place_of_the_hidden_folder_or_its_lock_are_not_followed() {
    let own = tree(&[("elsewhere/journal", "mine"), ("maps/a.tmx", "old")]);
    let folder = Folder::with(&own);
    let hidden = folder.path("maps/.warren-save");
    std::os::unix::fs::symlink(folder.path("elsewhere"), &hidden).unwrap();
    assert_eq!(recover(&folder.path("maps")), Ok(None));
    let refusal = commit(&[folder.change("maps/a.tmx", Some("new"))]).unwrap_err();
    assert!(refusal.to_string().contains(".warren-save is in the way"), "{refusal}");

    std::fs::remove_file(&hidden).unwrap();
    std::fs::create_dir(&hidden).unwrap();
    std::os::unix::fs::symlink(folder.path("elsewhere/made"), hidden.join("lock")).unwrap();
    assert!(recover(&folder.path("maps")).is_err());
    std::fs::remove_dir_all(&hidden).unwrap();
    assert_eq!(folder.tree(), own);
}

#[test]
fn a_read_only_file_or_one_that_changes_meanwhile_refuses_the_whole_save() {
    let folder = Folder::with(&before());
    let writes = writes(&folder);
    folder.write("maps/caves/c.tmx", "theirs");
    let refusal = commit(&writes).unwrap_err().to_string();
    assert!(refusal.contains("c.tmx") && refusal.contains("changed"), "{refusal}");
    folder.write("maps/caves/c.tmx", "old c");
    assert_eq!(folder.tree(), before());

    let mut permissions = folder.path("maps/gone.tmx").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("maps/gone.tmx"), permissions).unwrap();
    let refusal = commit(&writes).unwrap_err().to_string();
    assert!(refusal.contains("gone.tmx") && refusal.contains("read-only"), "{refusal}");
    assert_eq!(folder.tree(), before());
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&tree(&[("real/a.tmx", "old"), ("b.tmx", "old")]));
    std::os::unix::fs::symlink("real/a.tmx", folder.path("link.tmx")).unwrap();
    std::fs::set_permissions(folder.path("b.tmx"), PermissionsExt::from_mode(0o640)).unwrap();
    commit(&[folder.change("link.tmx", Some("new")), folder.change("b.tmx", Some("new"))]).unwrap();
    assert_eq!(folder.tree(), tree(&[("real/a.tmx", "new"), ("link.tmx", "new"), ("b.tmx", "new")]));
    assert!(folder.path("link.tmx").is_symlink());
    assert_eq!(folder.path("b.tmx").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let refusal = commit(&[folder.change("link.tmx", Some("one")), folder.change("real/a.tmx", Some("two"))]);
    assert!(refusal.unwrap_err().to_string().contains("the same file"));
}

#[test]
fn saves_and_openings_in_one_folder_wait_for_each_other() {
    const THREADS: usize = 4;
    const SAVES: usize = 10;
    let folder = Folder::with(&before());
    let save_repeatedly = |thread: usize| {
        for save in 1..=SAVES {
            let names = [format!("art/{thread}.tsx"), format!("maps/{thread}.tmx")];
            commit(&names.map(|name| folder.change(&name, Some(&save.to_string())))).unwrap();
            recover_all(&folder);
        }
    };
    std::thread::scope(|scope| {
        for thread in 0..THREADS {
            scope.spawn(move || save_repeatedly(thread));
        }
    });
    let mut expected = before();
    for thread in 0..THREADS {
        expected.insert(format!("art/{thread}.tsx"), SAVES.to_string());
        expected.insert(format!("maps/{thread}.tmx"), SAVES.to_string());
    }
    assert_eq!(folder.tree(), expected);
}
