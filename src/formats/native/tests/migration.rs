//! What files of version 2 become.

use serde_json::json;

use super::support::{open, open_edited};
use crate::grid::{Cell, PixelOffset, PixelVector};
use crate::id::{EntityId, KindId, TilesetId};
use crate::project::{BlendMode, DrawOrder, EntitySprite, LayerContent, Project, RenderOrder};
use crate::tileset::{FillMode, Flips, Images, Paint, RenderSize, Sheets, Tile, Tileset};

const COLLECTION: &str = "v2/collection.warren";

fn picture_numbers(tileset: &Tileset) -> Vec<u32> {
    match &tileset.images {
        Images::Collection(pictures) => pictures.keys().copied().collect(),
        Images::Sheet(_) | Images::Picture(_) => Vec::new(),
    }
}

/// A picture of the project's first tileset.
fn picture(project: &Project, number: u32) -> Tile {
    Tile::of_picture(project.tilesets[0].id, number)
}

#[test]
fn pictures_merge_into_a_collection_unless_they_have_a_name_or_an_offset_of_their_own() {
    let project = open(COLLECTION);
    let found: Vec<_> =
        project.tilesets.iter().map(|set| (set.name.as_str(), picture_numbers(set))).collect();
    let expected =
        [("furniture", vec![0, 3, 4]), ("props", vec![9]), ("post", vec![12]), ("sprites", vec![])];
    assert_eq!(found, expected);
    assert_eq!(project.tilesets[0].offset, PixelOffset::zero());
    assert_eq!(project.tilesets[1].offset, PixelOffset::new(3, -2));

    let crate_tile = picture(&project, 3);
    let info = project.tile_info(crate_tile).unwrap();
    assert_eq!(info.name, "crate");
    assert_eq!(info.animation[0].at, crate_tile.at());
    assert_eq!(project.tile_info(picture(&project, 0)), None);
}

#[test]
fn the_tiles_of_a_level_follow_their_pictures() {
    let project = open(COLLECTION);
    let level = &project.levels[0];
    let floor = level.layer_named("floor").unwrap().tiles().unwrap();
    let painted: Vec<_> = floor.strata.painted().filled().filter_map(|(_, paint)| paint.tile()).collect();
    let expected = [
        picture(&project, 0),
        picture(&project, 3),
        picture(&project, 4).flipped(Flips::HORIZONTAL),
        Tile::of_picture(project.tilesets[1].id, 9),
        Tile::of_picture(project.tilesets[2].id, 12),
    ];
    assert_eq!(painted, expected);
    assert_eq!(floor.strata.generated().get(Cell::new(1, 2)).tile(), Some(picture(&project, 4)));
    assert_eq!(floor.imported.get(Cell::new(5, 2)).unwrap()[0].tile, picture(&project, 3));
    assert_eq!(level.entity(EntityId(1)).unwrap().sprite, EntitySprite::Own(picture(&project, 3)));
}

#[test]
fn a_tile_that_lay_beyond_its_picture_does_not_become_another_picture() {
    let project = open(COLLECTION);
    let floor = project.levels[0].layer_named("floor").unwrap().tiles().unwrap();
    let beyond = floor.strata.generated().get(Cell::new(3, 2)).tile().unwrap();
    assert!(Sheets::load(&project.tilesets).locate(beyond).is_none());
}

#[test]
fn slots_kinds_stamps_and_templates_follow_their_pictures() {
    let project = open(COLLECTION);
    let [big, small] = [3, 4].map(|number| picture(&project, number));
    assert_eq!(project.rules.slot_tile("crate"), Some(small.flipped(Flips::VERTICAL)));
    let kind_tiles: Vec<_> = project.kind_named("box").unwrap().tiles().collect();
    assert_eq!(kind_tiles, [big, small.flipped(Flips::HORIZONTAL), big, small]);
    assert_eq!(project.stamps[0].all_tiles().collect::<Vec<_>>(), [big, small]);
    assert_eq!(project.stamps[0].entities[0].sprite, EntitySprite::Own(big));
    assert_eq!(project.templates[0].tiles[0].paint, Paint::from(big));
    assert_eq!(project.templates[0].entities[0].sprite, EntitySprite::Own(small));
}

#[test]
fn a_picture_that_an_image_layer_shows_stays_a_tileset_of_its_own() {
    let project = open_edited(COLLECTION, |file| {
        file["levels"][0]["layers"][0]["picture"] = file["tilesets"][1]["id"].clone();
    });
    let project = project.unwrap();
    let shown: TilesetId = project.levels[0].layers[0].image().unwrap().picture.unwrap();
    assert!(matches!(project.tileset(shown).unwrap().images, Images::Picture(_)));
    assert_eq!(picture_numbers(&project.tilesets[0]), [0, 4]);
}

#[test]
fn what_drawing_read_from_tileds_members_becomes_typed() {
    let project = open(COLLECTION);
    let level = &project.levels[0];
    assert_eq!(level.layer_named("no picture").unwrap().image().unwrap().picture, None);
    assert_eq!(level.layer_named("floor").unwrap().exact_offset, Some(PixelVector::new(1.5, -2.0)));
    let objects = level.layer_named("objects").unwrap();
    assert_eq!(objects.exact_offset, None);
    assert!(matches!(&objects.content, LayerContent::Entities(layer) if layer.order == DrawOrder::AsListed));

    let entity = |id| level.entity(EntityId(id)).unwrap();
    assert!(entity(2).visible);
    assert!(!entity(3).visible);
    assert_eq!(entity(4).kind, KindId::from_name("monster"));
    assert_eq!(entity(4).sprite, EntitySprite::None);
    assert_eq!(entity(0xf1).sprite, EntitySprite::OfKind, "it was placed in Warren");
}

#[test]
fn drawing_settings_that_a_release_only_carried_become_typed() {
    let project = open_edited("v2/from-tiled.warren", |file| {
        file["tilesets"][0]["tiled"] = json!({"tilerendersize": "grid", "fillmode": "preserve-aspect-fit"});
        let level = &mut file["levels"][0];
        level["position"] = json!([0, 0]);
        level["tiled"] = json!({"renderorder": "left-up", "parallaxoriginy": 12.5});
        level["layers"][2]["tiled"] = json!({"mode": "multiply"});
        level["layers"][5]["entities"][1]["tiled"] = json!({"opacity": 0.25});
    });
    let project = project.unwrap();
    assert_eq!(project.tilesets[0].render_size, RenderSize::Grid);
    assert_eq!(project.tilesets[0].fill_mode, FillMode::KeepAspect);
    let level = &project.levels[0];
    assert_eq!(level.render_order, RenderOrder::LeftUp);
    assert_eq!(level.parallax_origin.to_array(), [0.0, 12.5]);
    assert_eq!(level.layers[2].style.blend, BlendMode::Multiply);
    assert_eq!(level.layer_named("ground").unwrap().style.tint_alpha, 0x80);
    assert_eq!(level.entity(EntityId(2)).unwrap().opacity, 0.25);
}

#[test]
fn version_3_reads_nothing_from_tileds_members() {
    let project = open_edited("v2/from-tiled.warren", |file| file["version"] = json!(3)).unwrap();
    assert_eq!(project.levels[0].entity(EntityId(1)).unwrap().sprite, EntitySprite::OfKind);
    assert!(project.levels[0].layers.iter().all(|layer| layer.exact_offset.is_none()));
}
