//! Random edits of levels that LDtk can hold, each with what it may change in the file and how it is edited back.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use crate::field::{Field, FieldType, Reference, TileBlock};
use crate::formats::ldtk::metadata::Metadata;
use crate::grid::{Cell, PixelOffset, Rect, Size, Vector};
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{Edit, Entity, Layer, Level, LevelEdit, Project, Style};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{Flips, Paint, Tile};

/// The edit back, for the project as it is opened again.
pub type Back = Box<dyn Fn(&Project) -> Edit>;

pub struct Sample {
    pub edit: Edit,
    /// The members in which the file may change.
    pub members: &'static str,
    /// The index of the only level in which it may change, apart from other levels' neighbours and references.
    pub level: Option<usize>,
    pub back: Option<Back>,
}

pub struct Maker<'a> {
    pub project: &'a Project,
    pub metadata: Metadata,
    pub dice: &'a mut Pcg32,
    /// The index of the level to edit.
    pub index: usize,
}

pub type Recipe = fn(&mut Maker) -> Option<Sample>;

pub const OF_LEVELS: [Recipe; 17] = [
    paint_terrain,
    paint_tile,
    add_entity,
    move_entity,
    remove_entity,
    set_entity_field,
    set_level_field,
    resize,
    place,
    rename_level,
    add_level,
    remove_level,
    move_level,
    rename_layer,
    restyle_layer,
    move_layer,
    add_or_remove_layer,
];

const ENTITY: &str = "px __grid __worldX __worldY toc";
const VALUES: &str = "__value realEditorValues __tile __smartColor toc";

impl<'a> Maker<'a> {
    pub fn pick<T: Clone>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        options.into_iter().collect::<Vec<_>>().choose(self.dice).cloned()
    }

    pub fn name(&mut self) -> String {
        format!("Fresh{}", self.dice.random::<u32>())
    }

    pub fn level(&self) -> &'a Level {
        &self.project.levels[self.index]
    }

    fn cell_in(&mut self, size: Size) -> Cell {
        Cell::new(self.dice.random_range(0..size.width), self.dice.random_range(0..size.height))
    }

    fn layer_of_type(&mut self, wanted: &str) -> Option<&'a Layer> {
        let has_type =
            |layer: &&Layer| self.metadata.layer(layer.id).is_some_and(|def| def["__type"] == wanted);
        let layers: Vec<_> = self.level().layers.iter().filter(has_type).collect();
        self.pick(layers)
    }

    /// An entity, with its place among all of the level's.
    fn entity(&mut self) -> Option<(usize, &'a Entity)> {
        self.pick(self.level().entities().enumerate())
    }

    /// A value of the same type that is not the default.
    pub fn value_like(&mut self, model: &Field) -> Option<Field> {
        let number = self.dice.random_range(2..6_i64);
        let item = match model.item_type() {
            FieldType::Bool => Field::Bool(*model != Field::Bool(true)),
            FieldType::Integer => Field::Integer(number),
            FieldType::Float => Field::Float(number as f64 + 0.25),
            FieldType::Text => Field::Text(format!("{number},0,5,5")),
            FieldType::Multiline => Field::Multiline(format!("{number}\nlines")),
            FieldType::File => Field::File(format!("res://{number}.ogg")),
            FieldType::Tile => {
                let Field::Tile(Some(block)) = model.items().first()? else { return None };
                Field::Tile(Some(TileBlock::single(block.tileset, Cell::new(number as i32 % 2, 0))))
            }
            FieldType::Class(_) => return None,
            FieldType::Colour => Field::Colour([number as u8, 200, 17, 255]),
            FieldType::Point => Field::Point(self.cell_in(Size::square(2)).point()),
            FieldType::Enum(of) => {
                Field::Enum { value: self.pick(self.project.enums.get(&of)?)?.clone(), of }
            }
            FieldType::Reference => {
                let level = self.pick(&self.project.levels)?;
                Field::Reference(Some(Reference { level: level.id, entity: self.pick(level.entities())?.id }))
            }
        };
        Some(if model.is_list() {
            Field::List(model.item_type(), vec![item; number as usize - 2])
        } else {
            item
        })
    }

    fn local(&self, edit: LevelEdit, members: &'static str) -> Sample {
        Sample { edit: edit.in_level(self.level().id), members, level: Some(self.index), back: None }
    }

    fn undone_by(&self, sample: Sample, back: impl Fn(&Project, &Level) -> LevelEdit + 'static) -> Sample {
        let index = self.index;
        let back =
            move |project: &Project| back(project, &project.levels[index]).in_level(project.levels[index].id);
        Sample { back: Some(Box::new(back)), ..sample }
    }
}

