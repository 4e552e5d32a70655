//! Adding and renaming what rules and entities refer to by id: slots, entity kinds, fields and groups.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::driver::{Window, numbered_sheet};
use crate::grid::PixelSize;
use crate::id::TilesetId;
use crate::project::Edit;
use crate::rules::{Group, RuleEdit};
use crate::tileset::{ImageSource, Images, Picture, Tile, Tileset};

/// The name of what the rule's last output places.
fn placed_by<'a>(window: &'a Window, rule: &str) -> &'a str {
    let output = window.rule(rule).outputs.last().unwrap();
    window.project().rules.slots.name_of(output.variants[0].slot.unwrap())
}

#[test]
fn a_rule_places_an_entity_kind_and_each_choice_is_one_undo_step() {
    let mut window = Window::with_example();
    let before = window.project().clone();
    window.clicks(&["Rules", "Rule left", "Output layer", "object"]);
    let first_kind = window.project().kinds[0].name.clone();
    assert_eq!(placed_by(&window, "left"), first_kind);

    window.clicks(&["Slot", "monster"]);
    assert_eq!(placed_by(&window, "left"), "monster");
    let slots = &window.project().rules.slots;
    assert!(!slots.is_declared("monster"));
    assert!(slots.named(&first_kind).is_none());

    window.undo(2);
    assert_eq!(*window.project(), before);
}

#[test]
fn a_new_slot_does_not_take_the_place_of_a_renamed_one() {
    let mut window = Window::with_example();
    window.clicks(&["Slots", "Add slot"]);
    window.type_into("Slot name", "lamp");
    window.click("Add slot");
    let slots = &window.project().rules.slots;
    assert!(slots.is_declared("lamp"));
    assert!(slots.is_declared("slot"));
}

#[test]
fn a_new_kind_or_field_does_not_take_the_place_of_a_renamed_one() {
    let mut window = Window::with_example();
    window.click("Add entity kind");
    window.type_into("Kind name", "guard");
    window.click("Add field");
    window.type_into("Name of field", "rank");
    window.clicks(&["Add field", "Add entity kind"]);

    assert!(window.project().kind_named("thing").is_some());
    let guard = window.project().kind_named("guard").unwrap();
    let field_names: Vec<_> = guard.fields.iter().map(|field| field.name.as_str()).collect();
    assert_eq!(field_names, ["field", "rank"]);
}

#[test]
fn a_removed_slot_leaves_the_list_although_rules_still_use_it() {
    let mut window = Window::with_example();
    window.clicks(&["Slots", "Slot cliff_0", "Remove slot"]);
    assert!(window.project().rules.slots.named("cliff_0").is_some());
    assert!(!window.shows("Slot cliff_0"));
    assert!(!window.shows("Slot name"));
}

#[test]
fn only_an_exclusive_group_says_that_it_replaces_other_rules() {
    let mut window = Window::with_example();
    window.clicks(&["Rules", "Groups", "Add group"]);
    assert!(!window.shows("replaces the other rules"));

    window.apply(RuleEdit::AddGroup(Group { exclusive: true, ..Group::new("learned") }).into());
    assert!(window.shows("replaces the other rules"));
}

#[test]
fn a_picture_of_a_collection_goes_on_the_brush_or_into_a_slot() {
    let mut window = Window::with_example();
    let path = window.path("picture.png");
    numbered_sheet(64).save(&path).unwrap();
    let picture = Picture::new(ImageSource::File(path), PixelSize::splat(16));
    let pictures = BTreeMap::from([(0, picture.clone()), (7, picture)]);
    let collection = Tileset::new(TilesetId::named("props"), "props", Images::Collection(Arc::new(pictures)));
    let id = collection.id;
    window.apply(Edit::PutTileset(Box::new(collection)));

    window.clicks(&["Tileset", "props", "Picture 7"]);
    let on_brush: Vec<_> = window.workspace().brush.ink.tiles().unwrap().all_tiles().collect();
    assert_eq!(on_brush, [Tile::of_picture(id, 7)]);

    window.clicks(&["Rules", "Rule left", "Bind wall_left to a tile", "Picture 0"]);
    assert_eq!(window.project().rules.slot_tile("wall_left"), Some(Tile::of_picture(id, 0)));
}
