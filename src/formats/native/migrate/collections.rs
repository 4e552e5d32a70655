//! Before version 3, each picture of a collection was a tileset of its own. This merges them.
//!
//! A collection has one name and one offset. A picture that the designer gave its own becomes a collection apart,
//! so that it keeps both.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::error::Result;
use crate::formats::native::tile::TileReader;
use crate::grid::PixelOffset;
use crate::id::TilesetId;
use crate::tileset::{Images, Picture, Tile, Tileset};

/// Where an old file says that a picture belongs.
#[derive(Clone, Copy)]
pub struct Membership {
    /// The id of the collection's first picture.
    pub collection: TilesetId,
    pub number: u32,
}

/// What the pictures of one new tileset have in common.
#[derive(PartialEq, Eq, Hash)]
struct MergeKey {
    collection: TilesetId,
    name: String,
    offset: PixelOffset,
}

/// Returns the tilesets, and a reader that leads each old picture's tile to its collection. A collection takes the
/// id, the name and the place in the list of its first picture.
pub fn merge_collections(stored: Vec<(Tileset, Option<Membership>)>) -> Result<(Vec<Tileset>, TileReader)> {
    let usual_names = usual_names(&stored);
    let mut tilesets = Vec::new();
    let mut reader = TileReader::default();
    let mut indices = HashMap::new();
    for (old, membership) in stored {
        let (Images::Picture(picture), Some(Membership { collection, number })) = (&old.images, membership)
        else {
            tilesets.push(old);
            continue;
        };
        // The first picture's name was the collection's, so renaming it did not set that picture apart.
        let name = if old.id == collection { &usual_names[&collection] } else { &old.name };
        let key = MergeKey { collection, name: name.clone(), offset: old.offset };
        let index = match indices.get(&key) {
            Some(&index) if !has_picture(&tilesets[index], number) => index,
            _ => {
                indices.insert(key, tilesets.len());
                tilesets.push(empty_collection_like(&old));
                tilesets.len() - 1
            }
        };
        reader.note_moved_picture(old.id, Tile::of_picture(tilesets[index].id, number));
        add_picture(&mut tilesets[index], number, picture.clone());
        move_tile_infos(&old, &mut tilesets[index], &reader);
    }
    for tileset in &tilesets {
        tileset.validate()?;
    }
    Ok((tilesets, reader))
}

/// The name that most pictures of each collection have. In a tie, the earliest picture's wins.
fn usual_names(stored: &[(Tileset, Option<Membership>)]) -> HashMap<TilesetId, String> {
    let mut counts = HashMap::<_, usize>::new();
    let mut leaders = HashMap::new();
    for (tileset, membership) in stored {
        let Some(Membership { collection, .. }) = *membership else { continue };
        *counts.entry((collection, &tileset.name)).or_default() += 1;
        let leader = leaders.entry(collection).or_insert(&tileset.name);
        if counts[&(collection, &tileset.name)] > counts[&(collection, *leader)] {
            *leader = &tileset.name;
        }
    }
    leaders.into_iter().map(|(collection, name)| (collection, name.clone())).collect()
}

fn empty_collection_like(first: &Tileset) -> Tileset {
    Tileset { images: Images::Collection(Arc::default()), tiles: Arc::new(BTreeMap::new()), ..first.clone() }
}

fn has_picture(collection: &Tileset, number: u32) -> bool {
    matches!(&collection.images, Images::Collection(pictures) if pictures.contains_key(&number))
}

fn add_picture(collection: &mut Tileset, number: u32, picture: Picture) {
    if let Images::Collection(pictures) = &mut collection.images {
        Arc::make_mut(pictures).insert(number, picture);
    }
}

fn move_tile_infos(old: &Tileset, collection: &mut Tileset, reader: &TileReader) {
    let new_place = |at| reader.moved(Tile::new(old.id, at)).at();
    for (&at, info) in old.tiles.iter() {
        let mut info = info.clone();
        for frame in &mut info.animation {
            frame.at = new_place(frame.at);
        }
        Arc::make_mut(&mut collection.tiles).insert(new_place(at), info);
    }
}
