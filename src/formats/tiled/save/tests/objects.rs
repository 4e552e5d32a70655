//! An edit to an object changes only the members that it reaches.

use super::game::{Game, xml_map};
use crate::field::{Field, Reference};
use crate::grid::{Cell, Extent, Outline, Point, Shape, Vector};
use crate::id::EntityId;
use crate::project::{Edit, Entity, EntityKind, EntitySprite, LevelEdit};

const VILLAGES: [&str; 2] = ["village.tmx", "village.tmj"];

fn set_field(game: &mut Game, id: u32, name: &str, value: Option<Field>) {
    game.change_entity(id, |entity| match value {
        Some(value) => _ = entity.fields.insert(name.into(), value),
        None => _ = entity.fields.remove(name),
    });
}

fn move_point(entity: &mut Entity, index: usize, by: Vector) {
    let mut points = entity.outline().control_points();
    points[index] += by;
    *entity = entity.clone().with_outline(Outline::through(&points, &entity.shape));
}

fn new_crate(game: &mut Game, id: u32) -> Entity {
    let kind = EntityKind::new("Crate");
    let entity = Entity { sprite: EntitySprite::None, ..kind.instance(EntityId(id), Cell::new(1, 2)) };
    game.edit(&Edit::PutKind(Box::new(kind)));
    entity
}

#[test]
fn a_move_changes_the_position_alone() {
    let mut game = Game::team("village.tmx");
    for id in [7, 4, 11, 12] {
        game.change_entity(id, |entity| entity.position.x += 100.0);
    }
    let replacements = [
        ("x=\"20\"", "x=\"1620\""),
        ("x=\"46.3333\"", "x=\"1646.3333\""),
        ("x=\"16\"", "x=\"1616\""),
        ("x=\"32\"", "x=\"1632\""),
    ];
    game.assert_saves("village.tmx", &replacements);
    game.assert_edits_back(|again| {
        for id in [7, 4, 11, 12] {
            again.change_entity(id, |entity| entity.position.x -= 100.0);
        }
    });
}

#[test]
fn a_polyline_keeps_its_origin_when_a_point_is_moved() {
    let mut game = Game::case("objects.tmx");
    game.change_entity(31, |route| move_point(route, 0, Vector::new(-1.0, 0.5)));
    game.assert_saves("objects.tmx", &[("points=\"-8,4 ", "points=\"-24,12 ")]);
    game.assert_edits_back(|again| {
        again.change_entity(31, |route| move_point(route, 0, Vector::new(1.0, -0.5)))
    });
}

