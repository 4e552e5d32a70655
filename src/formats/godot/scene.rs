//! The scene file: a node for each layer, in order, and for each entity.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::cells::tile_map_data;
use super::grid::GodotGrid;
use super::layer_style::{additive_material, is_additive, set_additive, set_draw_order, set_style};
use super::node_paths::{NodeClass, NodePaths, ROOT, node, plain_node, root_node};
use super::sprite::{Placement, Sprite};
use super::syntax::{self, Section, constructor, identifier, quoted, vector2, vector2_array};
use super::tileset::{self, AtlasCell, TileSetFile};
use super::values::ValueWriter;
use crate::error::Result;
use crate::field::{Fields, classes};
use crate::formats::collision;
use crate::formats::shared::{Bundle, Contents, Report, bring_image, folder_of, name_hash};
use crate::grid::{Grid, Outline, PixelPoint, PixelRect, PixelSize, PixelUnit, PixelVector, Shape, rotated};
use crate::names::unused;
use crate::project::{Entity, Style, TiledLevel};
use crate::scene::{Content, Flat, Object, Plane};
use crate::tileset::{Sheets, Tile};

const TILE_SET_ID: &str = "tileset";
/// A field with one of these names would rename, move or take over its node, so it is written only as metadata.
const RESERVED_PROPERTIES: [&str; 6] = ["name", "script", "owner", "position", "rotation", "transform"];

/// Returns the scene's file, and adds the tile set and the images to `bundle`.
pub fn write(
    tiled: &TiledLevel,
    flat: &Flat,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<Contents> {
    let folder = folder_of(path)?;
    let tile_set = tileset::write(tiled.project(), flat, sheets, &folder, bundle, report)?;
    let paths = NodePaths::new(tiled, flat);
    let mut scene = Scene {
        tiled,
        sheets,
        canvas: flat.canvas,
        folder: &folder,
        bundle,
        report,
        paths: &paths,
        externals: [(TILE_SET_ID.into(), Section::external("TileSet", &tile_set.name, TILE_SET_ID))].into(),
        tile_set,
        material: None,
        is_plane_additive: false,
        nodes: Vec::new(),
    };
    scene.add_root();
    for (plane, path) in &paths.planes {
        scene.add_plane(plane, path)?;
    }
    scene.add_collision();
    let resources = scene.externals.into_values().chain(scene.material);
    Ok(syntax::file("gd_scene format=4", resources.chain(scene.nodes)))
}

struct Scene<'a> {
    tiled: &'a TiledLevel,
    sheets: &'a Sheets,
    /// The pixels of the level's picture, which a repeated image covers.
    canvas: PixelRect,
    folder: &'a Path,
    bundle: &'a mut Bundle,
    report: &'a mut Report,
    paths: &'a NodePaths<'a>,
    tile_set: TileSetFile,
    /// The resources that are in other files, by their ids.
    externals: BTreeMap<String, Section>,
    material: Option<Section>,
    /// Whether the plane that is being added has that material, which each of its sprites then needs too.
    is_plane_additive: bool,
    nodes: Vec<Section>,
}

/// What fields become on a node.
#[derive(Clone, Copy)]
enum FieldsAs {
    Metadata,
    /// The exported variables of an instance's script.
    Properties,
}

