//! A project's coordinates and names as its file's own editor shows them. Scripts use these.

use std::collections::HashMap;

use super::{ldtk, tiled};
use crate::error::{Result, error};
use crate::field::Field;
use crate::grid::{Cell, CellSize, PixelPoint, PixelVector, Rect};
use crate::id::{FieldId, LevelId};
use crate::project::{Entity, Layer, Level, Owner, Project};
use crate::rules::Terrain;
use crate::tileset::{ImageSource, Sheet, Tile};

/// LDtk's entities have no names, so a text field stands in.
const NAME_FIELDS: [&str; 2] = ["name", "Name"];

#[derive(Clone, Debug)]
pub struct FileView {
    origins: HashMap<LevelId, Cell>,
    ldtk: Option<ldtk::View>,
}

impl FileView {
    pub fn of(project: &Project) -> Self {
        let mut view = Self { origins: HashMap::new(), ldtk: ldtk::View::of(project) };
        for level in &project.levels {
            view.follow(level);
        }
        view
    }

    /// Takes note of a level that is new, or that may have been resized.
    pub fn follow(&mut self, level: &Level) {
        self.origins.insert(level.id, tiled::map_origin(level));
    }

    /// The file's cell that is a level's top-left one. It is zero unless the level is an infinite map.
    pub fn origin(&self, level: LevelId) -> Cell {
        self.origins.get(&level).copied().unwrap_or_default()
    }

    pub fn is_infinite(level: &Level) -> bool {
        tiled::was_infinite(level)
    }

    /// The bounds that an infinite map with the cells of `area` needs in order to hold `cell` too.
    pub fn grown_to_hold(level: &Level, area: Rect, cell: Cell) -> Option<Rect> {
        Self::is_infinite(level)
            .then(|| area.union(tiled::cells_of_chunks(tiled::chunks_under(Rect::of(cell)))))
    }

    /// In a Tiled map, layers may have the same name or none.
    pub fn layer_name(layer: &Layer) -> &str {
        tiled::stated_name(layer)
    }

    /// LDtk lists its top layer first.
    pub fn layers_in_file_order<'a>(&self, level: &'a Level) -> Vec<&'a Layer> {
        let mut layers: Vec<_> = level.layers.iter().collect();
        if self.ldtk.is_some() {
            layers.reverse();
        }
        layers
    }

    /// Whether a layer stands for an LDtk level's background picture, which is no layer there.
    pub fn is_backdrop(&self, level: &Level, layer: &Layer) -> bool {
        self.ldtk.is_some() && layer.image().is_some() && level.layers[0].id == layer.id
    }

    /// How many ids a row of a sheet has, if that is known.
    pub fn id_columns(&self, sheet: &Sheet) -> Option<i32> {
        if let Some(columns) = self.ldtk.as_ref().and_then(|ldtk| ldtk.columns(sheet.tileset.id)) {
            return Some(columns);
        }
        // The ids of a Tiled tileset whose own file is missing are read as one long row.
        if matches!(sheet.source(), ImageSource::Missing(_)) {
            return Some(i32::from(Tile::MAX_INDEX) + 1);
        }
        tiled::columns_of(sheet).filter(|&columns| columns > 0).map(|columns| columns as i32)
    }

    pub fn terrain_name<'a>(&'a self, terrain: &'a Terrain) -> &'a str {
        self.ldtk.as_ref().and_then(|ldtk| ldtk.value_name(terrain)).unwrap_or(&terrain.name)
    }

    /// Whether a field with no value of its own has none at all, and not its definition's default.
    pub fn is_null_when_unset(&self, owner: Owner, field: FieldId) -> bool {
        self.ldtk.as_ref().is_some_and(|ldtk| ldtk.is_null_when_unset(owner, field))
    }

    /// An entity's x and y: LDtk's pivot, Tiled's anchor, or else the top-left corner.
    pub fn anchor(&self, project: &Project, level: &Level, entity: &Entity) -> PixelPoint {
        let corner = level.cell_size.to_pixels(entity.position);
        if let Some(ldtk) = &self.ldtk {
            let size = level.cell_size.extent_to_pixels(entity.size);
            let [across, down] = ldtk.pivot(entity.kind);
            return corner + PixelVector::new(across * size.width, down * size.height);
        }
        if level.foreign.is_some() {
            return tiled::object_anchor(project, level, entity);
        }
        project.pose(entity, level.projection()).to_pixels(entity.position)
    }

    /// The entity moved so that its x and y grow by `shift`.
    pub fn moved(project: &Project, level: &Level, entity: &Entity, shift: PixelVector) -> Entity {
        if level.foreign.is_some() {
            return tiled::moved_object(level, entity, shift);
        }
        project.pose(entity, level.projection()).moved(shift)
    }

    /// The x and y of one of a level's pixels.
    pub fn position_of(level: &Level, pixel: PixelPoint) -> PixelPoint {
        if level.foreign.is_some() { tiled::ObjectSpace(level).position_of(pixel) } else { pixel }
    }

    pub fn pixel_at(level: &Level, position: PixelPoint) -> PixelPoint {
        if level.foreign.is_some() { tiled::ObjectSpace(level).pixel_at(position) } else { position }
    }

    pub fn entity_name<'a>(&self, entity: &'a Entity) -> &'a str {
        if self.ldtk.is_some() {
            return NAME_FIELDS.iter().find_map(|field| entity.text(field)).unwrap_or_default();
        }
        tiled::object_name(entity)
    }

    pub fn set_entity_name(&self, project: &Project, entity: &mut Entity, name: String) -> Result<()> {
        if self.ldtk.is_none() {
            tiled::set_object_name(entity, name);
            return Ok(());
        }
        let fields = project.fields_of(entity);
        let name = Field::Text(name);
        let as_field = |field: &'static str| {
            let model =
                fields.get(field).filter(|model| matches!(model, Field::Text(_) | Field::Multiline(_)))?;
            Some((field, name.converted_like(model)?))
        };
        let (field, name) = NAME_FIELDS.into_iter().find_map(as_field).ok_or_else(|| {
            error!("an entity in LDtk has a name only if its kind has a text field \"name\", and \"{}\" has none", project.kind_name(entity.kind))
        })?;
        entity.fields.insert(field.into(), name);
        Ok(())
    }
}
