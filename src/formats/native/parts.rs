//! The parts of a project file that a companion file is made of too.

pub use super::convert::is_default;
pub use super::entity::{EntityFile, entities_file, entities_model};
pub use super::field::{field_defs_model, field_limits_file, fields_file};
pub use super::kind::{KindFile, read_kinds};
pub use super::layer::LayerFile;
pub use super::level::LevelFile;
pub use super::project::ExportFile;
pub use super::reader::Reader;
pub use super::rule_set::RulesFile;
pub use super::stamp::StampFile;
pub use super::template::TemplateFile;
pub use super::terrain_rows::{Legend, write_generated, write_painted};
pub use super::tile::TileReader;
pub use super::tile_rows::{SparseRows, filled_rows, read_tiles, write_tiles};
pub use super::tileset::{TilesetFile, read_tilesets, tilesets_file};
