//! Layers are added, changed, moved and removed as Tiled would do it.

use super::game::{Game, xml_map};
use crate::grid::PixelOffset;
use crate::id::LayerId;
use crate::project::{Edit, ImageLayer, Layer, LayerContent, LevelEdit, Style};
use crate::rules::{LayerSpec, Role};
use crate::tileset::ImageSource;

fn add(game: &mut Game, name: &str, role: Role) {
    let layer = game.level().new_layer(LayerId::named(name), &LayerSpec::new(name, role));
    game.edit_level(LevelEdit::AddLayer { layer: Box::new(layer), position: usize::MAX });
}

fn move_layer(game: &mut Game, name: &str, position: usize, parent: Option<&str>) {
    let parent = parent.map(|parent| game.layer(parent));
    game.edit_level(LevelEdit::MoveLayer { id: game.layer(name), position, parent });
}

fn set_style(game: &mut Game, name: &str, style: Style, locked: bool) {
    let id = game.layer("ground");
    game.edit_level(LevelEdit::StyleLayer { id, style });
    game.edit_level(LevelEdit::ShowLayer { id, visible: style.visible });
    game.edit_level(LevelEdit::LockLayer { id, locked });
    game.edit(&Edit::RenameLayer { level: game.level().id, id, name: name.into() });
}

