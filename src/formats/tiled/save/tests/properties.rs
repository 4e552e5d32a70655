//! Properties that have parts, or a type from the project: classes, lists and enums.

use super::game::{Game, xml_map};
use crate::field::{Field, FieldType};
use crate::project::LevelEdit;

const PROJECT: &str = r#"{"propertyTypes": [
    {"id": 1, "name": "Way", "type": "enum", "storageType": "int", "values": ["up", "down"]},
    {"id": 2, "name": "Wind", "type": "class", "members": [
        {"name": "force", "type": "int", "value": 1},
        {"name": "way", "type": "int", "propertyType": "Way", "value": 0}]}]}"#;

const JSON_MAP: &str = r#"{ "height":1,
 "layers":[],
 "orientation":"orthogonal",
 "properties":[
        {
         "name":"wind",
         "propertytype":"Wind",
         "type":"class",
         "value":
            {

            }
        }],
 "tileheight":8,
 "tilewidth":8,
 "version":"1.10",
 "width":1
}"#;

fn open(name: &str, text: &str) -> Game {
    Game::with_files(name, &[(name, text), ("a.tiled-project", PROJECT)])
}

fn with_properties(properties: &str) -> Game {
    open(
        "a.tmx",
        &xml_map("").replace(" <tileset", &format!(" <properties>\n{properties}\n </properties>\n <tileset")),
    )
}

fn set(game: &mut Game, name: &str, value: Field) {
    let mut fields = game.level().fields.clone();
    fields.insert(name.into(), value);
    game.edit_level(LevelEdit::SetFields(fields));
}

fn way(option: &str) -> Field {
    Field::Enum { of: "Way".into(), value: option.into() }
}

#[test]
fn a_class_states_only_the_members_that_differ_from_its_defaults() {
    let mut game = with_properties(r#"  <property name="wind" type="class" propertytype="Wind"/>"#);
    set(&mut game, "wind.way", way("down"));
    let members = "\"Wind\">\n   <properties>\n    <property name=\"way\" type=\"int\" propertytype=\"Way\" value=\"1\"/>\n   \
                   </properties>\n  </property>";
    game.assert_saves("a.tmx", &[("\"Wind\"/>", members)]);
    game.assert_edits_back(|again| set(again, "wind.way", way("up")));

    let mut game = open("a.tmj", JSON_MAP);
    set(&mut game, "wind.way", way("down"));
    game.assert_saves("a.tmj", &[("{\n\n", "{\n             \"way\":1\n")]);
    game.assert_edits_back(|again| set(again, "wind.way", way("up")));
}

#[test]
fn a_list_changes_item_by_item() {
    let item = |value: i64| format!("\n   <item type=\"int\" value=\"{value}\"/>");
    let list = |values: &[i64]| {
        Field::List(FieldType::Integer, values.iter().copied().map(Field::Integer).collect())
    };
    let mut game = with_properties(&format!(
        "  <property name=\"waves\" type=\"list\">{}{}\n  </property>",
        item(1),
        item(2)
    ));
    set(&mut game, "waves", list(&[1, 5, 6]));
    game.assert_saves("a.tmx", &[(&item(2), &[item(5), item(6)].concat())]);
    game.assert_edits_back(|again| set(again, "waves", list(&[1, 2])));
}

#[test]
fn a_value_is_replaced_wherever_the_file_has_it() {
    for stored in [r#" value="a&#10;b"/>"#, ">a</property>", "><![CDATA[a\nb]]></property>"] {
        let mut game = with_properties(&format!("  <property name=\"note\"{stored}"));
        set(&mut game, "note", Field::Text("c\nd".into()));
        game.assert_saves("a.tmx", &[(stored, ">c\nd</property>")]);
        set(&mut game, "note", Field::Text(String::new()));
        game.assert_saves("a.tmx", &[(stored, r#" value=""/>"#)]);
    }
}
