use super::*;
use crate::grid::Size;

fn modified() -> Window {
    let mut window = Window::new();
    window.click("Hide wall");
    window
}

#[test]
fn a_project_is_saved_and_opened() {
    let mut window = modified();
    let saved = window.document().project().clone();
    window.answer("던전");
    window.control(Key::S);
    assert_eq!(window.editor().title, "던전 - Warren");
    window.control(Key::N);
    assert_ne!(*window.document().project(), saved);
    window.answer("던전.warren");
    window.clicks(&["File", "Open…"]);
    assert_eq!(*window.document().project(), saved);
}

#[test]
fn every_export_is_in_the_menu() {
    let mut window = Window::new();
    let exports = [
        ("Tiled map", "tmx", "<?xml"),
        ("Tiled JSON", "tmj", "{"),
        ("Picture", "png", "\u{fffd}PNG"),
        ("Numbers", "csv", "0,0"),
        ("Text terrain", "txt", EXAMPLE),
        ("Godot scene", "tscn", "[gd_scene"),
        ("LDtk project", "ldtk", "{\"__header__"),
    ];
    for (label, extension, start) in exports {
        window.answer(format!("out.{extension}"));
        window.clicks(&["Export", &format!("{label} (.{extension})…")]);
        assert!(
            String::from_utf8_lossy(&std::fs::read(window.path(format!("out.{extension}"))).unwrap())
                .starts_with(start)
        );
    }
}

#[test]
fn failures_name_the_file_and_lose_nothing() {
    let mut window = modified();
    let open = window.document().project().clone();
    std::fs::write(window.path("cut.warren"), "{\"format\": ").unwrap();
    std::fs::write(window.path("fake.png"), "text").unwrap();
    for (file, labels) in [
        ("cut.warren", &["File", "Open…", "Discard"][..]),
        ("absent/a.warren", &["File", "Save"]),
        ("fake.png", &["Load sheet…"]),
    ] {
        window.answer(file);
        window.clicks(labels);
        assert!(window.toasts()[0].contains(file));
        assert!(*window.document().project() == open && window.document().is_modified());
    }
}

#[test]
fn a_name_typed_with_no_extension_replaces_no_file_unasked() {
    let mut window = modified();
    std::fs::write(window.path("old.warren"), "precious").unwrap();
    window.answer("old");
    window.control(Key::S);
    assert_eq!(std::fs::read_to_string(window.path("old.warren")).unwrap(), "precious");
}

#[test]
fn quitting_with_changes_asks_first() {
    let mut window = modified();
    window.control(Key::Q);
    window.click("Cancel");
    window.control(Key::Q);
    window.click("Save changes");
    assert!(!window.editor().may_close, "the file dialog was cancelled");
    window.answer("a.warren");
    window.control(Key::Q);
    window.click("Save changes");
    assert!(window.editor().may_close && window.path("a.warren").exists());
}

#[test]
fn a_png_becomes_a_tileset_with_its_size_margin_and_spacing() {
    let mut window = Window::new();
    let first = window.document().project().clone();
    image::RgbaImage::from_pixel(103, 78, [9, 200, 9, 255].into()).save(window.path("own.png")).unwrap();
    window.answer("own.png");
    window.click("Load sheet…");
    for (field, text) in [("Tile width", "24"), ("Margin", "2"), ("Tile spacing", "1")] {
        window.type_into(field, text);
    }
    assert!(window.shows("103×78 pixels, 4×3 tiles"));
    window.click("Add tileset");
    assert_eq!(window.document().level().cell_size, Size::square(24));
    window.click_tile(Cell::new(1, 1), 4);
    window.stroke(&[[4, 4]]);
    let tile = window
        .document()
        .level()
        .layer_named("floor")
        .unwrap()
        .tiles
        .painted()
        .get(Cell::new(4, 4))
        .tile()
        .unwrap();
    assert_eq!(window.editor().art.sheets.locate(tile).unwrap().1.min, Cell::new(27, 27));
    (0..2).for_each(|_| window.control(Key::Z));
    assert_eq!(*window.document().project(), first);
}

#[test]
fn rules_go_to_a_file_and_come_back_pointed_at_another_sheet() {
    let mut window = Window::new();
    let names = window.document().names();
    image::RgbaImage::new(256, 96).save(window.path("other.png")).unwrap();
    window.answer("other.png");
    window.clicks(&["Tileset settings", "Replace image…", "Apply"]);
    window.answer("mine.json");
    window.clicks(&["Rules", "Save rules…", "Look", "cave"]);
    assert_ne!(window.document().names(), names);
    window.answer("mine.json");
    window.click("Load rules…");
    assert_eq!(window.document().names(), names);
    let floor = window.document().project().rules.slot_tile("floor").unwrap();
    assert_eq!(window.editor().art.sheets.locate(floor).unwrap().0.tiles(), Size::new(16, 6));
}
