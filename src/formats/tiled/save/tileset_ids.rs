//! How each tileset numbers its tiles once it is saved. That changes when its sheet gets other columns.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::output::Output;
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::source::Source;
use crate::grid::Cell;
use crate::id::TilesetId;
use crate::project::Project;
use crate::tileset::{ImageSource, Images, SheetLayout, Tile, Tileset};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TilesetIds {
    pub numbering: Numbering,
    /// The first id after its tiles.
    pub id_count: u32,
}

impl TilesetIds {
    /// A tile in a column that its sheet has lost gets the first id past the sheet, and so stays a placeholder.
    pub fn id(self, tile: Tile) -> u32 {
        self.numbering.id(tile).unwrap_or(self.id_count)
    }
}

pub type AllTilesetIds = BTreeMap<TilesetId, TilesetIds>;

/// `placed` has the tiles that edits have put on any level.
pub fn number_tilesets(
    source: &Source,
    project: &Project,
    placed: &BTreeSet<Tile>,
    output: &Output,
) -> AllTilesetIds {
    let opened: HashMap<_, _> =
        source.baseline.tilesets.iter().map(|tileset| (tileset.id, tileset)).collect();
    let mut all = AllTilesetIds::new();
    for tileset in project.tilesets.iter() {
        let from_first = placed.range(Tile::new(tileset.id, Cell::ZERO)..).copied();
        let placed: Vec<_> = from_first.take_while(|tile| tile.tileset == tileset.id).collect();
        let Some(stored) = source.tilesets.get(&tileset.id) else {
            if !placed.is_empty() && !opened.contains_key(&tileset.id) {
                all.insert(tileset.id, measure(tileset, None, output));
            }
            continue;
        };
        let stored = TilesetIds { numbering: stored.numbering, id_count: stored.id_count };
        let needs_measuring =
            opened.get(&tileset.id).is_none_or(|old| needs_new_ids(old, tileset, stored, &placed));
        all.insert(tileset.id, if needs_measuring { measure(tileset, Some(stored), output) } else { stored });
    }
    all
}

fn needs_new_ids(old: &Tileset, tileset: &Tileset, stored: TilesetIds, placed: &[Tile]) -> bool {
    let has_no_file = old
        .sources()
        .iter()
        .any(|source| matches!(source, ImageSource::Missing(_) | ImageSource::Builtin(_)));
    // The tiles of a sheet whose width was never known lie in one long row, and their ids are right for any image.
    let is_one_row = old.layout().is_some() && stored.numbering == Numbering::by_picture(old.id);
    if has_no_file || (is_one_row && placed.iter().all(|tile| tile.row == 0)) {
        return false;
    }
    // The image can have grown since the file was written.
    let is_in_new_column = |tile: Tile| stored.numbering.id(tile).is_none();
    !is_cut_alike(old, tileset)
        || placed.iter().copied().any(is_in_new_column)
        || (old.tiles != tileset.tiles && described_tiles(tileset).any(is_in_new_column))
}

fn is_cut_alike(old: &Tileset, new: &Tileset) -> bool {
    match (old.layout(), new.layout()) {
        (Some(old), Some(new)) => *new == SheetLayout { key_colour: new.key_colour, ..old.clone() },
        _ => old.images == new.images,
    }
}

/// The tiles that a tileset says anything about, or shows in an animation.
fn described_tiles(tileset: &Tileset) -> impl Iterator<Item = Tile> {
    let frames = tileset.tiles.values().flat_map(|info| &info.animation).map(|frame| frame.at);
    tileset.tiles.keys().copied().chain(frames).map(|at| Tile::new(tileset.id, at))
}

/// A sheet whose image cannot be read keeps the numbering that it had.
fn measure(tileset: &Tileset, stored: Option<TilesetIds>, output: &Output) -> TilesetIds {
    let by_picture = |id_count| TilesetIds { numbering: Numbering::by_picture(tileset.id), id_count };
    match &tileset.images {
        Images::Collection(pictures) => by_picture(pictures.last_key_value().map_or(0, |(last, _)| last + 1)),
        Images::Picture(_) => by_picture(1),
        Images::Sheet(_) => {
            let sheet = output.sheets_of(tileset).pop().filter(|sheet| sheet.problem.is_none());
            match sheet.map(|sheet| sheet.size_in_tiles()).filter(|size| size.area() > 0) {
                Some(size) => TilesetIds {
                    numbering: Numbering { tileset: tileset.id, columns: size.width as u32 },
                    id_count: size.area() as u32,
                },
                None => stored.unwrap_or(by_picture(0)),
            }
        }
    }
}