impl Scene<'_> {
    fn add_root(&mut self) {
        let level = self.tiled.level();
        let fields = self.tiled.project().level_fields.fill_in(&level.fields);
        let mut root = root_node(&level.name);
        // 1 is the nearest-pixel filter.
        root.set("texture_filter", 1);
        root.set(own_metadata("name", &fields), quoted(&level.name));
        if level.parallax_origin != PixelPoint::zero() {
            root.set(own_metadata("parallax_origin", &fields), vector2(level.parallax_origin));
        }
        self.set_fields(&mut root, ROOT, &fields, FieldsAs::Metadata);
        self.nodes.push(root);
    }

    fn add_collision(&mut self) {
        let mut layer = plain_node(&self.paths.unused_path(ROOT, collision::NAME), "TileMapLayer");
        set_style(&mut layer, Style { visible: false, ..Style::PLAIN }, self.grid().shift());
        let tiles = (0..=collision::TILES.len() as u16).map(AtlasCell::of_collision).collect();
        set_cells(&mut layer, collision::cells(self.tiled), tiles);
        self.nodes.push(layer);
    }

    fn add_plane(&mut self, plane: &Plane, path: &str) -> Result<()> {
        let layer = self.layer_node(plane, path);
        self.nodes.push(layer);
        match &plane.content {
            Content::Picture(Some(tile)) => {
                let area = self.canvas.translate(-plane.style.offset);
                let repeat = plane.layer.image().map(|image| image.repeat).unwrap_or_default();
                let placement = if repeat.contains(&true) {
                    Placement::Repeated { area, repeat }
                } else {
                    Placement::TopLeftAtOrigin
                };
                self.add_sprite(&format!("{path}/picture"), *tile, placement)?;
            }
            Content::Objects(objects) => {
                for (index, object) in objects.iter().enumerate() {
                    self.add_object(object, path, index)?;
                }
            }
            Content::Tiles { grid, palette } => self.add_turned_tiles(grid, palette, path)?,
            Content::Picture(None) | Content::Group => {}
        }
        Ok(())
    }

    fn grid(&self) -> GodotGrid {
        GodotGrid(self.tiled.level().projection())
    }

    /// Adds a sprite for each tile that is turned by 60° or 120°.
    fn add_turned_tiles(
        &mut self,
        grid: &Grid<u16>,
        palette: &[Option<Tile>],
        layer_path: &str,
    ) -> Result<()> {
        let projection = self.tiled.level().projection();
        if !projection.lattice.is_hexagonal() {
            return Ok(());
        }
        for (cell, index) in grid.filled() {
            let Some(tile) = palette[usize::from(index)].filter(|tile| tile.flips.sixths() != 0) else {
                continue;
            };
            self.report
                .note("tiles that are turned by 60° or 120° are sprites, since Godot cannot turn a cell so");
            let foot = projection.foot_of(cell).to_f64() - self.grid().shift();
            let path = format!("{layer_path}/tile_{}_{}", cell.x, cell.y);
            self.add_sprite(&path, tile, Placement::Standing { foot, stretch: None })?;
        }
        Ok(())
    }

    fn layer_node(&mut self, plane: &Plane, path: &str) -> Section {
        let has_tiles = matches!(plane.content, Content::Tiles { .. });
        let mut layer = plain_node(path, if has_tiles { "TileMapLayer" } else { "Node2D" });
        set_style(
            &mut layer,
            plane.own_style,
            if has_tiles { self.grid().shift() } else { PixelVector::zero() },
        );
        set_draw_order(&mut layer, plane, self.tiled.level(), self.sheets, self.report);
        self.is_plane_additive = is_additive(plane, self.report);
        if self.is_plane_additive {
            self.material = Some(additive_material());
            set_additive(&mut layer);
        }
        if let Content::Tiles { grid, palette } = &plane.content {
            let cells = palette.iter().map(|tile| self.tile_set.cell((*tile)?)).collect();
            set_cells(&mut layer, grid.clone(), cells);
        }
        layer.set("metadata/name", quoted(&plane.name));
        let parallax = plane.own_style.parallax;
        if parallax != Style::PLAIN.parallax {
            layer.set("metadata/parallax", vector2(parallax));
            self.report.note(format!(
                "layer \"{}\" does not scroll; its parallax is only in its metadata",
                plane.name
            ));
        }
        layer
    }

    fn add_object(&mut self, object: &Object, layer_path: &str, index: usize) -> Result<()> {
        if let (Some(entity), Some(outline)) = (&object.entity, &object.outline) {
            return self.add_entity(object, entity, outline);
        }
        let Some(tile) = object.tile else { return Ok(()) };
        let placement = Placement::Standing {
            foot: object.foot.to_f64(),
            stretch: object.stretch.map(PixelSize::to_f64),
        };
        self.add_sprite(&format!("{layer_path}/tile_{index}"), tile, placement)
    }

    /// An entity is an instance of its kind's scene or, if that has none, a marker with a sprite.
    fn add_entity(&mut self, object: &Object, entity: &Entity, outline: &Outline<PixelUnit>) -> Result<()> {
        let project = self.tiled.project();
        let path = self.paths.of_entity(entity);
        let scene_path = project.kind(entity.kind).and_then(|kind| kind.scene.as_deref());
        let mut scene = None;
        if let Some(scene_path) = scene_path.filter(|path| path.starts_with("res://")) {
            scene = Some(self.add_external("PackedScene", scene_path));
        }
        let class = scene.as_deref().map_or(NodeClass::Type("Marker2D"), NodeClass::Instance);

        let mut node = node(path, class, &format!("entity {}", entity.id));
        node.set("position", vector2(turned_centre(object, outline)));
        if object.rotation != 0.0 {
            node.set("rotation", format_args!("{:?}", object.rotation.to_radians()));
        }
        if entity.opacity != 1.0 {
            node.set("modulate", constructor("Color", [1.0, 1.0, 1.0, entity.opacity]));
        }
        let fields = project.fields_of(entity);
        if scene.is_some() {
            self.set_fields(&mut node, path, &fields, FieldsAs::Properties);
        }
        self.set_fields(&mut node, path, &fields, FieldsAs::Metadata);
        node.set(own_metadata("kind", &fields), quoted(project.kind_name(entity.kind)));
        set_shape(&mut node, outline, &fields);
        self.nodes.push(node);

        if let Some(tile) = object.tile
            && scene.is_none()
        {
            let mut foot = PixelPoint::new(-outline.size.width / 2.0, outline.size.height / 2.0);
            if object.stretch.is_none() && !self.tiled.level().lattice.is_orthogonal() {
                foot = object.foot.to_f64() - (outline.position + outline.size / 2.0).to_vector();
            }
            let stretch = object.stretch.is_some().then_some(outline.size);
            self.add_sprite(&format!("{path}/sprite"), tile, Placement::Standing { foot, stretch })?;
        }
        Ok(())
    }

    /// Returns the value that refers to the resource.
    fn add_external(&mut self, type_name: &str, path: &str) -> String {
        let id = format!("r_{}", name_hash(path));
        self.externals.entry(id.clone()).or_insert_with(|| Section::external(type_name, path, &id));
        format!("ExtResource(\"{id}\")")
    }

    fn add_sprite(&mut self, path: &str, tile: Tile, placement: Placement) -> Result<()> {
        let drawable = self.sheets.locate(tile).filter(|(sheet, _)| sheet.problem.is_none());
        let Some((sheet, region)) = drawable else { return Ok(()) };
        let image = bring_image(sheet, self.folder, self.bundle)?;
        let texture = self.add_external("Texture2D", &image);
        let sprite =
            Sprite { texture: &texture, region, flips: tile.flips, tileset: &sheet.tileset, placement };
        let mut node = sprite.node(path);
        if self.is_plane_additive {
            set_additive(&mut node);
        }
        self.nodes.push(node);
        Ok(())
    }

    /// `path` is the node's own.
    fn set_fields(&mut self, node: &mut Section, path: &str, fields: &Fields, role: FieldsAs) {
        let paths = self.paths;
        let values = ValueWriter {
            project: self.tiled.project(),
            folder: self.folder,
            projection: Some(self.tiled.level().projection()),
            reference: &|target| paths.reference(path, target),
        };
        let mut keys = HashSet::new();
        for (name, _) in classes::outermost(fields) {
            let key = unused_identifier(name, &keys);
            if key != *name {
                self.report
                    .note(format!("field \"{name}\" is called {key}, since Godot needs an identifier"));
            }
            let value = values.field(fields, name);
            match role {
                FieldsAs::Metadata => node.set(format_args!("metadata/{key}"), value),
                FieldsAs::Properties if RESERVED_PROPERTIES.contains(&key.as_str()) => {}
                FieldsAs::Properties => node.set(&key, value),
            }
            keys.insert(key);
        }
    }
}

