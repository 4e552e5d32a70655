//! The scene: a node for each layer, in order, and for each entity. Names and ids follow from Warren's own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use base64::Engine;

use super::text::{self, Section, built, identifier, node_name, points, quoted, vector};
use super::tileset::{self, COLLISION_SOURCE, Sources};
use crate::error::Result;
use crate::field::{self, Field, Fields, Reference};
use crate::formats::files::{bring_image, folder_of};
use crate::formats::{Bundle, Report, collision};
use crate::grid::{Cell, Grid, Point, Shape, Size, minus};
use crate::hash;
use crate::id::Id;
use crate::names::unused;
use crate::project::{Document, Entity, Style};
use crate::scene::{Content, Flat, Object, Plane};
use crate::tileset::{Flips, Sheets, Tile};

struct Scene<'a> {
    document: &'a Document,
    sheets: &'a Sheets,
    folder: &'a Path,
    bundle: &'a mut Bundle,
    report: &'a mut Report,
    sources: Sources,
    /// By id.
    externals: BTreeMap<String, Section>,
    nodes: Vec<Section>,
    paths: HashSet<String>,
    /// The path of each entity's node.
    entities: HashMap<Id, String>,
}

pub fn write(
    document: &Document,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<Vec<u8>> {
    let (project, level, folder) = (document.project(), document.level(), folder_of(path)?);
    let sources = tileset::write(project, flat.cell_size, sheets, &folder, bundle, report)?;
    let externals = [("tileset".into(), Section::external("TileSet", &sources.file, "tileset"))].into();
    let (paths, entities) = Default::default();
    let mut scene = Scene {
        document,
        sheets,
        folder: &folder,
        bundle,
        report,
        sources,
        externals,
        nodes: Vec::new(),
        paths,
        entities,
    };
    let mut order = Vec::new();
    scene.name_planes(flat, None, ".", &mut order);
    let mut root = Section::new(format_args!(
        "node name={} type=\"Node2D\" unique_id={}",
        quoted(&node_name(&level.name)),
        unique_id("")
    ));
    root.set("texture_filter", 1);
    let fields = field::with_defaults(&level.fields, &project.level_fields);
    root.set(own_metadata("name", &fields), quoted(&level.name));
    scene.set_fields(&mut root, "metadata/", &fields, "");
    scene.nodes.push(root);
    order.into_iter().try_for_each(|(plane, path)| scene.add_plane(plane, &path))?;
    let path = scene.claim(".", collision::NAME);
    let mut solid = node(&path, "type=\"TileMapLayer\"", &path);
    solid.set("visible", false);
    set_cells(&mut solid, &collision::cells(document), |tile| {
        tile.checked_sub(1).map(|column| [COLLISION_SOURCE, column, 0, 0])
    });
    scene.nodes.push(solid);
    Ok(text::file("gd_scene format=4", scene.externals.into_values().chain(scene.nodes)))
}

/// What Warren says of a node gives way to a field of the same name.
fn own_metadata(name: &str, fields: &Fields) -> String {
    format!("metadata/{}", unused(name, |name| fields.contains_key(name)).replace(' ', "_"))
}

fn unique_id(key: &str) -> u64 {
    hash::text(&format!("node {key}")) % i32::MAX as u64 + 1
}

/// `path` starts with `./`.
fn node(path: &str, what: &str, key: &str) -> Section {
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    let (parent, id) = (quoted(parent.strip_prefix("./").unwrap_or(parent)), unique_id(key));
    Section::new(if what.starts_with("type") {
        format!("node name={} {what} parent={parent} unique_id={id}", quoted(name))
    } else {
        format!("node name={} parent={parent} unique_id={id} {what}", quoted(name))
    })
}

/// A version of 0, and then six little-endian numbers for each cell.
fn set_cells(node: &mut Section, grid: &Grid<u16>, cell_of: impl Fn(u16) -> Option<[u16; 4]>) {
    let mut bytes = vec![0; 2];
    for (cell, rest) in grid.filled().filter_map(|(cell, index)| Some((cell, cell_of(index)?))) {
        bytes.extend([cell.x as u16, cell.y as u16].into_iter().chain(rest).flat_map(u16::to_le_bytes));
    }
    node.set(
        "tile_map_data",
        format_args!("PackedByteArray(\"{}\")", base64::engine::general_purpose::STANDARD.encode(bytes)),
    );
    node.set("tile_set", "ExtResource(\"tileset\")");
}

/// Points are scaled by `cell`.
pub fn value(field: &Field, cell: Point, reference: &dyn Fn(Reference) -> Option<String>) -> String {
    match field {
        Field::Bool(value) => value.to_string(),
        Field::Integer(value) => value.to_string(),
        Field::Float(value) => format!("{value:?}"),
        Field::Text(value) | Field::Enum { value, .. } => quoted(value),
        Field::Colour(channels) => built("Color", channels.map(|it| f64::from(it) / 255.0)),
        Field::Point([x, y]) => vector([x * cell[0], y * cell[1]]),
        Field::Reference(to) => to.and_then(reference).unwrap_or("NodePath(\"\")".into()),
        Field::List(_, items) => {
            format!("[{}]", items.iter().map(|it| value(it, cell, reference)).collect::<Vec<_>>().join(", "))
        }
    }
}

fn entity_name(entity: &Entity) -> String {
    let kind = entity.kind.rsplit('/').next().unwrap_or_default().trim_end_matches(".tscn");
    node_name(&format!("{kind}_{}", entity.id))
}

impl Scene<'_> {
    /// A path under `parent` that no other node has.
    fn claim(&mut self, parent: &str, name: &str) -> String {
        let path = unused(&format!("{parent}/{}", node_name(name)), |path| self.paths.contains(path));
        self.paths.insert(path.clone());
        path
    }

    /// Each group comes before its members, as Godot needs.
    fn name_planes<'a>(
        &mut self,
        flat: &'a Flat,
        group: Option<Id>,
        parent: &str,
        order: &mut Vec<(&'a Plane, String)>,
    ) {
        for plane in flat.planes.iter().filter(|plane| plane.layer.parent == group) {
            let path = self.claim(parent, &plane.name);
            order.push((plane, path.clone()));
            match &plane.content {
                Content::Group => self.name_planes(flat, Some(plane.layer.id), &path, order),
                Content::Objects(objects) => {
                    let entities = objects.iter().filter_map(|object| object.entity.as_ref());
                    self.entities.extend(entities.map(|it| (it.id, format!("{path}/{}", entity_name(it)))));
                }
                Content::Tiles { .. } | Content::Picture(_) => {}
            }
        }
    }

    fn add_plane(&mut self, plane: &Plane, path: &str) -> Result<()> {
        let kind = if matches!(plane.content, Content::Tiles { .. }) { "TileMapLayer" } else { "Node2D" };
        let (mut layer, Style { visible, opacity, offset, tint, parallax }) =
            (node(path, &format!("type=\"{kind}\""), path), plane.own_style);
        if !visible {
            layer.set("visible", false);
        }
        if (tint, opacity) != (Style::PLAIN.tint, 1.0) {
            layer.set(
                "modulate",
                built("Color", tint.map(|it| f64::from(it) / 255.0).into_iter().chain([opacity])),
            );
        }
        if offset != Cell::ZERO {
            layer.set("position", vector(offset.point()));
        }
        if let Content::Tiles { grid, palette } = &plane.content {
            let cells: Vec<_> = palette.iter().map(|tile| self.sources.cell((*tile)?)).collect();
            set_cells(&mut layer, grid, |index| cells[usize::from(index)]);
        }
        layer.set("metadata/name", quoted(&plane.name));
        if parallax != Style::PLAIN.parallax || plane.layer.repeat.contains(&true) {
            layer.set("metadata/parallax", vector(parallax));
            self.report.note(format!(
                "layer \"{}\" neither repeats nor scrolls; its parallax is only in its metadata",
                plane.name
            ));
        }
        self.nodes.push(layer);
        match &plane.content {
            Content::Picture(tile) => self.add_sprite(&format!("{path}/picture"), *tile, |size| {
                (Cell::new(0, size.height).point(), None)
            }),
            Content::Objects(objects) => objects
                .iter()
                .enumerate()
                .try_for_each(|(index, object)| self.add_object(object, path, index)),
            Content::Tiles { .. } | Content::Group => Ok(()),
        }
    }

    fn add_object(&mut self, object: &Object, layer: &str, index: usize) -> Result<()> {
        let (Some(entity), Some(outline)) = (&object.entity, &object.outline) else {
            return object.tile.map_or(Ok(()), |tile| {
                self.add_sprite(&format!("{layer}/tile_{index}"), tile, |_| (object.foot.point(), None))
            });
        };
        let (project, path) = (self.document.project(), self.entities[&entity.id].clone());
        let scene = project
            .kind(&entity.kind)
            .and_then(|kind| kind.scene.as_deref())
            .filter(|scene| scene.starts_with("res://"));
        let what = scene.map_or("type=\"Marker2D\"".into(), |scene| {
            format!("instance={}", self.external("PackedScene", scene))
        });
        // Its node is at its centre, and Warren turns it about a corner.
        let half = outline.size.map(|side| side / 2.0);
        let pivot =
            [outline.position[0], if object.tile.is_some() { outline.end()[1] } else { outline.position[1] }];
        let centre = crate::grid::plus(outline.position, half);
        let mut marker = node(&path, &what, &format!("entity {}", entity.id));
        marker.set(
            "position",
            vector(crate::grid::plus(pivot, crate::grid::rotated(minus(centre, pivot), object.rotation))),
        );
        if object.rotation != 0.0 {
            marker.set("rotation", format_args!("{:?}", object.rotation.to_radians()));
        }
        let fields = project.fields_of(entity);
        if scene.is_some() {
            self.set_fields(&mut marker, "", &fields, &path);
        }
        self.set_fields(&mut marker, "metadata/", &fields, &path);
        let corners: Vec<_> = outline.shape.points().iter().map(|&corner| minus(corner, half)).collect();
        let shape = match outline.shape {
            Shape::Box => "box",
            Shape::Ellipse => "ellipse",
            Shape::Polygon(_) => "polygon",
            Shape::Path(_) => "path",
        };
        let own = [("kind", quoted(&entity.kind)), ("size", vector(outline.size)), ("shape", quoted(shape))];
        for (name, value) in
            own.into_iter().chain((!corners.is_empty()).then(|| ("points", points(&corners))))
        {
            marker.set(own_metadata(name, &fields), value);
        }
        self.nodes.push(marker);
        let place = |_| ([-half[0], half[1]], object.stretch.map(|_| outline.size));
        object
            .tile
            .filter(|_| scene.is_none())
            .map_or(Ok(()), |tile| self.add_sprite(&format!("{path}/sprite"), tile, place))
    }

    fn external(&mut self, kind: &str, path: &str) -> String {
        let id = format!("r_{}", Id::named(path));
        self.externals.entry(id.clone()).or_insert_with(|| Section::external(kind, path, &id));
        format!("ExtResource(\"{id}\")")
    }

    /// From the tile's own size, `place` gives its bottom-left corner and any size that it is stretched to.
    fn add_sprite(
        &mut self,
        path: &str,
        tile: Tile,
        place: impl Fn(Size) -> (Point, Option<Point>),
    ) -> Result<()> {
        let Some((sheet, pixels)) = self.sheets.locate(tile) else { return Ok(()) };
        let (image, natural) =
            (bring_image(sheet, self.folder, self.bundle)?, tile.flips.turn_size(pixels.size()));
        let ((foot, stretch), natural) = (place(natural), natural.rect().max.point());
        let size = stretch.unwrap_or(natural);
        let centre = crate::grid::plus(
            crate::grid::plus(foot, sheet.tileset.offset.point()),
            [size[0] / 2.0, -size[1] / 2.0],
        );
        let axis =
            |unit: Cell| [0, 1].map(|axis| tile.flips.turn(unit).point()[axis] * size[axis] / natural[axis]);
        let mut sprite = node(path, "type=\"Sprite2D\"", path);
        if tile.flips == Flips::NONE && size == natural {
            sprite.set("position", vector(centre));
        } else {
            sprite.set(
                "transform",
                built("Transform2D", [axis(Cell::new(1, 0)), axis(Cell::new(0, 1)), centre].concat()),
            );
        }
        sprite.set("texture", self.external("Texture2D", &image));
        sprite.set("region_enabled", true);
        sprite.set(
            "region_rect",
            built("Rect2", [pixels.min.point(), pixels.size().rect().max.point()].concat()),
        );
        self.nodes.push(sprite);
        Ok(())
    }

    /// A reference is a node path from `path` or, into another level, that level's name and the node's.
    fn set_fields(&mut self, node: &mut Section, prefix: &str, fields: &Fields, path: &str) {
        let (level, mut seen) = (self.document.level(), HashSet::new());
        let reference = |to: Reference| {
            if let Some(target) = self.entities.get(&to.entity).filter(|_| to.level == level.id) {
                let relative = format!("{}{}", "../".repeat(path.matches('/').count()), &target[2..]);
                return Some(format!("NodePath({})", quoted(&relative)));
            }
            let (other, entity) = self.document.project().resolve(to)?;
            Some(format!(
                "{{\"level\": {}, \"node\": {}}}",
                quoted(&other.name),
                quoted(&entity_name(entity))
            ))
        };
        for (name, field) in fields {
            let key =
                unused(&identifier(name), |key| seen.contains(&key.replace(' ', "_"))).replace(' ', "_");
            if key != *name {
                self.report
                    .note(format!("field \"{name}\" is called {key}, since Godot needs an identifier"));
            }
            // These would rename, move or take over the node itself, and are left to the metadata.
            if !prefix.is_empty()
                || !["name", "script", "owner", "position", "rotation", "transform"].contains(&key.as_str())
            {
                node.set(
                    format_args!("{prefix}{key}"),
                    value(field, level.cell_size.rect().max.point(), &reference),
                );
            }
            seen.insert(key);
        }
    }
}