pub fn global(edit: impl Into<Edit>, members: &'static str, back: Option<Back>) -> Sample {
    Sample { edit: edit.into(), members, level: None, back }
}

/// LDtk's layers are those of all levels, so they are edited in all.
fn in_every_level(project: &Project, name: &str, edit: impl Fn(&Level, &Layer) -> LevelEdit) -> Edit {
    let edits =
        project.levels.iter().map(|level| edit(level, level.layer_named(name).unwrap()).in_level(level.id));
    Edit::Several(edits.collect())
}

fn paint_terrain(maker: &mut Maker) -> Option<Sample> {
    let terrain = maker.pick(maker.level().terrains.iter().filter(|terrain| terrain.grid_of.is_some()))?;
    let own = maker.project.rules.terrains.iter().filter(|own| own.layer == terrain.name);
    let code = maker.pick(own.map(|own| own.code).chain([0]))?;
    let cell = maker.cell_in(terrain.cells().size());
    let paint = |terrain_code| LevelEdit::PaintTerrain {
        layer: terrain.name.clone(),
        cells: vec![cell],
        terrain: terrain_code,
    };
    let back = paint(terrain.cells().get(cell));
    Some(
        maker.undone_by(maker.local(paint(code), "intGridCsv intGrid autoLayerTiles"), move |_, _| {
            back.clone()
        }),
    )
}

fn paint_tile(maker: &mut Maker) -> Option<Sample> {
    let layer = maker.layer_of_type("Tiles")?;
    let tiles = layer.tiles()?;
    let (filled, model) =
        maker.pick(tiles.strata.merged().filled().filter(|(_, paint)| paint.tile().is_some()))?;
    let anywhere = maker.cell_in(tiles.strata.size());
    let cell = maker.pick([filled, anywhere])?;
    let tile = Tile::new(model.tile()?.tileset, maker.cell_in(Size::square(3)))
        .flipped(Flips::from_bits(maker.dice.random_range(0..4)));
    let paint = |paint| LevelEdit::PaintTiles { layer: layer.id, cells: vec![cell], paint };
    let chosen = maker.pick([Paint::from(tile), tile.into(), Paint::ERASED])?;
    let sample = maker.local(paint(chosen), "gridTiles autoLayerTiles");
    let back = paint(tiles.strata.merged().get(cell));
    Some(if tiles.imported.get(cell).is_some() {
        sample
    } else {
        maker.undone_by(sample, move |_, _| back.clone())
    })
}

fn add_entity(maker: &mut Maker) -> Option<Sample> {
    let layer = maker.layer_of_type("Entities")?;
    let kind = maker.pick(maker.project.kinds.iter())?;
    let mut entity = kind.instance(EntityId(maker.dice.random()), maker.cell_in(maker.level().size));
    entity.size = kind.size * 2.0;
    let name = layer.name.clone();
    let sample = maker.local(
        LevelEdit::PutEntities { layer: Some(layer.id), entities: vec![entity] },
        "entityInstances+ entityInstances toc",
    );
    Some(maker.undone_by(sample, move |_, level| {
        LevelEdit::RemoveEntities(vec![
            level.layer_named(&name).unwrap().entities().iter().last().unwrap().id,
        ])
    }))
}

fn move_entity(maker: &mut Maker) -> Option<Sample> {
    let (number, entity) = maker.entity()?;
    let step = maker.pick([Vector::new(1.0, 0.0), Vector::new(-1.0, 2.0)])?;
    let moved = |entity: &Entity, step: Vector| {
        LevelEdit::put_entity(Entity { position: entity.position + step, ..entity.clone() })
    };
    Some(maker.undone_by(maker.local(moved(entity, step), ENTITY), move |_, level| {
        moved(level.entities().nth(number).unwrap(), -step)
    }))
}