/// A field's name as an identifier, with a number if that is among `taken`.
fn unused_identifier(name: &str, taken: &HashSet<String>) -> String {
    let is_taken = |candidate: &str| taken.contains(&without_spaces(candidate));
    without_spaces(&unused(&identifier(name), is_taken))
}

/// The metadata key for one of Warren's own properties. It gets a number if a field has that name.
fn own_metadata(name: &str, fields: &Fields) -> String {
    format!("metadata/{}", without_spaces(&unused(name, |name| fields.contains_key(name))))
}

/// [`unused`] puts a space before the number that it adds, which an identifier cannot have.
fn without_spaces(name: &str) -> String {
    name.replace(' ', "_")
}

/// An entity's node is at its centre, while Warren turns the entity about a corner.
fn turned_centre(object: &Object, outline: &Outline<PixelUnit>) -> PixelPoint {
    let pivot_y = if object.tile.is_some() { outline.end().y } else { outline.position.y };
    let pivot = PixelPoint::new(outline.position.x, pivot_y);
    let centre = outline.position + outline.size / 2.0;
    pivot + rotated(centre - pivot, object.rotation)
}

fn set_shape(node: &mut Section, outline: &Outline<PixelUnit>, fields: &Fields) {
    let shape = match outline.shape {
        Shape::Box => "box",
        Shape::Ellipse => "ellipse",
        Shape::Polygon(_) => "polygon",
        Shape::Path(_) => "path",
    };
    node.set(own_metadata("size", fields), vector2(outline.size));
    node.set(own_metadata("shape", fields), quoted(shape));
    let centre = outline.size.to_vector() / 2.0;
    let points: Vec<_> = outline.shape.points().iter().map(|&point| point - centre).collect();
    if !points.is_empty() {
        node.set(own_metadata("points", fields), vector2_array(&points));
    }
}

/// `grid` has indices into `tiles`.
fn set_cells(node: &mut Section, grid: Grid<u16>, tiles: Vec<Option<AtlasCell>>) {
    node.set_streamed("tile_map_data", tile_map_data(grid, tiles));
    node.set("tile_set", format_args!("ExtResource(\"{TILE_SET_ID}\")"));
}