#[test]
fn a_resized_tile_object_is_placed_by_its_tilesets_alignment() {
    let mut game = Game::case("objects.tmx");
    game.change_entity(17, |chest| chest.size = Extent::new(2.0, 1.0));
    game.assert_saves("objects.tmx", &[(r#"x="40" y="24" width="16""#, r#"x="48" y="24" width="32""#)]);
}

#[test]
fn an_object_that_is_far_away_or_inside_out_keeps_its_numbers() {
    let objects = r#" <objectgroup id="1" name="a">
  <object id="1" x="1e12" y="0.1234567891"/>
  <object id="2" x="32" y="32" width="-16" height="8"/>
 </objectgroup>"#;
    let mut game = Game::with_files("a.tmx", &[("a.tmx", &xml_map(objects))]);
    game.change_entity(1, |far| far.visible = false);
    game.change_entity(2, |inverted| inverted.position.y += 1.0);
    game.assert_saves("a.tmx", &[("891\"", "891\" visible=\"0\""), ("y=\"32\"", "y=\"48\"")]);

    game.change_entity(1, |far| far.position.x = 1.0);
    game.change_entity(2, |inverted| inverted.size.height = 1.0);
    let inverted = (r#"x="32" y="32" width="-16" height="8""#, r#"x="16" y="48" width="16" height="16""#);
    game.assert_saves("a.tmx", &[("1e12", "16"), ("891\"", "891\" visible=\"0\""), inverted]);
}

#[test]
fn a_new_object_takes_the_next_id_and_can_be_referred_to() {
    let mut game = Game::team("village.tmx");
    let entity = Entity { shape: Shape::Ellipse, ..new_crate(&mut game, 0xdead_beef) };
    game.edit_level(LevelEdit::PutEntities { layer: Some(game.layer("spare")), entities: vec![entity] });
    let target = Reference { level: game.level().id, entity: EntityId(0xdead_beef) };
    set_field(&mut game, 4, "target", Some(Field::Reference(Some(target))));
    let spare = "name=\"spare\">\n  <object id=\"20\" type=\"Crate\" x=\"16\" y=\"32\" width=\"16\" height=\"16\">\n   \
                 <ellipse/>\n  </object>\n </objectgroup>";
    let replacements = [
        ("nextobjectid=\"20\"", "nextobjectid=\"21\""),
        ("value=\"7\"", "value=\"20\""),
        ("name=\"spare\"/>", spare),
    ];
    game.assert_saves("village.tmx", &replacements);
    assert_eq!(game.source.object_id(target.level, target.entity), Some(20));
    game.assert_edits_back(|again| {
        again.edit_level(LevelEdit::RemoveEntities(vec![EntityId(20)]));
        set_field(
            again,
            4,
            "target",
            Some(Field::Reference(Some(Reference { entity: EntityId(7), ..target }))),
        );
    });
}

#[test]
fn an_object_keeps_its_text_in_another_layer() {
    let move_to = |game: &mut Game, layer: &str| {
        let entities = vec![game.entity(12)];
        game.edit_level(LevelEdit::RemoveEntities(vec![EntityId(12)]));
        game.edit_level(LevelEdit::PutEntities { layer: Some(game.layer(layer)), entities });
    };
    let mut game = Game::team("village.tmx");
    move_to(&mut game, "spare");
    let torch = "  <object id=\"12\" template=\"torch.tx\" x=\"32\" y=\"48\"/>\n";
    game.assert_saves(
        "village.tmx",
        &[(torch, ""), ("\"spare\"/>", &format!("\"spare\">\n{torch} </objectgroup>"))],
    );
    for name in VILLAGES {
        let mut game = Game::team(name);
        move_to(&mut game, "spare");
        game.save();
        game.assert_edits_back(|again| move_to(again, "things"));
    }
}

#[test]
fn properties_of_every_type_come_and_go() {
    let fields = [
        ("a", Field::Bool(true)),
        ("b", Field::Colour([1, 2, 3, 4])),
        ("u", Field::Float(2.0)),
        ("v", Field::Multiline("é <1>\n2".into())),
        ("z", Field::Integer(-3)),
    ];
    let mut game = Game::team("village.tmx");
    for (name, field) in fields.clone() {
        set_field(&mut game, 4, name, Some(field));
    }
    set_field(&mut game, 4, "words", Some(Field::Text("short".into())));
    let replacements = [
        (
            "<property name=\"target\"",
            "<property name=\"a\" type=\"bool\" value=\"true\"/>\n    \
          <property name=\"b\" type=\"color\" value=\"#04010203\"/>\n    <property name=\"target\"",
        ),
        (
            "<property name=\"words\">Keep\nout &amp; away</property>",
            "<property name=\"u\" type=\"float\" value=\"2\"/>\n    \
          <property name=\"v\">é &lt;1&gt;\n2</property>\n    <property name=\"words\" value=\"short\"/>\n    \
          <property name=\"z\" type=\"int\" value=\"-3\"/>",
        ),
    ];
    game.assert_saves("village.tmx", &replacements);

    for name in VILLAGES {
        let mut game = Game::team(name);
        let first_fields = [4, 7].map(|id| (id, game.entity(id).fields));
        game.change_entity(4, |sign| {
            sign.fields = fields.clone().map(|(name, field)| (name.to_owned(), field)).into()
        });
        set_field(&mut game, 7, "speed", Some(Field::Float(0.1)));
        game.save();
        assert_eq!(game.reopened().entity(4).fields, game.entity(4).fields);
        game.assert_edits_back(|again| {
            for (id, fields) in first_fields {
                again.change_entity(id, |entity| entity.fields = fields);
            }
        });
    }
}

#[test]
fn only_what_differs_from_the_class_or_the_tile_is_written() {
    let own = |name: &str, value: i64| {
        format!(
            "height=\"16\">\n   <properties>\n    <property name=\"{name}\" type=\"int\" value=\"{value}\"/>\n   </properties>\n  </object>\n"
        )
    };
    for (case, id, name, inherited) in
        [("classes/door.tmx", 1, "strength", 30), ("objects.tmx", 17, "gold", 5)]
    {
        let file = case.trim_start_matches("classes/");
        let mut game = Game::case(case);
        set_field(&mut game, id, name, Some(Field::Integer(inherited)));
        game.save();
        assert!(game.changed_files().is_empty());
        set_field(&mut game, id, name, Some(Field::Integer(7)));
        game.assert_saves(file, &[("height=\"16\"/>\n", &own(name, 7))]);
        game.assert_edits_back(|again| set_field(again, id, name, Some(Field::Integer(inherited))));
    }
}

#[test]
fn an_instance_states_only_its_overrides() {
    let change = |game: &mut Game, column, width, radius| {
        let tile = game.tile("sheet", column, 1);
        game.change_entity(12, |torch| {
            torch.sprite = EntitySprite::Own(tile);
            torch.size.width = width;
            torch.visible = radius == 3;
            torch.fields.insert("radius".into(), Field::Integer(radius));
        });
    };
    let mut game = Game::team("village.tmx");
    change(&mut game, 2, 2.0, 9);
    let overrides = "gid=\"7\" x=\"32\" y=\"48\" width=\"32\" height=\"16\" visible=\"0\">\n   <properties>\n    \
                     <property name=\"radius\" type=\"int\" value=\"9\"/>\n   </properties>\n  </object>";
    game.assert_saves("village.tmx", &[("x=\"32\" y=\"48\"/>", overrides)]);
    for name in VILLAGES {
        let mut game = Game::team(name);
        change(&mut game, 2, 2.0, 9);
        game.save();
        game.assert_edits_back(|again| change(again, 1, 1.0, 3));
    }
}

#[test]
fn what_an_instance_cannot_do_without_is_warned_of() {
    let mut game = Game::team("village.tmx");
    set_field(&mut game, 12, "radius", None);
    game.save();
    assert!(game.changed_files().is_empty());
    assert_eq!(
        game.warnings,
        ["object 12 of \"village\" keeps the property \"radius\", since its template has it"]
    );

    game.change_entity(12, |torch| torch.sprite = EntitySprite::None);
    let whole = r#"name="torch" type="Light" x="32" y="32" width="16" height="16""#;
    game.assert_saves("village.tmx", &[(r#"template="torch.tx" x="32" y="48""#, whole)]);
    assert!(game.warnings[0].contains("no longer an instance"));
}

#[test]
fn a_class_has_the_name_that_the_files_version_gives_it() {
    let objects = " <objectgroup id=\"1\" name=\"a\">\n  <object id=\"1\" x=\"0\" y=\"0\"/>\n </objectgroup>";
    for (version, key) in [("1.8", "type"), ("1.9", "class"), ("1.10", "type")] {
        let text = xml_map(objects).replace("1.10", version);
        let mut game = Game::with_files("a.tmx", &[("a.tmx", &text)]);
        let kind = new_crate(&mut game, 0).kind;
        game.change_entity(1, |entity| entity.kind = kind);
        game.assert_saves("a.tmx", &[("<object id=\"1\"", &format!("<object id=\"1\" {key}=\"Crate\""))]);
    }
}

#[test]
fn an_object_of_an_old_map_gets_an_id_only_when_it_is_referred_to() {
    let objects = " <objectgroup name=\"a\">\n  <object x=\"1\" y=\"0\"/>\n  <object x=\"2\" y=\"0\"/>\n </objectgroup>";
    let text = xml_map(objects).replace(" nextlayerid=\"12\" nextobjectid=\"40\"", "");
    let mut game = Game::with_files("a.tmx", &[("a.tmx", &text)]);
    let [first, second] = [0, 1].map(|index| game.level().entities().nth(index).unwrap().id);
    game.change_entity(first.0, |entity| entity.position = Point::new(1.0, 0.0));
    let target = Field::Reference(Some(Reference { level: game.level().id, entity: second }));
    game.edit_level(LevelEdit::SetFields([("boss".to_owned(), target)].into()));
    let head = "infinite=\"0\" nextobjectid=\"2\">\n <properties>\n  <property name=\"boss\" type=\"object\" value=\"1\"/>\n </properties>";
    game.assert_saves(
        "a.tmx",
        &[("infinite=\"0\">", head), (" x=\"1\"", " x=\"16\""), (" x=\"2\"", " id=\"1\" x=\"2\"")],
    );
    assert_eq!(game.source.object_id(game.level().id, first), None);
}

#[test]
fn json_from_before_1_2_keeps_its_properties_by_name() {
    let text = concat!(
        r#"{"height":1,"layers":[{"name":"a","objects":[{"id":1,"properties":{"hp":1},"propertytypes":{"hp":"int"},"#,
        r#""x":0,"y":0}],"type":"objectgroup"}],"orientation":"orthogonal","tileheight":8,"tilewidth":8,"version":1,"width":2}"#
    );
    let mut game = Game::with_files("a.json", &[("a.json", text)]);
    set_field(&mut game, 1, "name", Some(Field::Text("Bo".into())));
    game.assert_saves(
        "a.json",
        &[(r#""hp":1"#, r#""hp":1,"name":"Bo""#), (r#""hp":"int""#, r#""hp":"int","name":"string""#)],
    );
}

#[test]
fn a_position_in_json_keeps_its_last_digit_through_a_move() {
    let text = Game::team("endless.tmj").text("endless.tmj").replace("\"x\":-8", "\"x\":98.4987608686521");
    let mut game = Game::with_files("a.tmj", &[("a.tmj", &text)]);
    game.change_entity(1, |entity| entity.position.x += 1.0);
    game.assert_saves("a.tmj", &[("98.4987608686521", "114.4987608686521")]);
    game.assert_edits_back(|again| again.change_entity(1, |entity| entity.position.x -= 1.0));
}
