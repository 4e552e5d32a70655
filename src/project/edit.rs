//! The vocabulary of edits: every change that can be made to a project, as plain data.

use std::path::PathBuf;
use std::sync::Arc;

use super::entity::Entity;
use super::export::Export;
use super::kind::EntityKind;
use super::layer::{DrawOrder, Layer, Overlap, Style};
use super::level::Level;
use super::model::Project;
use super::regenerate::Generated;
use super::room_graph::RoomGraph;
use super::stamp::Stamp;
use super::template::Template;
use crate::field::{FieldDef, Fields};
use crate::grid::{Cell, Lattice, Pixel, PixelSize, Rect};
use crate::id::{EntityId, FieldId, KindId, LayerId, LevelId, TilesetId};
use crate::rules::{Look, RuleEdit, TerrainCode};
use crate::tileset::{Paint, Tile, TileInfo, Tileset};

/// A change to a project.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(strum::EnumDiscriminants), strum_discriminants(derive(strum::VariantArray)))]
pub enum Edit {
    Level(LevelId, LevelEdit),
    Rules(RuleEdit),

    /// Replaces the rules, tilesets and layers with a look's. Terrain, entities and hand work stay.
    Adopt(Arc<Look>),
    /// Adds a look's lists, which take over the layers that they write. They were made in `level`.
    AddRules {
        look: Arc<Look>,
        level: LevelId,
        scope: Scope,
    },
    /// Lets the rules decide wherever an import's own tiles still show.
    Retile,
    /// The new name is carried into the rules, the templates, the stamps and the other levels.
    RenameLayer {
        level: LevelId,
        id: LayerId,
        name: String,
    },

    /// Adds a tileset, or replaces the one with its id.
    PutTileset(Box<Tileset>),
    RemoveTileset(TilesetId),
    SetTile(Tile, Box<TileInfo>),
    /// Sets the cell size of every level.
    SetCellSize(PixelSize),

    /// Adds an entity kind, or replaces the one with its id.
    PutKind(Box<EntityKind>),
    RemoveKind(KindId),
    /// Defines a field, or gives the one with its id another name, type or default. Values follow.
    PutField(Owner, FieldDef),
    RemoveField(Owner, FieldId),
    /// Sets the options of an enum.
    SetEnum(String, Vec<String>),

    AddLevel(Box<Level>),
    RemoveLevel(LevelId),
    /// Moves a level within the list, whose first level is where a game starts.
    MoveLevel {
        id: LevelId,
        position: usize,
    },

    /// Lets the rules see across the borders of levels, or keeps each level to itself.
    SetSeamless(bool),
    SetFilePerLevel(bool),

    SetTemplates(Vec<Template>),
    SetStamps(Vec<Arc<Stamp>>),
    /// Replaces a built-in sound with a file, or with `None` brings it back.
    SetSound(String, Option<PathBuf>),
    SetExports(Vec<Export>),
    /// Replaces the whole project with the one that is on the disk.
    Reload(Box<Project>),

    /// Edits that are one undo step, and that succeed or fail together.
    Several(Vec<Edit>),
    /// Like [`Self::Several`], under a label of its own.
    Named(&'static str, Vec<Edit>),
}

/// A change to one level.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(strum::EnumDiscriminants), strum_discriminants(derive(strum::VariantArray)))]
pub enum LevelEdit {
    /// Paints the terrain layer of this name. Terrain 0 erases.
    PaintTerrain {
        layer: String,
        cells: Vec<Cell>,
        terrain: TerrainCode,
    },
    PaintTiles {
        layer: LayerId,
        cells: Vec<Cell>,
        paint: Paint,
    },
    /// Each entity replaces the one with its id, or is added: to `layer`, if that holds entities. All become
    /// hand work, except a generated start or exit of which only the fields change.
    PutEntities {
        layer: Option<LayerId>,
        entities: Vec<Entity>,
    },
    RemoveEntities(Vec<EntityId>),
    /// Sets how a layer's entities are drawn, and puts these first in its list.
    OrderEntities {
        layer: LayerId,
        order: DrawOrder,
        entities: Vec<EntityId>,
    },

    Generate(Box<Generated>),
    /// Changes the room graph of a level that has one. The rooms follow only once it is generated again.
    SetGraph(Arc<RoomGraph>),
    SetPins(Vec<Rect>),
    SetTileSeed(u64),
    SwitchGroup {
        group: String,
        on: bool,
    },

    AddLayer {
        layer: Box<Layer>,
        position: usize,
    },
    /// Adds a tile layer of this name, unless there is one.
    EnsureLayer(String),
    DuplicateLayer {
        id: LayerId,
        copy: LayerId,
    },
    /// Replaces the layer with its id, locked or not. It is for tools that work a whole layer out, such as Automapping.
    ReplaceLayer(Box<Layer>),
    RemoveLayer(LayerId),
    MoveLayer {
        id: LayerId,
        position: usize,
        parent: Option<LayerId>,
    },
    ShowLayer {
        id: LayerId,
        visible: bool,
    },
    LockLayer {
        id: LayerId,
        locked: bool,
    },
    /// Sets everything of the style but `visible`, which is [`Self::ShowLayer`]'s.
    StyleLayer {
        id: LayerId,
        style: Style,
    },
    SetSolid {
        id: LayerId,
        solid: bool,
    },
    SetOverlap {
        id: LayerId,
        overlap: Overlap,
    },