fn remove_entity(maker: &mut Maker) -> Option<Sample> {
    let (_, entity) = maker.entity()?;
    Some(maker.local(
        LevelEdit::RemoveEntities(vec![entity.id]),
        "entityInstances- entityInstances __value realEditorValues toc",
    ))
}

fn set_entity_field(maker: &mut Maker) -> Option<Sample> {
    let (number, entity) = maker.entity()?;
    let def = maker.pick(maker.project.kind(entity.kind)?.fields.iter())?;
    let mut changed = entity.clone();
    changed.fields.insert(def.name.clone(), maker.value_like(&def.default)?);
    let sample = maker.local(LevelEdit::put_entity(changed), VALUES);
    // LDtk has several ways to store a default, and a file that is opened again no longer shows which it had.
    let Some(old) =
        entity.fields.get(&def.name).filter(|&old| *old != def.default && !old.is_list()).cloned()
    else {
        return Some(sample);
    };
    let name = def.name.clone();
    Some(maker.undone_by(sample, move |_, level| {
        let mut entity = level.entities().nth(number).unwrap().clone();
        entity.fields.insert(name.clone(), old.clone());
        LevelEdit::put_entity(entity)
    }))
}

fn set_level_field(maker: &mut Maker) -> Option<Sample> {
    // The biome field switches rules in LDtk, but not in Warren.
    let def = maker.pick(maker.project.level_fields.iter().filter(|def| def.name != "biome"))?;
    let mut fields = maker.level().fields.clone();
    fields.insert(def.name.clone(), maker.value_like(&def.default)?);
    Some(maker.local(LevelEdit::SetFields(fields), VALUES))
}

fn resize(maker: &mut Maker) -> Option<Sample> {
    let old = maker.level().size.rect();
    let corner = maker.pick([Cell::ZERO, Cell::new(-2, 0), Cell::new(0, -2)])?;
    let bounds = Rect { min: corner, max: old.max + maker.pick([Cell::new(2, 0), Cell::new(0, 4)])? };
    let members = "pxWid pxHei worldX worldY __cWid __cHei intGridCsv intGrid autoLayerTiles gridTiles __bgPos __neighbours \
        px __grid __worldX __worldY __value realEditorValues toc";
    Some(maker.undone_by(maker.local(LevelEdit::Resize(bounds), members), move |_, _| {
        LevelEdit::Resize(old.moved(-corner))
    }))
}

fn place(maker: &mut Maker) -> Option<Sample> {
    let other = maker.pick(&maker.project.levels)?.area();
    let position =
        other.max - maker.pick([PixelOffset::zero(), PixelOffset::new(0, 8), PixelOffset::new(8, 8)])?;
    let step = position - maker.level().position;
    let sample = maker.local(LevelEdit::Place(position), "worldX worldY __worldX __worldY __neighbours toc");
    Some(maker.undone_by(sample, move |_, level| LevelEdit::Place(level.position - step)))
}

#[expect(clippy::unnecessary_wraps, reason = "all makers of samples have one signature")]
fn rename_level(maker: &mut Maker) -> Option<Sample> {
    let old = maker.level().name.clone();
    let name = maker.name();
    let sample = maker.local(LevelEdit::Rename(name), "identifier useAutoIdentifier externalRelPath");
    Some(maker.undone_by(sample, move |_, _| LevelEdit::Rename(old.clone())))
}

fn add_level(maker: &mut Maker) -> Option<Sample> {
    let blank = maker.project.blank_level(maker.level(), Size::new(6, 4));
    let mut level = maker.pick([blank, maker.project.copy_of_level(maker.level())])?;
    level.name = maker.name();
    // The ids of a copy's references follow from its own.
    if level.entities().next().is_none() {
        level.id = LevelId(maker.dice.random());
    }
    let back = |project: &Project| Edit::RemoveLevel(project.levels.last().unwrap().id);
    // In LDtk a new level's biome field, and not its switches, decides which groups run.
    let is_blank = level.switches.is_empty() && level.fields.is_empty();
    (!is_blank || !maker.metadata.has_biome_field()).then(|| {
        global(
            Edit::AddLevel(Box::new(level)),
            "levels+ nextUid __neighbours toc active isOptional optionalRules",
            Some(Box::new(back)),
        )
    })
}

