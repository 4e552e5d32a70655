use std::process::Command;

use serde_json::json;

use crate::Folder;

#[test]
fn a_version_2_project_opens_whole_and_saves_to_the_same_bytes() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("convert v2/a.warren -o v2/b.warren");
    assert_eq!(folder.text("v2/a.warren"), folder.text("v2/b.warren"));
}

#[test]
fn the_levels_of_a_version_1_project_are_laid_side_by_side() {
    let folder = Folder::new();
    folder.write("a.warren", include_str!("../fixtures/v1/everything.warren"));
    folder.edit_json("a.warren", |project| {
        let mut second = project["levels"][0].clone();
        second["name"] = json!("second");
        project["levels"].as_array_mut().unwrap().push(second);
    });
    folder.ok("convert a.warren -o b.warren");
    let levels = &folder.json("b.warren")["levels"];
    assert_eq!(levels[1]["position"], json!([(levels[0]["size"][0].as_i64().unwrap() + 4) * 16, 0]));
    assert_ne!(levels[0]["id"], levels[1]["id"], "version 1 let levels share an id");
}

#[test]
fn a_save_that_is_killed_leaves_the_old_file_or_the_new() {
    let folder = Folder::new();
    folder.ok("generate -o many.warren");
    folder.edit_json("many.warren", |project| {
        let numbered = |number: u32| {
            let mut level = project["levels"][0].clone();
            (level["id"], level["name"]) = (json!(format!("{number:08x}")), json!(format!("Level {number}")));
            level
        };
        project["levels"] = (0..600).map(numbered).collect();
    });
    folder.ok("convert many.warren -o new.warren");
    let mut interrupted = 0;
    for attempt in 0..4 {
        let out = format!("{attempt}/a.warren");
        folder.write(&out, "old");
        let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
        let mut saving = command
            .args(["convert", "many.warren", "-o", &out])
            .current_dir(folder.path(""))
            .spawn()
            .unwrap();
        let has_begun = || {
            std::fs::read_dir(folder.path(&attempt.to_string())).unwrap().count() > 1
                || folder.bytes(&out) != b"old"
        };
        while !has_begun() && saving.try_wait().unwrap().is_none() {}
        saving.kill().unwrap();
        interrupted += usize::from(!saving.wait().unwrap().success());
        assert!(folder.bytes(&out) == b"old" || folder.bytes(&out) == folder.bytes("new.warren"));
    }
    assert!(interrupted > 0);
}