#[test]
fn a_style_is_written_in_tileds_order_and_goes_again_with_its_defaults() {
    let style = Style {
        visible: false,
        opacity: 0.3_f32.into(),
        offset: PixelOffset::new(0, -4),
        tint: [255, 0, 16],
        parallax: [1.0, 0.5],
        ..Style::PLAIN
    };
    let mut game = Game::team("village.tmx");
    set_style(&mut game, "a<b & \"c\"", style, true);
    let styled = concat!(
        r#"name="a&lt;b &amp; &quot;c&quot;" class="Floor" width="4" height="3" visible="0" locked="1" opacity="0.3" "#,
        r##"tintcolor="#ff0010" offsetx="0" offsety="-4" parallaxy="0.5">"##
    );
    game.assert_saves("village.tmx", &[(r#"name="ground" class="Floor" width="4" height="3">"#, styled)]);

    for name in ["village.tmx", "village.tmj"] {
        let mut game = Game::team(name);
        set_style(&mut game, "ground", style, true);
        game.save();
        game.assert_edits_back(|again| set_style(again, "ground", Style::PLAIN, false));
    }
}

#[test]
fn a_new_layer_takes_the_next_id_and_no_id_is_used_twice() {
    let mut game = Game::case("plain.tmx");
    add(&mut game, "first", Role::Replace);
    let first = " <layer id=\"12\" name=\"first\" width=\"4\" height=\"3\">\n  <data encoding=\"csv\">\n\
                 0,0,0,0,\n0,0,0,0,\n0,0,0,0\n</data>\n </layer>\n</map>";
    game.assert_saves("plain.tmx", &[("nextlayerid=\"12\"", "nextlayerid=\"13\""), ("</map>", first)]);
    assert_eq!(game.source.layer_id(game.level().id, game.layer("first")), Some(12));
    assert_eq!(game.source.layer_id(game.level().id, game.layer("ground")), Some(1));

    game.edit_level(LevelEdit::RemoveLayer(game.layer("first")));
    add(&mut game, "second", Role::Entities);
    let second = " <objectgroup id=\"13\" name=\"second\"/>\n</map>";
    game.assert_saves("plain.tmx", &[("nextlayerid=\"12\"", "nextlayerid=\"14\""), ("</map>", second)]);
}

#[test]
fn a_moved_layer_keeps_its_text_at_another_depth() {
    let mut game = Game::team("village.tmx");
    move_layer(&mut game, "ground", 0, None);
    game.save();
    let moved = "\n <layer id=\"1\" name=\"ground\" class=\"Floor\" width=\"4\" height=\"3\">\n  <properties>\n   \
                 <property name=\"depth\" type=\"int\" value=\"2\"/>\n  </properties>\n  <data encoding=\"csv\">\n\
                 1,2,3,4,\n4,5,6,7,\n7,8,1,12\n</data>\n </layer>\n <imagelayer";
    assert!(game.text("village.tmx").contains(moved));
    assert!(game.text("village.tmx").contains("\n <group id=\"2\" name=\"land\"/>\n"));

    for name in ["village.tmx", "village.tmj"] {
        let mut game = Game::team(name);
        move_layer(&mut game, "ground", 0, None);
        move_layer(&mut game, "things", 0, Some("land"));
        game.save();
        game.assert_edits_back(|again| {
            move_layer(again, "things", 3, None);
            move_layer(again, "ground", 0, Some("land"));
        });
    }
}

#[test]
fn comments_and_unknown_elements_stay_when_layers_come_and_go() {
    let layers = " <!-- a -->\n <objectgroup id=\"1\" name=\"a\"/>\n <future x='1'/>\n <!-- b -->\n \
                  <objectgroup id=\"2\" name=\"b\" glow='2'><sparkle/></objectgroup>";
    let mut game = Game::with_files("a.tmx", &[("a.tmx", &xml_map(layers))]);
    game.edit_level(LevelEdit::RemoveLayer(game.layer("a")));
    game.edit_level(LevelEdit::ShowLayer { id: game.layer("b"), visible: false });
    let replacements =
        [("\n <objectgroup id=\"1\" name=\"a\"/>", ""), ("\"b\" glow", "\"b\" visible=\"0\" glow")];
    game.assert_saves("a.tmx", &replacements);
}

#[test]
fn a_duplicate_has_all_that_its_original_has_but_for_the_ids() {
    let mut game = Game::team("village.tmx");
    game.edit_level(LevelEdit::DuplicateLayer { id: game.layer("ground"), copy: LayerId(1) });
    game.edit_level(LevelEdit::DuplicateLayer { id: game.layer("things"), copy: LayerId(2) });
    let text = game.text("village.tmx");
    let element =
        |start: &str, end: &str| text[text.find(start).unwrap()..text.find(end).unwrap()].to_owned();
    let ground =
        element("  <layer", " </group>").replace("id=\"1\" name=\"ground\"", "id=\"9\" name=\"ground 2\"");
    let mut things = element(" <objectgroup id=\"3\"", " <objectgroup id=\"4\"");
    for (old, new) in
        [("3\" name=\"things", "10\" name=\"things 2"), ("7", "20"), ("4", "21"), ("11", "22"), ("12", "23")]
    {
        things = things.replace(&format!(" id=\"{old}\""), &format!(" id=\"{new}\""));
    }
    let replacements = [
        ("nextlayerid=\"9\" nextobjectid=\"20\"", "nextlayerid=\"11\" nextobjectid=\"24\""),
        (" </group>", &format!("{ground} </group>")),
        (
            " <objectgroup id=\"4\"",
            &format!("{} <objectgroup id=\"4\"", things.replace("value=\"7\"", "value=\"20\"")),
        ),
    ];
    game.assert_saves("village.tmx", &replacements);
}

#[test]
fn an_image_layer_refers_to_its_picture_where_that_lies() {
    let mut game = Game::team("village.tmx");
    let picture = game.level().layer_named("sky").unwrap().image().unwrap().picture;
    let layer =
        Layer::new(LayerId(1), "fog", LayerContent::Image(ImageLayer { picture, repeat: [true, false] }));
    game.edit_level(LevelEdit::AddLayer { layer: Box::new(layer), position: usize::MAX });
    let fog = " <imagelayer id=\"9\" name=\"fog\" repeatx=\"1\">\n  \
               <image source=\"../cases/large.png\" width=\"128\" height=\"64\"/>\n </imagelayer>\n</map>";
    game.assert_saves("village.tmx", &[("nextlayerid=\"9\"", "nextlayerid=\"10\""), ("</map>", fog)]);

    let mut game = Game::team("village.tmx");
    let wide = game.path("../cases/wide.png").canonicalize().unwrap();
    game.change_tileset("large", |picture| *picture.sources_mut()[0] = ImageSource::File(wide));
    game.assert_saves(
        "village.tmx",
        &[(r#"large.png" width="128" height="64""#, r#"wide.png" width="96" height="32""#)],
    );
}

#[test]
fn new_text_has_the_indentation_and_the_line_ends_of_its_file() {
    let head =
        r#"<map version="1.0" orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">"#;
    let tabs = format!("{head}\r\n\t<objectgroup name=\"a\" />\r\n</map>\r\n");
    let in_tabs = "\t<layer name=\"new\" width=\"2\" height=\"1\">\r\n\t\t<data encoding=\"csv\">\r\n0,0\r\n</data>\r\n\t</layer>\r\n</map>";
    let minified = format!("{head}<objectgroup name=\"a\"/></map>");
    let in_minified =
        "<layer name=\"new\" width=\"2\" height=\"1\"><data encoding=\"csv\">0,0</data></layer></map>";
    for (text, added) in [(tabs, in_tabs), (minified, in_minified)] {
        let mut game = Game::with_files("a.tmx", &[("a.tmx", &text)]);
        add(&mut game, "new", Role::Replace);
        game.assert_saves("a.tmx", &[("</map>", added)]);
    }

    let json = r#"{"height":1,"layers":[],"nextlayerid":1,"orientation":"orthogonal","tileheight":8,"tilewidth":8,"width":2}"#;
    let mut game = Game::with_files("a.json", &[("a.json", json)]);
    add(&mut game, "new", Role::Replace);
    let layer = r#"[{"data":[0,0],"height":1,"id":1,"name":"new","opacity":1,"type":"tilelayer","visible":true,"width":2,"x":0,"y":0}]"#;
    game.assert_saves("a.json", &[("[]", layer), ("\"nextlayerid\":1", "\"nextlayerid\":2")]);
}

#[test]
fn an_old_object_layer_gets_new_attributes_after_its_size() {
    let map = xml_map(r#" <objectgroup name="a" width="9" height="9"/>"#);
    let mut game = Game::with_files("a.tmx", &[("a.tmx", &map)]);
    game.edit_level(LevelEdit::ShowLayer { id: game.layer("a"), visible: false });
    game.assert_saves("a.tmx", &[(r#"height="9""#, r#"height="9" visible="0""#)]);
}