fn remove_level(maker: &mut Maker) -> Option<Sample> {
    let members = "levels- __neighbours __value realEditorValues toc active isOptional optionalRules";
    (maker.project.levels.len() > 1).then(|| global(Edit::RemoveLevel(maker.level().id), members, None))
}

fn move_level(maker: &mut Maker) -> Option<Sample> {
    let index = maker.index;
    let world_of = |level: &Level| Some(maker.metadata.level(level.id)?.origin.as_ref()?.world);
    let previous = &maker.project.levels[index.checked_sub(1)?];
    let swap = move |project: &Project| Edit::MoveLevel { id: project.levels[index].id, position: index - 1 };
    (world_of(previous)? == world_of(maker.level())?)
        .then(|| global(swap(maker.project), "levels order __neighbours toc", Some(Box::new(swap))))
}

fn rename_layer(maker: &mut Maker) -> Option<Sample> {
    let old = maker.pick(maker.level().cell_layers())?.name.clone();
    let new = maker.name();
    let rename = |project: &Project, from: &str, to: &str| {
        let level = &project.levels[0];
        Edit::RenameLayer { level: level.id, id: level.layer_named(from).unwrap().id, name: to.into() }
    };
    let edit = rename(maker.project, &old, &new);
    Some(global(
        edit,
        "identifier __identifier",
        Some(Box::new(move |project: &Project| rename(project, &new, &old))),
    ))
}

fn restyle_layer(maker: &mut Maker) -> Option<Sample> {
    let layer = maker.pick(maker.level().cell_layers())?;
    let Layer { id, style, .. } = *layer;
    if maker.dice.random() {
        let sample = maker.local(LevelEdit::ShowLayer { id, visible: !style.visible }, "visible");
        return Some(
            maker.undone_by(sample, move |_, _| LevelEdit::ShowLayer { id, visible: style.visible }),
        );
    }
    let name = layer.name.clone();
    let restyle = move |project: &Project, opacity: f64, step: PixelOffset| {
        in_every_level(project, &name, |_, layer| LevelEdit::StyleLayer {
            id: layer.id,
            style: Style { opacity, offset: layer.style.offset + step, ..layer.style },
        })
    };
    let step = PixelOffset::new(3, 0);
    let members = "displayOpacity __opacity pxOffsetX __pxTotalOffsetX";
    Some(global(
        restyle(maker.project, 0.25, step),
        members,
        Some(Box::new(move |project: &Project| restyle(project, style.opacity, -step))),
    ))
}

fn move_layer(maker: &mut Maker) -> Option<Sample> {
    let swap = |project: &Project| {
        let top = &project.levels[0].layers.last().unwrap().name;
        in_every_level(project, top, |level, layer| LevelEdit::MoveLayer {
            id: layer.id,
            position: level.layers.len() - 2,
            parent: None,
        })
    };
    (maker.level().cell_layers().count() > 1)
        .then(|| global(swap(maker.project), "layers layerInstances order", Some(Box::new(swap))))
}

fn add_or_remove_layer(maker: &mut Maker) -> Option<Sample> {
    let remove = |project: &Project, name: &str| {
        in_every_level(project, name, |_, layer| LevelEdit::RemoveLayer(layer.id))
    };
    if maker.dice.random_ratio(1, 3) {
        let wanted = maker.pick(["Tiles", "Entities", "AutoLayer"])?;
        let members = "layers- layerInstances- autoTilesKilledByOtherLayerUid autoLayerTiles __value realEditorValues toc";
        return Some(global(remove(maker.project, &maker.layer_of_type(wanted)?.name), members, None));
    }
    let name = maker.name();
    let spec = LayerSpec::new(&name, maker.pick([Role::Replace, Role::Entities])?);
    let add = |level: &Level| {
        let layer = Box::new(level.new_layer(LayerId::named(&name), &spec));
        LevelEdit::AddLayer { layer, position: level.layers.len() }.in_level(level.id)
    };
    let edit = Edit::Several(maker.project.levels.iter().map(|level| add(level)).collect());
    Some(global(
        edit,
        "layers+ layerInstances+ nextUid",
        Some(Box::new(move |project: &Project| remove(project, &name))),
    ))
}
