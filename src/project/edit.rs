//! Every change that can be made to a project.

use std::sync::Arc;

use super::{Entity, EntityKind, FieldChange, Generated, Layer, Level, Owner, Project, Stamp, Template};
use crate::error::{Result, ensure, error};
use crate::field::Fields;
use crate::grid::{Cell, Point, Rect, Size};
use crate::id::Id;
use crate::rules::{LayerSpec, Look, RuleSet, TerrainId};
use crate::tileset::{Paint, Tile, TileInfo, Tileset};

#[derive(Clone, Debug)]
pub enum Edit {
    PaintTerrain {
        layer: String,
        cells: Vec<Cell>,
        terrain: TerrainId,
    },
    PaintTiles {
        layer: Id,
        cells: Vec<Cell>,
        paint: Paint,
    },
    /// Each replaces the one with its id, or is added: to `layer` if that holds entities. All become hand work,
    /// but for a generated start or exit of which only fields change.
    PutEntities {
        layer: Option<Id>,
        entities: Vec<Entity>,
    },
    RemoveEntities(Vec<Id>),
    Generate(Box<Generated>),
    SetPins(Vec<Rect>),
    SetTemplates(Vec<Template>),
    SetStamps(Vec<Arc<Stamp>>),
    SetTileSeed(u64),
    SwitchGroup {
        group: String,
        on: bool,
    },
    /// A group of rules, with each level's switch for it. With no new name, it is removed.
    RenameGroup(String, Option<String>),
    AddLayer {
        layer: Box<Layer>,
        position: usize,
    },
    /// Adds a tile layer of this name, unless there is one.
    EnsureLayer(String),
    DuplicateLayer {
        id: Id,
        copy: Id,
    },
    RemoveLayer(Id),
    MoveLayer {
        id: Id,
        position: usize,
        parent: Option<Id>,
    },
    ShowLayer {
        id: Id,
        visible: bool,
    },
    LockLayer {
        id: Id,
        locked: bool,
    },
    StyleLayer {
        id: Id,
        tint: [u8; 3],
        parallax: Point,
    },
    /// A new name is carried into the rules, and into the other levels.
    SetLayer {
        id: Id,
        spec: LayerSpec,
    },
    SetRules(Arc<RuleSet>),
    Adopt(Arc<Look>),
    /// Adds it, or replaces the one with its id.
    PutTileset(Tileset),
    RemoveTileset(Id),
    SetTile(Tile, TileInfo),
    SetCellSize(Size),
    /// Adds it, or replaces the one of that name.
    PutKind(String, Box<EntityKind>),
    RemoveKind(String),
    DefineField(Owner, FieldChange),
    SetEnum(String, Vec<String>),
    AddLevel(Box<Level>),
    RemoveLevel(Id),
    /// Within the list, whose first level is where a game starts.
    MoveLevel {
        id: Id,
        position: usize,
    },
    RenameLevel(String),
    /// In the world, in pixels.
    PlaceLevel(Cell),
    SetLevelFields(Fields),
    SetOpenGround(bool),
    SetSideView(bool),
    /// With no file, the built-in sound of that name.
    SetSound(String, Option<std::path::PathBuf>),
    /// To these bounds, in the cells that the level has now.
    Resize(Rect),
    SetExports(Vec<super::Export>),
    /// Lets the rules decide wherever an import's saved tiles still show.
    Retile,
    /// The whole project, as it is on the disk.
    Reload(Box<Project>),
    /// For another level than the one that is shown.
    InLevel(Id, Box<Edit>),
    /// One undo step, and all or nothing.
    Several(Vec<Edit>),
    /// The same, under a label of its own.
    Named(&'static str, Vec<Edit>),
}

impl Edit {
    pub fn put_entity(entity: Entity) -> Self {
        Self::PutEntities { layer: None, entities: vec![entity] }
    }

