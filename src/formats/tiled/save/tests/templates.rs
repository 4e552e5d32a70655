//! Templates are offered, made, changed and detached; text and the drawing order are edited.

use super::game::Game;
use crate::field::Field;
use crate::formats::tiled::{ObjectTemplate, TextObject, detached, making_template, new_template_file};
use crate::grid::{Extent, Point};
use crate::id::EntityId;
use crate::project::{Entity, LevelEdit, Restack};

const TORCH: u32 = 12;

fn template_names(game: &Game) -> Vec<&str> {
    ObjectTemplate::all(&game.project).map(|template| template.stamp.name.as_str()).collect()
}

fn make_template(game: &mut Game, id: u32, name: &str) {
    let file = new_template_file(&game.project, name, &game.path(""));
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    game.edit(&making_template(&game.project, game.level(), &game.entity(id), &file).unwrap());
}

fn place(game: &mut Game, like: u32, id: u32) {
    let template = ObjectTemplate::of(&game.project, &game.entity(like)).unwrap();
    let instance = template.instance(&game.project, game.level());
    let entity = Entity { id: EntityId(id), position: Point::new(1.0, 0.0), ..instance };
    game.edit_level(LevelEdit::put_entity(entity));
}

#[test]
fn a_new_template_is_a_file_of_its_own_and_stays_on_offer_without_instances() {
    let mut game = Game::team("village.tmx");
    make_template(&mut game, 11, "torch");
    place(&mut game, 11, 0xbeef_0000);
    game.save();
    let template = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<template>\n \
                    <tileset firstgid=\"1\" source=\"sheet.tsx\"/>\n \
                    <object gid=\"3\" width=\"16\" height=\"16\"/>\n</template>\n";
    assert_eq!(game.text("torch-2.tx"), template);
    let replacements = [
        ("nextobjectid=\"20\"", "nextobjectid=\"21\""),
        (r#"gid="3" x="16" y="32" width="16" height="16""#, r#"template="torch-2.tx" x="16" y="32""#),
        ("y=\"48\"/>\n", "y=\"48\"/>\n  <object id=\"20\" template=\"torch-2.tx\" x=\"16\" y=\"16\"/>\n"),
    ];
    game.assert_replaced("village.tmx", &replacements);

    let mut again = game.reopened();
    again.edit_level(LevelEdit::RemoveEntities(vec![EntityId(11), EntityId(20)]));
    again.save();
    assert_eq!(template_names(&again.reopened()), ["torch-2.tx", "torch.tx"]);
}

#[test]
fn every_shape_comes_back_from_its_template() {
    for (name, id) in [("village.tmx", 7), ("village.tmx", 4), ("village.tmj", 7), ("village.tmj", TORCH)] {
        let mut game = Game::team(name);
        make_template(&mut game, id, "new");
        game.save();
        let again = game.reopened();
        let (opened, made) = (again.entity(id), game.entity(id));
        assert_eq!(ObjectTemplate::of(&again.project, &opened).unwrap().stamp.name, "new.tx");
        assert_eq!(
            (opened.outline(), opened.rotation, opened.kind, opened.sprite, opened.fields),
            (made.outline(), made.rotation, made.kind, made.sprite, made.fields)
        );
    }
}

#[test]
fn a_path_in_a_new_template_counts_from_its_own_folder() {
    let mut game = Game::case("objects.tmx");
    make_template(&mut game, 9, "note");
    game.save();
    assert!(game.text("templates/note.tx").contains(r#"type="file" value="../sheet.png""#));
    assert!(game.reopened().source.missing_files().is_empty());
}

#[test]
fn a_tile_of_an_embedded_tileset_makes_no_template() {
    let mut game = Game::case("objects.tmx");
    make_template(&mut game, 17, "chest");
    game.save();
    assert!(game.changed_files().is_empty());
    assert!(game.warnings[0].contains("has no file of its own"));
}

#[test]
fn instances_follow_an_updated_template_but_keep_their_overrides() {
    let mut game = Game::team("village.tmx");
    place(&mut game, TORCH, 0xbeef_0000);
    game.change_entity(0xbeef_0000, |torch| _ = torch.fields.insert("radius".into(), Field::Integer(1)));
    game.change_entity(TORCH, |torch| {
        torch.size.width = 2.0;
        torch.fields.insert("radius".into(), Field::Integer(9));
    });
    let model = game.entity(TORCH);
    let template = ObjectTemplate::of(&game.project, &model).unwrap();
    game.edit(&template.updating(&game.project, game.level(), &model));
    game.save();
    game.assert_replaced("torch.tx", &[("width=\"16\"", "width=\"32\""), ("\"3\"", "\"9\"")]);
    assert!(game.text("village.tmx").contains(r#"<object id="12" template="torch.tx" x="32" y="48"/>"#));
    let other = game.reopened().entity(20);
    assert_eq!((other.size, &other.fields["radius"]), (Extent::new(2.0, 1.0), &Field::Integer(1)));
}

#[test]
fn a_detached_instance_states_all_its_values() {
    let mut game = Game::team("village.tmx");
    game.change_entity(TORCH, |torch| *torch = detached(torch));
    let whole = "name=\"torch\" type=\"Light\" gid=\"6\" x=\"32\" y=\"48\" width=\"16\" height=\"16\">\n   \
                 <properties>\n    <property name=\"radius\" type=\"int\" value=\"3\"/>\n   </properties>\n  </object>";
    game.assert_saves("village.tmx", &[(r#"template="torch.tx" x="32" y="48"/>"#, whole)]);
}

#[test]
fn text_is_written_and_edited_in_both_syntaxes() {
    for name in ["village.tmx", "village.tmj"] {
        let mut game = Game::team(name);
        let first = TextObject { words: "A <b>\n& c".into(), bold: true, ..TextObject::default() };
        game.change_entity(4, |sign| first.put_on(sign));
        game.save();
        let mut again = game.reopened();
        assert_eq!(TextObject::of(&again.entity(4)).as_ref(), Some(&first));

        let second = TextObject {
            words: "12".into(),
            colour: [1, 2, 3, 4],
            vertical: "bottom",
            ..TextObject::default()
        };
        again.change_entity(4, |sign| second.put_on(sign));
        again.save();
        assert_eq!(TextObject::of(&again.reopened().entity(4)), Some(second));
    }
}

#[test]
fn raising_passes_the_next_overlapping_object_and_makes_the_layer_drawn_as_listed() {
    let restacking = |game: &Game, id: u32, restack| {
        let layer = game.level().layer_named("things").unwrap();
        game.project.restacking(game.level(), layer, &[EntityId(id)].into(), restack)
    };
    let mut game = Game::team("village.tmx");
    assert_eq!(restacking(&game, TORCH, Restack::ToTop), None);
    assert_eq!(restacking(&game, TORCH, Restack::Lower), None);
    game.edit_level(restacking(&game, 7, Restack::Raise).unwrap());
    game.save();
    assert!(game.text("village.tmx").contains(r#"<objectgroup draworder="index" id="3""#));
    let order: Vec<_> = game.reopened().level().entities().map(|entity| entity.id.0).collect();
    assert_eq!(order, [4, 11, 7, TORCH]);
}
