//! Builds a map from a flattened level: its tilesets, its layers and its own members.

use std::collections::HashMap;
use std::path::Path;

use serde_json::json;

use super::layers::PlaneWriter;
use super::map::{Layer, Map};
use super::node_writer::NodeWriter;
use super::numbering::MapIds;
use super::properties::with_inherited;
use super::tilesets::exported_tilesets;
use crate::error::{Result, ensure};
use crate::formats::shared::{Bundle, Named};
use crate::formats::tiled::lattice::stagger_members;
use crate::formats::tiled::node::{Node, node, number};
use crate::formats::tiled::schema::was_infinite;
use crate::grid::{PixelPoint, Size};
use crate::id::LayerId;
use crate::project::TiledLevel;
use crate::scene::{Content, Flat};
use crate::tileset::Sheets;

/// Sixteen layers of the largest level.
const MAX_CELLS: usize = 1 << 30;

/// Builds the map for a file in `folder`. The images that it needs go into `bundle`.
pub fn build_map(
    tiled: &TiledLevel,
    flat: &Flat,
    sheets: &Sheets,
    folder: &Path,
    bundle: &mut Bundle,
) -> Result<Map> {
    let project = tiled.project();
    let level = tiled.level();
    let tile_layer_count =
        flat.planes.iter().filter(|plane| matches!(plane.content, Content::Tiles { .. })).count();
    ensure!(
        tile_layer_count * flat.size.area() <= MAX_CELLS,
        "its layers have more cells in all than the limit of {MAX_CELLS}"
    );

    let ids = MapIds::of(level, flat, sheets);
    let nodes = NodeWriter { project, level, numbering: &ids, folder };
    let tilesets = exported_tilesets(nodes, &ids.tiles, bundle)?;

    let writer = PlaneWriter { nodes, size: flat.size, sheets, ids: &ids };
    // A group comes after its members, which wait for it here.
    let mut by_parent = HashMap::<Option<LayerId>, Vec<Layer>>::new();
    for (index, plane) in flat.planes.iter().enumerate() {
        let mut layer = writer.write(plane, index, bundle)?;
        if matches!(plane.content, Content::Group) {
            layer.members = Some(by_parent.remove(&Some(plane.layer.id)).unwrap_or_default());
        }
        by_parent.entry(plane.layer.parent).or_default().push(layer);
    }

    let fields = with_inherited(&level.fields, project.level_fields.defaults(), &level.foreign);
    let mut head = nodes.map_settings(flat.size);
    head.extend(node(json!({
        "nextlayerid": ids.layers.next,
        "nextobjectid": ids.objects.next,
        "properties": nodes.spelled_properties(&fields, &level.foreign),
    })));
    Ok(Map {
        head: nodes.with_foreign(head, &level.foreign),
        tilesets,
        layers: by_parent.remove(&None).unwrap_or_default(),
        next_gid: ids.tiles.next_gid(),
    })
}

impl NodeWriter<'_> {
    /// All that a map says but for its tilesets, its layers and its next ids. It has only the level's own fields.
    pub fn map_head(self) -> Node {
        let mut head = self.map_settings(self.level.size);
        head.extend(node(
            json!({"properties": self.spelled_properties(&self.level.fields, &self.level.foreign)}),
        ));
        self.with_foreign(head, &self.level.foreign)
    }

    fn map_settings(self, size: Size) -> Node {
        let level = self.level;
        let parallax_origin = level.parallax_origin + self.origin().to_f64();
        let has_parallax_origin = parallax_origin != PixelPoint::zero();
        let mut settings = node(json!({
        "type": "map",
            "version": "1.10",
            "orientation": level.lattice.name(),
            "renderorder": level.render_order.name(),
            "width": size.width,
            "height": size.height,
            "tilewidth": level.cell_size.width,
            "tileheight": level.cell_size.height,
            "infinite": was_infinite(level),
            "parallaxoriginx": has_parallax_origin.then(|| number(parallax_origin.x)),
            "parallaxoriginy": has_parallax_origin.then(|| number(parallax_origin.y)),
        }));
        settings.extend(stagger_members(level));
        settings
    }
}