    /// What Undo says that it will undo.
    pub fn label(&self) -> &'static str {
        match self {
            Self::PaintTerrain { terrain: 0, .. } => "erase terrain",
            Self::PaintTerrain { .. } => "paint terrain",
            Self::PaintTiles { paint, .. } if paint.tile().is_none() => "erase tiles",
            Self::PaintTiles { .. } => "paint tiles",
            Self::PutEntities { .. } => "place entities",
            Self::RemoveEntities(_) => "remove entities",
            Self::Generate(_) => "generate",
            Self::SetPins(_) => "change pins",
            Self::SetTemplates(_) => "change templates",
            Self::SetStamps(_) => "change stamps",
            Self::SetTileSeed(_) => "reshuffle variants",
            Self::SwitchGroup { .. } => "switch rule group",
            Self::AddLayer { .. } | Self::EnsureLayer(_) => "add layer",
            Self::DuplicateLayer { .. } => "duplicate layer",
            Self::RemoveLayer(_) => "remove layer",
            Self::MoveLayer { .. } => "move layer",
            Self::ShowLayer { visible: true, .. } => "show layer",
            Self::ShowLayer { .. } => "hide layer",
            Self::LockLayer { locked: true, .. } => "lock layer",
            Self::LockLayer { .. } => "unlock layer",
            Self::SetLayer { .. } | Self::StyleLayer { .. } => "change layer",
            Self::SetRules(_) | Self::RenameGroup(..) => "change rules",
            Self::Adopt(_) => "change look",
            Self::PutTileset(_) => "set tileset",
            Self::RemoveTileset(_) => "remove tileset",
            Self::SetTile(..) => "change tile",
            Self::SetCellSize(_) => "change cell size",
            Self::PutKind(..) => "set entity kind",
            Self::RemoveKind(_) => "remove entity kind",
            Self::DefineField(..) => "define field",
            Self::SetEnum(..) => "set enum",
            Self::AddLevel(_) => "add level",
            Self::RemoveLevel(_) => "remove level",
            Self::MoveLevel { .. } => "reorder levels",
            Self::RenameLevel(_) => "rename level",
            Self::PlaceLevel(_) => "move level",
            Self::SetLevelFields(_) | Self::SetOpenGround(_) | Self::SetSideView(_) => "change level",
            Self::SetSound(..) => "change sound",
            Self::Resize(_) => "resize level",
            Self::SetExports(_) => "change exports",
            Self::Retile => "re-tile",
            Self::Reload(_) => "reload from disk",
            Self::InLevel(_, edit) => edit.label(),
            Self::Several(edits) => edits.first().map_or("edit", Self::label),
            Self::Named(label, _) => label,
        }
    }

    /// After a failure the project may be half changed: apply to a clone.
    pub fn apply(&self, project: &mut Project, level: usize) -> Result<()> {
        let before = project.levels.clone();
        match self {
            Self::PaintTerrain { layer, cells, terrain } => {
                ensure!(*terrain == 0 || project.rules.terrain(*terrain).is_some(), "that terrain is gone");
                project.level_mut(level).paint_terrain(layer, cells, *terrain);
                return Ok(());
            }
            Self::PaintTiles { layer, cells, paint } => {
                return project.level_mut(level).paint_tiles(*layer, cells, *paint);
            }
            Self::PutEntities { layer, entities } => {
                return project.level_mut(level).put_entities(*layer, entities);
            }
            Self::Several(edits) | Self::Named(_, edits) => {
                return edits.iter().try_for_each(|edit| edit.apply(project, level));
            }
            Self::InLevel(id, edit) => return edit.apply(project, project.level_index(*id)?),
            Self::RemoveEntities(ids) => return project.level_mut(level).remove_entities(ids),
            Self::Generate(generated) => {
                Arc::make_mut(&mut project.levels[level]).regenerate(generated, &project.rules)
            }
            Self::SetPins(pins) => project.level_mut(level).pins.clone_from(pins),
            Self::SetTemplates(templates) => project.templates = Arc::new(templates.clone()),
            Self::SetStamps(stamps) => project.stamps.clone_from(stamps),
            Self::SetTileSeed(seed) => project.level_mut(level).seed = *seed,
            Self::SwitchGroup { group, on } => {
                _ = project.level_mut(level).switches.insert(group.clone(), *on)
            }
            Self::RenameGroup(old, new) => rename_group(project, old, new.as_deref()),
            Self::AddLayer { layer, position } => {
                project.level_mut(level).insert_layer(*layer.clone(), *position)?
            }
            Self::EnsureLayer(name) => project.level_mut(level).ensure_layer(name),
            Self::DuplicateLayer { id, copy } => project.level_mut(level).duplicate_layer(*id, *copy)?,
            Self::RemoveLayer(id) => project.level_mut(level).remove_layer(*id),
            Self::MoveLayer { id, position, parent } => {
                project.level_mut(level).move_layer(*id, *position, *parent)?
            }
            Self::ShowLayer { id, visible } => project.level_mut(level).layer_mut(*id)?.visible = *visible,
            Self::LockLayer { id, locked } => project.level_mut(level).layer_mut(*id)?.locked = *locked,
            Self::StyleLayer { id, tint, parallax } => {
                let layer = project.level_mut(level).layer_mut(*id)?;
                (layer.tint, layer.parallax) = (*tint, *parallax);
            }
            Self::SetLayer { id, spec } => set_layer(project, level, *id, spec)?,
            Self::SetRules(rules) => project.rules = rules.clone(),
            Self::Adopt(look) => project.adopt(look)?,
            Self::PutTileset(tileset) => put_tileset(project, tileset),
            Self::RemoveTileset(id) => remove_tileset(project, *id)?,
            Self::SetTile(tile, info) => set_tile(project, *tile, info)?,
            Self::SetCellSize(size) => project.set_cell_size(*size),
            Self::PutKind(name, kind) => project.put_kind(name, kind)?,
            Self::RemoveKind(name) => project.remove_kind(name)?,
            Self::DefineField(owner, change) => project.define_field(owner, change)?,
            Self::SetEnum(name, options) => project.set_enum(name, options),
            Self::AddLevel(new) => project.levels.push(Arc::new(*new.clone())),
            Self::RemoveLevel(id) => project.remove_level(*id)?,
            Self::MoveLevel { id, position } => {
                let moved = project.levels.remove(project.level_index(*id)?);
                project.levels.insert((*position).min(project.levels.len()), moved);
            }
            Self::RenameLevel(name) => project.level_mut(level).name.clone_from(name),
            Self::PlaceLevel(position) => project.level_mut(level).position = *position,
            Self::SetLevelFields(fields) => project.level_mut(level).fields.clone_from(fields),
            Self::SetOpenGround(open) => project.level_mut(level).open_ground = *open,
            Self::SetSideView(is_on) => project.level_mut(level).side_view = *is_on,
            Self::SetSound(name, Some(file)) => {
                _ = Arc::make_mut(&mut project.sounds).insert(name.clone(), file.clone())
            }
            Self::SetSound(name, None) => _ = Arc::make_mut(&mut project.sounds).remove(name),
            Self::Resize(bounds) => project.level_mut(level).resize(*bounds)?,
            Self::SetExports(exports) => project.exports.clone_from(exports),
            Self::Retile => project.retile(),
            Self::Reload(whole) => project.clone_from(whole),
        }
        project.settle_levels(&before)
    }
}

