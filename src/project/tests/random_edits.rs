//! An example of every kind of edit, made from a few random numbers.
//!
//! Each `match` is on an enum that is derived from the edits, and has no catch-all arm. So a new kind of edit does
//! not compile until it has an example here.

use std::sync::Arc;

use strum::VariantArray;

use crate::dungeon::kinds;
use crate::field::{Field, FieldDef, Fields, Reference, TileBlock};
use crate::formats::{native, text};
use crate::grid::{
    Cell, Extent, Lattice, Outline, Pixel, PixelOffset, PixelPoint, PixelSize, Point, Rect, Shape, Size,
    StaggerAxis,
};
use crate::id::{EntityId, FieldId, KindId, LayerId, LevelId, RuleId, SlotId, TerrainId, TilesetId};
use crate::paint::Surface;
pub use crate::project::edit::{EditDiscriminants, LevelEditDiscriminants};
use crate::project::{
    Edit, Entity, EntityKind, EntitySprite, Export, GraphRoom, ImageLayer, LOCK_FIELD, Layer, LayerContent,
    LevelEdit, Overlap, Owner, RoomGraph, Scope, Stamp, Style, Template, TiledLevel,
};
use crate::rules::{
    Group, LayerSpec, MAIN_TERRAIN, Output, Outside, Role, Rule, RuleEdit, RuleEditDiscriminants, RuleList,
    RulePlace, Source, Terrain, Test, Value,
};
use crate::testing::look;
use crate::tileset::{
    self, AnimationFrame, Flips, ImageSource, Images, Paint, Picture, Tile, TileInfo, Tileset,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Project(EditDiscriminants),
    Level(LevelEditDiscriminants),
    Rules(RuleEditDiscriminants),
}

pub fn all_kinds() -> Vec<Kind> {
    let project = EditDiscriminants::VARIANTS.iter().copied().map(Kind::Project);
    let level = LevelEditDiscriminants::VARIANTS.iter().copied().map(Kind::Level);
    let rules = RuleEditDiscriminants::VARIANTS.iter().copied().map(Kind::Rules);
    project.chain(level).chain(rules).collect()
}

/// Makes edits for the level on show. `x` and `y` are the random numbers, and are not negative.
#[derive(Clone, Copy)]
pub struct Examples<'a> {
    pub tiled: &'a TiledLevel,
    pub x: i32,
    pub y: i32,
}