    Rename(String),
    /// Moves the level's top-left corner in the world.
    Place(Pixel),
    SetFields(Fields),
    SetOpenGround(bool),
    SetSideView(bool),
    /// Each cell keeps its column and row.
    SetGrid {
        lattice: Lattice,
        cell_size: PixelSize,
    },
    /// The new bounds are in the cells that the level has before.
    Resize(Rect),
}

/// Whose field a definition is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Kind(KindId),
    Levels,
}

/// The levels that new rules are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    ThisLevel,
    AllLevels,
}

impl Edit {
    /// What Undo says that it will undo.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Level(_, edit) => edit.label(),
            Self::Rules(_) => "change rules",
            Self::Adopt(_) => "change look",
            Self::AddRules { .. } => "add rules",
            Self::Retile => "re-tile",
            Self::RenameLayer { .. } => "change layer",
            Self::PutTileset(_) => "set tileset",
            Self::RemoveTileset(_) => "remove tileset",
            Self::SetTile(..) => "change tile",
            Self::SetCellSize(_) => "change cell size",
            Self::PutKind(_) => "set entity kind",
            Self::RemoveKind(_) => "remove entity kind",
            Self::PutField(..) | Self::RemoveField(..) => "define field",
            Self::SetEnum(..) => "set enum",
            Self::AddLevel(_) => "add level",
            Self::RemoveLevel(_) => "remove level",
            Self::MoveLevel { .. } => "reorder levels",
            Self::SetSeamless(_) | Self::SetFilePerLevel(_) => "change world",
            Self::SetTemplates(_) => "change templates",
            Self::SetStamps(_) => "change stamps",
            Self::SetSound(..) => "change sound",
            Self::SetExports(_) => "change exports",
            Self::Reload(_) => "reload from disk",
            Self::Several(edits) => edits.first().map_or("edit", Self::label),
            Self::Named(label, _) => label,
        }
    }

    /// The single edits that this one is made of, in order.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Several(edits) | Self::Named(_, edits) => edits.iter().flat_map(Self::parts).collect(),
            single => vec![single],
        }
    }
}

impl From<RuleEdit> for Edit {
    fn from(edit: RuleEdit) -> Self {
        Self::Rules(edit)
    }
}

impl LevelEdit {
    pub fn put_entity(entity: Entity) -> Self {
        Self::PutEntities { layer: None, entities: vec![entity] }
    }

    pub fn in_level(self, level: LevelId) -> Edit {
        Edit::Level(level, self)
    }

    fn label(&self) -> &'static str {
        match self {
            Self::PaintTerrain { terrain: 0, .. } => "erase terrain",
            Self::PaintTerrain { .. } => "paint terrain",
            Self::PaintTiles { paint, .. } if paint.tile().is_none() => "erase tiles",
            Self::PaintTiles { .. } => "paint tiles",
            Self::PutEntities { .. } => "place entities",
            Self::RemoveEntities(_) => "remove entities",
            Self::OrderEntities { .. } => "reorder entities",
            Self::Generate(_) => "generate",
            Self::SetGraph(_) => "change room graph",
            Self::SetPins(_) => "change pins",
            Self::SetTileSeed(_) => "reshuffle variants",
            Self::SwitchGroup { .. } => "switch rule group",
            Self::AddLayer { .. } | Self::EnsureLayer(_) => "add layer",
            Self::DuplicateLayer { .. } => "duplicate layer",
            Self::RemoveLayer(_) => "remove layer",
            Self::MoveLayer { .. } => "move layer",
            Self::ShowLayer { visible: true, .. } => "show layer",
            Self::ShowLayer { visible: false, .. } => "hide layer",
            Self::LockLayer { locked: true, .. } => "lock layer",
            Self::LockLayer { locked: false, .. } => "unlock layer",
            Self::StyleLayer { .. }
            | Self::ReplaceLayer(_)
            | Self::SetOverlap { .. }
            | Self::SetSolid { .. } => "change layer",
            Self::Rename(_) => "rename level",
            Self::Place(_) => "move level",
            Self::SetFields(_) | Self::SetOpenGround(_) | Self::SetSideView(_) => "change level",
            Self::SetGrid { .. } => "change grid",
            Self::Resize(_) => "resize level",
        }
    }

    /// Whether it is a stroke of a brush. A stroke checks its own input, so the rest of the level is not
    /// validated again after it, which would be too slow for every frame.
    pub(super) fn is_stroke(&self) -> bool {
        matches!(
            self,
            Self::PaintTerrain { .. }
                | Self::PaintTiles { .. }
                | Self::PutEntities { .. }
                | Self::RemoveEntities(_)
        )
    }
}