fn rename_group(project: &mut Project, old: &str, new: Option<&str>) {
    Arc::make_mut(&mut project.rules).rename_group(old, new);
    project.change_levels(|level| {
        let switch = level.switches.remove(old);
        level.switches.extend(new.map(String::from).zip(switch));
    });
}

fn put_tileset(project: &mut Project, tileset: &Tileset) {
    let tilesets = Arc::make_mut(&mut project.tilesets);
    match tilesets.iter_mut().find(|own| own.id == tileset.id) {
        Some(own) => *own = tileset.clone(),
        None => tilesets.push(tileset.clone()),
    }
}

fn remove_tileset(project: &mut Project, id: Id) -> Result<()> {
    ensure!(!project.tilesets_in_use().contains(&id), "slots, sprites, stamps or painted tiles still use it");
    Arc::make_mut(&mut project.tilesets).retain(|tileset| tileset.id != id);
    Ok(())
}

fn set_tile(project: &mut Project, tile: Tile, info: &TileInfo) -> Result<()> {
    let tileset = Arc::make_mut(&mut project.tilesets).iter_mut().find(|own| own.id == tile.tileset);
    let tiles = Arc::make_mut(&mut tileset.ok_or_else(|| error!("that tileset is gone"))?.tiles);
    tiles.insert(tile.at(), info.clone());
    tiles.retain(|_, info| *info != TileInfo::default());
    Ok(())
}

fn set_layer(project: &mut Project, level: usize, id: Id, spec: &LayerSpec) -> Result<()> {
    let old = std::mem::replace(&mut project.level_mut(level).layer_mut(id)?.spec, spec.clone());
    if old.name != spec.name {
        let rename = |name: &mut String| {
            if *name == old.name {
                name.clone_from(&spec.name);
            }
        };
        Arc::make_mut(&mut project.rules).rename_layer(&old.name, &spec.name);
        let tiles = Arc::make_mut(&mut project.templates).iter_mut().flat_map(|template| &mut template.tiles);
        tiles.for_each(|tile| rename(&mut tile.0));
        let tiles = project.stamps.iter_mut().flat_map(|stamp| &mut Arc::make_mut(stamp).tiles);
        tiles.filter_map(|tiles| tiles.0.as_mut()).for_each(rename);
        project.change_levels(|level| level.layers.iter_mut().for_each(|layer| rename(&mut layer.spec.name)));
    }
    Ok(())
}