impl Examples<'_> {
    pub fn edit(self, kind: Kind) -> Edit {
        match kind {
            Kind::Project(kind) => self.project_edit(kind),
            Kind::Level(kind) => self.level_edit(kind).in_level(self.tiled.level().id),
            Kind::Rules(kind) => self.rule_edit(kind).into(),
        }
    }

    fn project_edit(self, kind: EditDiscriminants) -> Edit {
        use EditDiscriminants as Kind;
        let Self { tiled, x, y } = self;
        let project = tiled.project();
        let level = tiled.level();
        let other_level = self.pick(&project.levels).map_or(level.id, |level| level.id);
        let everything = Surface::Everything(MAIN_TERRAIN.into());
        let selection = Rect::spanning(Cell::ZERO, self.cell()).into();
        match kind {
            Kind::Level => LevelEdit::SetFields(every_field(level.id, x)).in_level(other_level),
            Kind::Rules => self.rule_edit(RuleEditDiscriminants::BindSlot).into(),
            Kind::Adopt => Edit::Adopt(Arc::new(look(self.either("cave", "classic")))),
            Kind::AddRules => Edit::AddRules {
                look: Arc::new(look("classic")),
                level: level.id,
                scope: self.either(Scope::ThisLevel, Scope::AllLevels),
            },
            Kind::Retile => Edit::Retile,
            Kind::RenameLayer => {
                Edit::RenameLayer { level: level.id, id: self.layer(), name: format!("a<b&\"{y}\"") }
            }
            Kind::PutTileset => Edit::PutTileset(Box::new(self.tileset())),
            Kind::RemoveTileset => Edit::RemoveTileset(project.tilesets.last().unwrap().id),
            Kind::SetTile => Edit::SetTile(self.tile(), Box::new(self.tile_info())),
            Kind::SetCellSize => Edit::SetCellSize(PixelSize::new(8 + x, 8 + y)),
            Kind::PutKind => {
                let name = self.either("thing", "other");
                Edit::PutKind(Box::new(EntityKind {
                    id: KindId(7),
                    size: Extent::new(2.0, 0.5),
                    ..EntityKind::new(name)
                }))
            }
            Kind::RemoveKind => Edit::RemoveKind(project.kinds.last().unwrap().id),
            Kind::PutField => {
                // Text that becomes a file stays as it was typed, and is an absolute path only once it is reopened.
                let mut fields =
                    every_field(level.id, x).into_iter().filter(|(name, _)| !name.starts_with("file"));
                let (name, default) = fields.nth(y as usize % 20).unwrap();
                let id = self.either(FieldId::from_name(LOCK_FIELD), FieldId(y as u64));
                let owner = if y % 3 == 0 { Owner::Levels } else { Owner::Kind(kinds::KEY) };
                Edit::PutField(owner, FieldDef { id, ..FieldDef::new(name, default) })
            }
            Kind::RemoveField => Edit::RemoveField(Owner::Kind(kinds::KEY), FieldId::from_name(LOCK_FIELD)),
            Kind::SetEnum => Edit::SetEnum("mood".into(), vec![format!("calm {x}"), "angry".into()]),
            Kind::AddLevel if x % 2 == 0 => Edit::AddLevel(Box::new(project.copy_of_level(level))),
            Kind::AddLevel => Edit::AddLevel(Box::new(project.blank_level(level, Size::new(x, y)))),
            Kind::RemoveLevel => Edit::RemoveLevel(other_level),
            Kind::MoveLevel => Edit::MoveLevel { id: other_level, position: 0 },
            Kind::SetTemplates => {
                let area = Rect::at(self.cell(), Size::square(3));
                Edit::SetTemplates(Template::cut(project, level, area, "hall".into()).into_iter().collect())
            }
            Kind::SetStamps => Edit::SetStamps(vec![Arc::new(Stamp {
                name: "=1+1".into(),
                ..everything.copy(tiled, &selection)
            })]),
            Kind::SetSeamless => Edit::SetSeamless(x % 2 == 0),
            // Another editor's project has the files that its format gives it.
            Kind::SetFilePerLevel => Edit::SetFilePerLevel(x % 2 == 0 && !project.is_imported()),
            Kind::SetSound => Edit::SetSound("step".into(), self.either(Some(file("step.wav")), None)),
            Kind::SetExports => {
                let level = self.either(Some(other_level), None);
                Edit::SetExports(vec![Export {
                    file: file("a.tmj"),
                    level,
                    on_save: y % 2 == 0,
                    links_files: y % 3 == 0,
                }])
            }
            Kind::Reload => Edit::Reload(Box::new(crate::testing::classic("@.\n,>").project().clone())),
            Kind::Several => Edit::Several(vec![everything.shift(tiled, &selection, Cell::new(2, -1))]),
            Kind::Named => Edit::Named("place a kind by rule", self.rule_that_places_a_kind()),
        }
    }

    fn level_edit(self, kind: LevelEditDiscriminants) -> LevelEdit {
        use LevelEditDiscriminants as Kind;
        let Self { tiled, x, y } = self;
        let level = tiled.level();
        let id = self.layer();
        let cells: Vec<_> = self.cell().line_to(self.cell() + Cell::new(3, 1)).collect();
        match kind {
            Kind::PaintTerrain => {
                let code = self.pick(&tiled.project().rules.terrains).unwrap().code;
                let terrain = if y % 4 == 0 { 0 } else { code };
                LevelEdit::PaintTerrain { layer: MAIN_TERRAIN.into(), cells, terrain }
            }
            Kind::PaintTiles => {
                let paint = if y % 2 == 0 { self.tile().into() } else { Paint::ERASED };
                LevelEdit::PaintTiles { layer: id, cells, paint }
            }
            Kind::PutEntities => LevelEdit::put_entity(self.entity()),
            Kind::RemoveEntities => {
                LevelEdit::RemoveEntities(level.entities().take(1).map(|entity| entity.id).collect())
            }
            Kind::OrderEntities => {
                let layer = level.layers.iter().find(|layer| layer.holds_entities());
                let last = layer.and_then(|layer| layer.entities().iter().last());
                LevelEdit::OrderEntities {
                    layer: layer.map_or(id, |layer| layer.id),
                    order: crate::project::DrawOrder::AsListed,
                    entities: last.iter().map(|entity| entity.id).collect(),
                }
            }
            Kind::Generate => {
                let mut generated = text::parse(&"..@,\n".repeat(y as usize + 1)).unwrap();
                generated.recipe =
                    (x % 2 == 0).then(|| native::load_preset("graph".as_ref()).unwrap().recipe);
                LevelEdit::Generate(generated.into())
            }
            Kind::SetGraph => {
                let rooms = vec![GraphRoom::new(format!("room {x}"))];
                LevelEdit::SetGraph(RoomGraph { rooms, links: Vec::new() }.into())
            }
            Kind::SetPins => LevelEdit::SetPins(vec![Rect::spanning(Cell::ZERO, self.cell())]),
            Kind::SetTileSeed => LevelEdit::SetTileSeed(x as u64 + 1),
            Kind::SwitchGroup => LevelEdit::SwitchGroup { group: self.group(), on: y % 2 == 0 },
            Kind::AddLayer => {
                LevelEdit::AddLayer { layer: Box::new(self.new_layer()), position: y as usize % 4 }
            }
            Kind::EnsureLayer => LevelEdit::EnsureLayer("new".into()),
            Kind::DuplicateLayer => LevelEdit::DuplicateLayer { id, copy: LayerId(y as u32) },
            Kind::RemoveLayer => LevelEdit::RemoveLayer(id),
            Kind::MoveLayer => {
                let parent = level.layers.iter().find(|layer| layer.is_group()).map(|group| group.id);
                LevelEdit::MoveLayer { id, position: y as usize % 4, parent }
            }
            Kind::ShowLayer => LevelEdit::ShowLayer { id, visible: false },
            Kind::LockLayer => LevelEdit::LockLayer { id, locked: true },
            Kind::StyleLayer => {
                let style = Style {
                    opacity: 0.3,
                    offset: PixelOffset::new(x, -y),
                    tint: [x as u8, 2, 3],
                    parallax: [0.1, y.into()],
                    ..Style::PLAIN
                };
                LevelEdit::StyleLayer { id, style }
            }
            Kind::ReplaceLayer => {
                let layer = level.layer(id).cloned().unwrap_or(Layer::new(id, "gone", LayerContent::Group));
                LevelEdit::ReplaceLayer(Box::new(Layer { solid: true, ..layer }))
            }
            Kind::SetSolid => LevelEdit::SetSolid { id, solid: true },
            Kind::SetOverlap => LevelEdit::SetOverlap { id, overlap: Overlap::Stack },
            Kind::Rename => LevelEdit::Rename(format!("a/{x}")),
            Kind::Place => LevelEdit::Place(Pixel::new(-x, -y)),
            Kind::SetFields => LevelEdit::SetFields(every_field(level.id, x)),
            Kind::SetOpenGround => LevelEdit::SetOpenGround(true),
            Kind::SetSideView => LevelEdit::SetSideView(true),
            Kind::SetGrid => LevelEdit::SetGrid {
                lattice: if x % 2 == 0 { Lattice::Isometric } else { Lattice::hexagons(StaggerAxis::X, 4) },
                cell_size: level.cell_size,
            },
            Kind::Resize => LevelEdit::Resize(Rect::at(Cell::new(x - 16, y - 11), Size::new(y + 9, x + 1))),
        }
    }

    fn rule_edit(self, kind: RuleEditDiscriminants) -> RuleEdit {
        use RuleEditDiscriminants as Kind;
        let Self { tiled, x, y } = self;
        let rules = &tiled.project().rules;
        let terrain = self.pick(&rules.terrains).unwrap().id;
        let list = x as usize % rules.lists.len().max(1);
        let at = RulePlace { list, rule: y as usize % 3 };
        match kind {
            Kind::AddTerrain => RuleEdit::AddTerrain(Terrain {
                id: TerrainId(x as u64),
                code: rules.unused_terrain_code().unwrap(),
                name: format!("mud {y}"),
                color: [1, 2, 3],
                walkable: true,
                surface: tileset::Surface::Plain,
                groups: Vec::new(),
                layer: MAIN_TERRAIN.into(),
            }),
            Kind::RenameTerrain => RuleEdit::RenameTerrain { id: terrain, name: format!("!moss {y}") },
            Kind::SetTerrain => RuleEdit::SetTerrain {
                id: terrain,
                color: [y as u8; 3],
                walkable: y % 3 > 0,
                surface: if x % 2 == 0 { tileset::Surface::Plain } else { tileset::Surface::OneWay },
                groups: vec!["wet".into()],
            },
            Kind::RemoveTerrain => RuleEdit::RemoveTerrain(rules.terrains.last().unwrap().id),
            Kind::AddSlot => RuleEdit::AddSlot { id: SlotId(x as u64), name: format!("slot {y}") },
            Kind::MentionSlot => RuleEdit::MentionSlot("ball".into()),
            Kind::BindSlot => {
                RuleEdit::BindSlot { id: self.slot(), tile: self.either(Some(self.tile()), None) }
            }
            Kind::RenameSlot => RuleEdit::RenameSlot { id: self.slot(), name: format!("slot {y}") },
            Kind::RemoveSlot => RuleEdit::RemoveSlot(self.slot()),
            Kind::AddGroup => RuleEdit::AddGroup(Group::new(format!("group {y}"))),
            Kind::RenameGroup => RuleEdit::RenameGroup { old: self.group(), new: format!("other {y}") },
            Kind::SetGroupBiomes => {
                RuleEdit::SetGroupBiomes { group: self.group(), on_in: vec![], off_in: vec![terrain] }
            }
            Kind::RemoveGroup => RuleEdit::RemoveGroup(self.group()),
            Kind::AddList => RuleEdit::AddList(RuleList::new(format!("list {y}"), Source::main())),
            Kind::SetList => RuleEdit::SetList {
                list,
                name: format!("list {y}"),
                source: if y % 3 == 0 { Source::Layer("new".into()) } else { Source::main() },
                on: vec![Value::Terrain(terrain)],
                outside: Outside::Terrain(terrain),
            },
            Kind::MoveList => RuleEdit::MoveList { from: list, to: y as usize % 3 },
            Kind::RemoveList => RuleEdit::RemoveList(list),
            Kind::InsertRule => {
                RuleEdit::InsertRule { at, rule: self.rule(RuleId(y as u32), "floor", self.slot()) }
            }
            Kind::ReplaceRule => {
                let old = rules.lists.get(list).and_then(|list| list.rules.get(at.rule));
                RuleEdit::ReplaceRule {
                    at,
                    rule: self.rule(old.map_or(RuleId(0), |old| old.id), "wall", self.slot()),
                }
            }
            Kind::MoveRule => RuleEdit::MoveRule { from: at, to: 1 },
            Kind::RemoveRule => RuleEdit::RemoveRule(at),
        }
    }

    fn cell(self) -> Cell {
        Cell::new(self.x, self.y)
    }

    fn either<T>(self, first: T, second: T) -> T {
        if self.x % 2 == 0 { first } else { second }
    }

    fn pick<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.x as usize % items.len().max(1))
    }

    fn layer(self) -> LayerId {
        self.pick(&self.tiled.level().layers).map_or(LayerId(0), |layer| layer.id)
    }

    fn group(self) -> String {
        self.pick(&self.tiled.project().rules.groups).map(|group| group.name.clone()).unwrap_or_default()
    }

    fn slot(self) -> SlotId {
        self.tiled.project().rules.slots.iter().cycle().nth(self.x as usize).unwrap().id
    }

    fn tile(self) -> Tile {
        let tile = self.tiled.project().rules.slots.tiles().cycle().nth(self.y as usize).unwrap();
        tile.flipped(Flips::from_bits(self.x as u8))
    }

    fn tile_info(self) -> TileInfo {
        let corners = [PixelPoint::zero(), PixelPoint::new(self.x.into(), self.y.into())];
        TileInfo {
            name: "n".into(),
            solid: true,
            fields: every_field(self.tiled.level().id, self.x),
            animation: vec![AnimationFrame { at: self.cell(), milliseconds: 90 }],
            shapes: vec![Outline::through(&corners, &Shape::Box)],
            ..TileInfo::default()
        }
    }

    fn tileset(self) -> Tileset {
        let id = TilesetId(self.y as u32);
        let image = ImageSource::File(file("art.png"));
        let picture = Picture::new(image.clone(), PixelSize::splat(8));
        match self.x % 3 {
            0 => Tileset::sheet(id, "sheet", image, PixelSize::new(8, 4)),
            1 => Tileset::new(id, "picture", Images::Picture(picture)),
            _ => Tileset::new(
                id,
                "props",
                Images::Collection(Arc::new([(3, picture.clone()), (20_000, picture)].into())),
            ),
        }
    }

    fn new_layer(self) -> Layer {
        let id = LayerId(self.x as u32);
        let name = format!("던전 {}", self.y);
        match self.x % 5 {
            0 => self.tiled.level().new_layer(id, &LayerSpec::new(name, Role::Stack)),
            1 => self.tiled.level().new_layer(id, &LayerSpec::new(name, Role::Entities)),
            2 => {
                Layer::new(id, name, LayerContent::Image(ImageLayer { picture: None, repeat: [true, false] }))
            }
            _ => Layer::new(id, name, LayerContent::Group),
        }
    }

    fn entity(self) -> Entity {
        let project = self.tiled.project();
        if self.x % 2 == 0 {
            return Entity::new(EntityId(self.x as u32), kinds::KEY, self.cell()).with_lock('c');
        }
        let points = [Point::new(0.1, 0.7), self.cell().centre(), Point::new(3.0, 1.0 / 3.0)];
        let sprites = [EntitySprite::OfKind, EntitySprite::None, EntitySprite::Own(self.tile())];
        let entity = Entity {
            fields: every_field(self.pick(&project.levels).unwrap().id, self.y),
            sprite: sprites[self.y as usize % 3],
            visible: self.y % 2 == 0,
            ..Entity::new(EntityId(1), project.kinds.last().unwrap().id, self.cell())
        };
        entity.with_outline(Outline::through(&points, &Shape::Polygon(Vec::new())))
    }

    fn rule(self, id: RuleId, layer: &str, slot: SlotId) -> Arc<Rule> {
        let terrain = self.pick(&self.tiled.project().rules.terrains).unwrap().id;
        let values = vec![Value::Terrain(terrain)];
        Arc::new(Rule {
            tests: vec![Test { at: Cell::new(2, 0), values, negated: false, source: Some(Source::main()) }],
            outputs: vec![Output::new(layer, Cell::ZERO, slot)],
            ..Rule::new(id, format!("rule {}", self.y))
        })
    }

    fn rule_that_places_a_kind(self) -> Vec<Edit> {
        let project = self.tiled.project();
        let name = &project.kinds.last().unwrap().name;
        let rule = self.rule(RuleId(self.x as u32), "object", project.rules.slots.id_for(name));
        let list =
            RuleList { rules: vec![rule], ..RuleList::new(format!("spawns {}", self.y), Source::main()) };
        vec![RuleEdit::MentionSlot(name.clone()).into(), RuleEdit::AddList(list).into()]
    }
}

fn file(name: &str) -> std::path::PathBuf {
    std::env::current_dir().unwrap().join(name)
}

/// A value of each type, and a list of each.
fn every_field(level: LevelId, number: i32) -> Fields {
    let values = [
        Field::Bool(true),
        Field::Integer(i64::MAX - i64::from(number)),
        Field::Float(f64::from(number)),
        Field::Text("a \"b\"".into()),
        Field::Multiline("a\nb".into()),
        Field::File(file("a.ogg").to_string_lossy().into()),
        Field::Tile(Some(TileBlock::single(TilesetId(7), Cell::new(1, 2)))),
        Field::Enum { of: "mood".into(), value: format!("calm {number}") },
        Field::Colour([1, 2, 3, 4]),
        Field::Point(Point::new(0.1, number.into())),
        Field::Reference(Some(Reference { level, entity: EntityId(1) })),
    ];
    let mut fields = Fields::new();
    for value in values {
        let name = value.item_type().name().to_owned();
        fields.insert(
            format!("{name}s"),
            Field::List(value.item_type(), vec![value.clone(); number as usize % 3]),
        );
        fields.insert(name, value);
    }
    fields
}
