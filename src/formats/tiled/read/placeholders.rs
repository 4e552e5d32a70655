//! The tilesets that no file describes: one that is missing, one for unknown ids, and Tiled's own for Automapping.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use serde_json::json;

use super::images::file_name;
use super::resources::{Extent, Resources};
use crate::error::Result;
use crate::field::{Field, Fields};
use crate::foreign::Foreign;
use crate::formats::shared::encode_png;
use crate::formats::tiled::node::{Node, node};
use crate::formats::tiled::numbering::{Numbering, UNKNOWN_TILESET};
use crate::formats::tiled::source::TilesetSource;
use crate::grid::{Cell, PixelSize, Size};
use crate::id::TilesetId;
use crate::tileset::{FillMode, ImageSource, RenderSize, TileInfo, Tileset};

const AUTOMAP_SOURCE: &str = ":/automap-tiles.tsx";
const AUTOMAP_TILE_SIDE: i32 = 32;
/// What each of the Automapping tiles matches, in the order of their ids.
const MATCH_TYPES: [&str; 5] = ["Negate", "Ignore", "NonEmpty", "Empty", "Other"];

pub fn is_automap(source: &str) -> bool {
    source.strip_prefix("qrc").unwrap_or(source) == AUTOMAP_SOURCE
}

impl Resources {
    pub fn add_automap_tileset(&mut self) -> Numbering {
        let id = TilesetId::named(AUTOMAP_SOURCE);
        let mut tileset = Tileset {
            render_size: RenderSize::Grid,
            fill_mode: FillMode::KeepAspect,
            foreign: Foreign::new(node(json!({"source": AUTOMAP_SOURCE}))),
            ..Tileset::sheet(
                id,
                "Automapping Rules",
                ImageSource::Builtin("automap".into()),
                PixelSize::splat(AUTOMAP_TILE_SIDE),
            )
        };
        for (column, match_type) in (0..).zip(MATCH_TYPES) {
            let fields = Fields::from([("MatchType".into(), Field::Text(match_type.into()))]);
            Arc::make_mut(&mut tileset.tiles)
                .insert(Cell::new(column, 0), TileInfo { fields, ..TileInfo::default() });
        }
        let count = MATCH_TYPES.len() as u32;
        let numbering = Numbering { tileset: id, columns: count };
        self.tilesets.insert(id, tileset);
        self.tileset_sources.insert(id, TilesetSource { file: None, numbering, id_count: count });
        self.extents.insert(id, Extent::Sheet(Size::new(count as i32, 1)));
        numbering
    }

    pub fn add_missing_tileset(&mut self, path: &Path) -> Numbering {
        self.warnings.push(format!(
            "{}: the tileset is missing; its tiles show as placeholders, and keep their ids",
            path.display()
        ));
        let id = self.next_id(TilesetId::named(&file_name(path)).0);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let tileset = Tileset {
            foreign: Foreign::new(Node::new()),
            ..Tileset::sheet(id, name, ImageSource::Missing(path.into()), self.cell_size)
        };
        let numbering = Numbering::by_picture(id);
        self.tilesets.insert(id, tileset);
        self.tileset_sources.insert(id, TilesetSource { file: None, numbering, id_count: 0 });
        numbering
    }

    /// The sheet has no tiles, so each tile of it is drawn as a placeholder.
    pub fn add_unknown_tileset(&mut self) -> Result<()> {
        if !self.tilesets.contains_key(&UNKNOWN_TILESET) {
            let image = ImageSource::Embedded(encode_png(&RgbaImage::new(1, 1))?.into());
            self.tilesets.insert(
                UNKNOWN_TILESET,
                Tileset::sheet(UNKNOWN_TILESET, "unknown tiles", image, self.cell_size),
            );
        }
        Ok(())
    }
}
