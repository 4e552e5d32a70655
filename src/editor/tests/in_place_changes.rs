//! Other programs change the files of a project that is saved in place.

use eframe::egui::Key;

use super::driver::Window;
use super::in_place::{FIRST_ROW, MAP, PAINTED_ROW, paint_first_cell};
use crate::editor::model::Question;
use crate::project::LevelEdit;

const LAST_ROW: &str = "7,8,1,2";
const THEIR_ROW: &str = "1,1,1,1";
const UNKNOWN_ATTRIBUTE: &str = r#"<map novelty="1" "#;

fn wait_for_question(window: &mut Window) {
    window.wait_until(|window| window.shows("The file has changed"));
}

#[test]
fn a_changed_map_is_reloaded_and_undo_is_saved_against_the_new_text() {
    let mut window = Window::with_case(MAP);
    let original = window.read_text(MAP);
    let with_attribute = original.replace("<map ", UNKNOWN_ATTRIBUTE);
    window.write_file(MAP, with_attribute.replace(LAST_ROW, THEIR_ROW));
    window.wait_until(|window| window.has_toasted("plain.tmx changed on the disk"));
    assert!(!window.is_modified());
    paint_first_cell(&mut window);
    window.control(Key::S);
    assert_eq!(
        window.read_text(MAP),
        with_attribute.replace(LAST_ROW, THEIR_ROW).replace(FIRST_ROW, PAINTED_ROW)
    );

    window.undo(2);
    window.control(Key::S);
    assert_eq!(window.question(), None);
    assert_eq!(window.read_text(MAP).replace(UNKNOWN_ATTRIBUTE, "<map "), original);
}

#[test]
fn a_changed_tileset_is_reloaded() {
    let mut window = Window::with_case(MAP);
    let tileset = r#"<tileset name="first" tilewidth="16" tileheight="16" tilecount="8" columns="4">
        <image source="sheet.png" width="64" height="32"/></tileset>"#;
    window.write_file("gone.tsx", tileset);
    window.open("missing-tileset.tmx");
    window.change_file("gone.tsx", "first", "second");
    window.wait_until(|window| window.project().tilesets[0].name == "second");
    assert!(!window.is_modified());
}

#[test]
fn the_file_beside_the_map_is_watched_and_the_editors_own_saves_are_no_change() {
    let mut window = Window::with_case(MAP);
    window.apply_to_level(LevelEdit::SetSideView(true));
    window.control(Key::S);
    let companion = window.read_text("plain.tmx.warren");
    std::fs::remove_file(window.path("plain.tmx.warren")).unwrap();
    window.wait_until(|window| !window.level().side_view);
    window.write_file("plain.tmx.warren", companion);
    window.wait_until(|window| window.level().side_view);
    assert_eq!(
        window.document().history().labels(),
        ["change level", "reload from disk", "reload from disk"]
    );
}

#[test]
fn keeping_mine_saves_my_map_and_leaves_their_work_on_the_other() {
    let mut window = Window::with_case("two-maps.world");
    let original = window.read_text(MAP);
    paint_first_cell(&mut window);
    window.change_file("objects.tmx", LAST_ROW, THEIR_ROW);
    window.change_file(MAP, LAST_ROW, THEIR_ROW);
    let theirs = window.read_text("objects.tmx");
    let name = "objects.tmx, with one other file,".into();
    let question = Some(Question::ChangedOnDisk { name, is_in_place: true });
    window.wait_until(|window| window.question() == question);
    window.click("Keep mine");
    assert!(window.is_modified());
    window.control(Key::S);
    assert_eq!(window.question(), None);
    assert_eq!(window.read_text(MAP), original.replace(FIRST_ROW, PAINTED_ROW));
    assert_eq!(window.read_text("objects.tmx"), theirs);
}

#[test]
fn a_save_asks_before_it_replaces_a_change_that_was_not_taken() {
    let mut window = Window::with_case(MAP);
    let original = window.read_text(MAP);
    paint_first_cell(&mut window);
    window.change_file(MAP, LAST_ROW, THEIR_ROW);
    wait_for_question(&mut window);
    window.press(Key::Escape);
    window.control(Key::S);
    assert_eq!(window.question(), Some(Question::Overwrite { name: MAP.into() }));
    assert!(window.read_text(MAP).contains(THEIR_ROW));
    window.click("Replace it");
    assert_eq!(window.read_text(MAP), original.replace(FIRST_ROW, PAINTED_ROW));
}

#[test]
fn a_map_that_has_become_unreadable_stays_open_and_can_be_put_back() {
    for opened in [MAP, "two-maps.world"] {
        let mut window = Window::with_case(opened);
        let original = window.read_text(MAP);
        window.write_file(MAP, "<<<<<<< HEAD");
        window.wait_until(|window| window.has_toasted("Another program changed it"));
        assert!(window.is_modified());
        assert_eq!(window.level().name, "plain");
        window.control(Key::S);
        window.click("Replace it");
        assert_eq!(window.read_text(MAP), original);
    }
}
