//! A flattened level as a Tiled map.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::objects::Objects;
use super::tilesets::Numbering;
use super::{Layer, Map, merged, node, number};
use crate::error::{Result, ensure};
use crate::field;
use crate::formats::files::{bring_image, folder_of};
use crate::formats::native::colour_text;
use crate::formats::{Bundle, Format};
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::project::{Document, Level, Style};
use crate::scene::{Content, Flat, Plane};
use crate::tileset::Sheets;

/// Sixteen layers of the largest level.
const MAX_CELLS: usize = 1 << 30;

impl Map {
    /// The images that it needs go into `bundle`.
    pub fn of(
        document: &Document,
        flat: &Flat,
        sheets: &Sheets,
        path: &Path,
        bundle: &mut Bundle,
    ) -> Result<Self> {
        let (project, level, folder) = (document.project(), document.level(), folder_of(path)?);
        // A map that came from Tiled goes back without Warren's own art, unless it now uses it.
        let used: Option<Vec<_>> =
            level.foreign.is_some().then(|| flat.tiles().iter().map(|tile| tile.tileset).collect());
        let numbering = Numbering::of(sheets, |it| {
            !it.tileset.is_builtin() || used.as_ref().is_none_or(|used| used.contains(&it.tileset.id))
        });
        let layers =
            flat.planes.iter().filter(|plane| matches!(plane.content, Content::Tiles { .. })).count();
        ensure!(
            layers * flat.size.area() <= MAX_CELLS,
            "its layers have more cells in all than the limit of {MAX_CELLS}"
        );
        let origin = origin_of(level);
        let mut objects = Objects::new(document, flat, &numbering, level.cell_size.scale(origin));
        let tilesets = numbering.tilesets(&objects, &folder, bundle)?;
        // A group follows its members, which wait for it here.
        let mut members = HashMap::<Option<Id>, Vec<Layer>>::new();
        for (plane, id) in flat.planes.iter().zip(1..) {
            let mut layer =
                Layer { head: head(plane, id, level.cell_size.scale(origin)), ..Layer::default() };
            let own = match &plane.content {
                Content::Tiles { grid, palette } => {
                    let gids: Vec<_> = palette
                        .iter()
                        .map(|tile| tile.and_then(|it| numbering.gid(it)).unwrap_or(0))
                        .collect();
                    layer.data = Some(
                        flat.size.rect().cells().map(|cell| gids[usize::from(grid.get(cell))]).collect(),
                    );
                    json!({"type": "tilelayer", "width": flat.size.width, "height": flat.size.height})
                }
                Content::Objects(list) => {
                    let list: Vec<_> = list
                        .iter()
                        .map(|object| objects.next(object))
                        .filter(|it| it.contains_key("y"))
                        .collect();
                    let was_by_y = plane
                        .layer
                        .foreign
                        .as_ref()
                        .is_some_and(|it| it.get("draworder").is_none_or(|order| order != "index"));
                    let is_by_y = was_by_y && list.is_sorted_by_key(|object| object["y"].as_f64());
                    json!({"type": "objectgroup", "draworder": if is_by_y { "topdown" } else { "index" }, "objects": list})
                }
                Content::Picture(tile) => {
                    let sheet = sheets.get(tile.tileset);
                    let size = sheet.map(crate::tileset::Sheet::image_size).unwrap_or_default();
                    let image = sheet.map(|sheet| bring_image(sheet, &folder, bundle)).transpose()?;
                    let [across, down] = plane.layer.repeat.map(|repeats| repeats.then_some(true));
                    json!({"type": "imagelayer", "image": image.unwrap_or_default(), "imagewidth": size.width, "imageheight": size.height, "repeatx": across, "repeaty": down})
                }
                Content::Group => {
                    layer.layers = Some(members.remove(&Some(plane.layer.id)).unwrap_or_default());
                    json!({"type": "group"})
                }
            };
            layer.head.extend(node(own));
            layer.head = merged(layer.head, plane.layer.foreign.as_deref());
            layer.head.retain(|_, value| !value.is_null());
            members.entry(plane.layer.parent).or_default().push(layer);
        }
        let head = json!({
            "type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": level.foreign.as_ref().and_then(|it| it.get("renderorder")).unwrap_or(&"right-down".into()),
            "width": flat.size.width, "height": flat.size.height,
            "tilewidth": flat.cell_size.width, "tileheight": flat.cell_size.height, "infinite": super::is_infinite(level),
            "nextlayerid": flat.planes.len() + 1, "nextobjectid": objects.next_id(),
            "properties": objects.properties(&field::with_defaults(&level.fields, &project.level_fields)),
        });
        Ok(Self {
            head: merged(node(head), level.foreign.as_deref()),
            tilesets,
            layers: members.remove(&None).unwrap_or_default(),
            next_gid: numbering.next,
        })
    }
}

/// In cells: an infinite map's are numbered from the world's origin.
fn origin_of(level: &Level) -> Cell {
    if super::is_infinite(level) {
        level.cell_size.cells_under(Rect::of(level.position)).min
    } else {
        Cell::ZERO
    }
}

/// The bytes of a `.tmx` or a `.tmj`.
pub fn write(
    format: Format,
    document: &Document,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
) -> Result<Vec<u8>> {
    let (mut map, folder) = (Map::of(document, flat, sheets, path, bundle)?, folder_of(path)?);
    map.add_collision(document, flat.size, map.next_gid, &folder, bundle)?;
    if super::is_infinite(document.level()) {
        map.cut_into_chunks(origin_of(document.level()), flat.size);
    }
    if format == Format::Tmx {
        map.restore_templates(&folder, bundle)?;
        map.to_xml()
    } else {
        // Phaser does not look templates up.
        map.forget_templates();
        map.into_json()
    }
}

/// An exact offset or tint from an import is written while the layer's own still comes to the same.
fn head(plane: &Plane, id: usize, origin: Cell) -> super::Node {
    let Style { visible, opacity, offset, tint, parallax } = plane.own_style;
    let [parallax_x, parallax_y] = parallax.map(|factor| (factor != 1.0).then(|| number(factor)));
    let offset = if matches!(plane.content, Content::Picture(_)) { offset + origin } else { offset };
    let kept = |key: &str| plane.layer.foreign.as_ref()?.get(key);
    let exact = |key, own: i32| {
        number(
            kept(key).and_then(Value::as_f64).filter(|it| it.round() == f64::from(own)).unwrap_or(own.into()),
        )
    };
    let (own_tint, kept_tint) = (colour_text(&tint), kept("tintcolor").and_then(Value::as_str));
    let tint_text = kept_tint.filter(|it| it.to_lowercase().ends_with(&own_tint[1..])).unwrap_or(&own_tint);
    node(json!({
        "id": id, "name": plane.name, "x": 0, "y": 0, "visible": visible, "opacity": opacity,
        "offsetx": exact("offsetx", offset.x), "offsety": exact("offsety", offset.y),
        "parallaxx": parallax_x, "parallaxy": parallax_y,
        "tintcolor": (tint != Style::PLAIN.tint || kept_tint.is_some()).then_some(tint_text),
        "locked": plane.layer.locked.then_some(true),
    }))
}
