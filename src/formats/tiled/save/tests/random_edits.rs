//! Random edits of every kind that leaves a project plain.

use std::path::Path;

use image::{RgbaImage, imageops};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use strum::VariantArray;

use crate::field::{Field, Fields, Reference, classes};
use crate::formats::tiled::notes::template_of;
use crate::grid::{Cell, Extent, Outline, PixelOffset, PixelPoint, PixelSize, Rect, Shape, Size, Vector};
use crate::id::{EntityId, KindId, LayerId, TilesetId};
use crate::project::{
    Edit, Entity, EntityKind, EntitySprite, ImageLayer, Layer, LayerContent, Level, LevelEdit, Project, Style,
};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{AnimationFrame, Flips, ImageSource, Paint, Sheet, Sheets, Tile, Tileset};

const NEW_KIND: &str = "Crate <1>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Kind {
    Paint,
    Erase,
    AddLayer,
    DuplicateLayer,
    RemoveLayer,
    RenameLayer,
    MoveLayer,
    HideAndLockLayer,
    StyleLayer,
    AddEntity,
    RemoveEntity,
    MoveEntity,
    MoveEntityToLayer,
    ReshapeEntity,
    TurnEntity,
    ChangeEntity,
    SetEntityField,
    SetLevelField,
    Resize,
    SetCellSize,
    DescribeTile,
    ChangeTileset,
    AddTileset,
    WidenSheet,
}

pub struct RandomEdits {
    dice: Pcg32,
    sheets: Sheets,
}

impl RandomEdits {
    pub fn new(seed: u64) -> Self {
        Self { dice: Pcg32::seed_from_u64(seed), sheets: Sheets::default() }
    }

    /// Makes one edit of one of these kinds to the first level, and returns its kind unless there was nothing to edit
    /// or it was refused. Any new image goes into `folder`.
    pub fn edit(&mut self, project: &mut Project, kinds: &[Kind], folder: &Path) -> Option<Kind> {
        self.sheets.follow(&project.tilesets);
        let kind = *kinds.choose(&mut self.dice)?;
        let edit = self.project_edit(kind, project, folder)?;
        *project = project.edited(&edit).ok()?;
        Some(kind)
    }

    fn project_edit(&mut self, kind: Kind, project: &Project, folder: &Path) -> Option<Edit> {
        let level = &project.levels[0];
        Some(match kind {
            Kind::RenameLayer => {
                Edit::RenameLayer { level: level.id, id: self.layer(level, |_| true)?, name: self.name() }
            }
            Kind::SetCellSize => Edit::SetCellSize(PixelSize::new(self.below(4) * 8 + 8, 24)),
            Kind::DescribeTile => self.tile_edit(project)?,
            Kind::ChangeTileset => {
                let tileset = Tileset::clone(&self.sheet()?.tileset);
                let offset = PixelOffset::new(self.below(3), 0);
                Edit::PutTileset(Box::new(Tileset { name: self.name(), offset, ..tileset }))
            }
            Kind::AddTileset => {
                let pixels = RgbaImage::from_fn(48, 32, |x, y| [x as u8 * 5, y as u8 * 7, 99, 255].into());
                let image = self.image_file(&pixels, folder);
                let tileset =
                    Tileset::sheet(TilesetId(self.dice.random()), self.name(), image, PixelSize::splat(16));
                let layer = self.layer(level, Layer::holds_tiles)?;
                let paint = Tile::new(tileset.id, Cell::new(2, 1)).into();
                let stroke = LevelEdit::PaintTiles { layer, cells: self.cells(level), paint };
                Edit::Several(vec![Edit::PutTileset(Box::new(tileset)), stroke.in_level(level.id)])
            }
            Kind::WidenSheet => {
                let sheet = self.sheet().filter(|sheet| !sheet.is_picture())?;
                let mut pixels = RgbaImage::new(
                    sheet.image.width() + 2 * sheet.tile_size().width as u32,
                    sheet.image.height(),
                );
                imageops::replace(&mut pixels, &*sheet.image, 0, 0);
                let mut tileset = Tileset::clone(&sheet.tileset);
                tileset.layout_mut()?.image = self.image_file(&pixels, folder);
                Edit::PutTileset(Box::new(tileset))
            }
            Kind::MoveEntityToLayer => {
                let entity = self.entity(level)?;
                let removal = LevelEdit::RemoveEntities(vec![entity.id]);
                let put = LevelEdit::PutEntities {
                    layer: self.layer(level, Layer::holds_entities),
                    entities: vec![entity],
                };
                Edit::Several(vec![removal.in_level(level.id), put.in_level(level.id)])
            }
            _ => {
                let edit = self.level_edit(kind, level)?.in_level(level.id);
                Edit::Several(vec![Edit::PutKind(Box::new(EntityKind::new(NEW_KIND))), edit])
            }
        })
    }

    fn level_edit(&mut self, kind: Kind, level: &Level) -> Option<LevelEdit> {
        Some(match kind {
            Kind::Paint | Kind::Erase => {
                let paint = if kind == Kind::Erase { Paint::ERASED } else { self.tile(8)?.into() };
                LevelEdit::PaintTiles {
                    layer: self.layer(level, Layer::holds_tiles)?,
                    cells: self.cells(level),
                    paint,
                }
            }
            Kind::AddLayer => LevelEdit::AddLayer {
                layer: Box::new(self.new_layer(level)),
                position: self.below(4) as usize,
            },
            Kind::DuplicateLayer => LevelEdit::DuplicateLayer {
                id: self.layer(level, |_| true)?,
                copy: LayerId(self.dice.random()),
            },
            Kind::RemoveLayer => LevelEdit::RemoveLayer(self.layer(level, |_| level.layers.len() > 2)?),
            Kind::MoveLayer => {
                let parent = self.layer(level, Layer::is_group).filter(|_| self.below(2) == 0);
                LevelEdit::MoveLayer {
                    id: self.layer(level, |_| true)?,
                    position: self.below(4) as usize,
                    parent,
                }
            }
            Kind::HideAndLockLayer => {
                let layer = level.layers.choose(&mut self.dice)?;
                match self.below(2) {
                    0 => LevelEdit::ShowLayer { id: layer.id, visible: !layer.style.visible },
                    _ => LevelEdit::LockLayer { id: layer.id, locked: !layer.locked },
                }
            }
            Kind::StyleLayer => {
                let layer = level.layers.choose(&mut self.dice)?;
                let style = Style {
                    opacity: f64::from(self.below(4) + 1) / 4.0,
                    offset: PixelOffset::new(self.below(3) * 4, self.below(2) * -3),
                    tint: [255, 255 - self.below(2) as u8 * 100, 255],
                    parallax: [1.0, f64::from(self.below(2) + 1) / 2.0],
                    ..layer.style
                };
                LevelEdit::StyleLayer { id: layer.id, style }
            }
            Kind::AddEntity => LevelEdit::PutEntities {
                layer: self.layer(level, Layer::holds_entities),
                entities: vec![self.new_entity(level)],
            },
            Kind::RemoveEntity => LevelEdit::RemoveEntities(vec![self.entity(level)?.id]),
            Kind::SetLevelField => {
                let mut fields = level.fields.clone();
                fields.insert(format!("n{}", self.below(3)), self.field(level));
                LevelEdit::SetFields(fields)
            }
            Kind::Resize => {
                let corner = Cell::new(self.below(4) - 2, self.below(4) - 2);
                let size =
                    Size::new(level.size.width + self.below(5) - 1, level.size.height + self.below(5) - 1);
                LevelEdit::Resize(Rect::at(corner, size))
            }
            _ => {
                let entity = self.entity(level)?;
                LevelEdit::put_entity(self.changed(entity, kind, level))
            }
        })
    }

    fn changed(&mut self, mut entity: Entity, kind: Kind, level: &Level) -> Entity {
        let step = Vector::new(f64::from(self.below(9) - 4) / 4.0, f64::from(self.below(3)));
        match kind {
            Kind::MoveEntity => entity.position += step,
            Kind::TurnEntity => entity.rotation = f64::from(self.below(8) * 45),
            Kind::ReshapeEntity if entity.shape.points().is_empty() => {
                entity.size += Extent::new(0.5, step.y)
            }
            Kind::ReshapeEntity => {
                let mut points = entity.outline().control_points();
                let index = self.below(points.len() as i32) as usize;
                points[index] += step;
                let outline = Outline::through(&points, &entity.shape);
                entity = entity.with_outline(outline);
            }
            Kind::ChangeEntity => {
                entity.kind = KindId::from_name(NEW_KIND);
                entity.visible = self.below(2) == 0;
                if let (Some(_), Some(tile)) = (entity.sprite.own(), self.tile(4)) {
                    entity.sprite = EntitySprite::Own(tile);
                }
            }
            _ => {
                let name = entity.fields.keys().next().cloned().filter(|_| self.below(2) == 0);
                match name {
                    // What an object inherits cannot be removed from it.
                    Some(name) if template_of(&entity).is_none() && !name.contains('.') => {
                        classes::remove(&mut entity.fields, &name);
                    }
                    Some(name) => classes::put(&mut entity.fields, &name, Field::Integer(7), Fields::new()),
                    None => {
                        entity.fields.insert(format!("n{}", self.below(3)), self.field(level));
                    }
                }
            }
        }
        entity
    }

    fn new_entity(&mut self, level: &Level) -> Entity {
        let cell = self.cell(level);
        let mut entity = Entity::new(EntityId(self.dice.random()), KindId::from_name(NEW_KIND), cell);
        entity.sprite = EntitySprite::None;
        let points = [cell.point(), cell.centre(), cell.point() + Vector::new(-1.0, 2.0)];
        match self.below(6) {
            0 => entity.with_outline(Outline::through(&points, &Shape::Polygon(Vec::new()))),
            1 => entity.with_outline(Outline::through(&points, &Shape::Path(Vec::new()))),
            2 => Entity { shape: Shape::Ellipse, ..entity },
            3 => Entity { fields: [("n0".to_owned(), self.field(level))].into(), ..entity },
            _ => Entity { sprite: self.tile(4).map_or(EntitySprite::None, EntitySprite::Own), ..entity },
        }
    }

    fn new_layer(&mut self, level: &Level) -> Layer {
        let id = LayerId(self.dice.random());
        let picture = level.layers.iter().find_map(|layer| layer.image()?.picture);
        match self.below(5) {
            0 => Layer::new(id, self.name(), LayerContent::Group),
            1 => Layer::new(id, self.name(), LayerContent::Image(ImageLayer { picture, repeat: [false; 2] })),
            2 => level.new_layer(id, &LayerSpec::new(self.name(), Role::Entities)),
            _ => level.new_layer(id, &LayerSpec::new(self.name(), Role::Replace)),
        }
    }

    fn tile_edit(&mut self, project: &Project) -> Option<Edit> {
        let tile = self.tile(1)?;
        let mut info = project.tile_info(tile).cloned().unwrap_or_default();
        match self.below(5) {
            0 => info.name = self.name(),
            1 => info.solid = !info.solid && !info.fields.contains_key("solid"),
            2 => _ = info.fields.insert("weight".into(), Field::Integer(self.below(9).into())),
            3 => info.animation.push(AnimationFrame { at: tile.at(), milliseconds: 90 }),
            _ => info
                .shapes
                .push(Outline::through(&[PixelPoint::zero(), PixelPoint::new(3.0, 4.5)], &Shape::Box)),
        }
        Some(Edit::SetTile(tile, Box::new(info)))
    }

    fn field(&mut self, level: &Level) -> Field {
        match self.below(7) {
            0 => Field::Bool(self.below(2) == 0),
            1 => Field::Integer(self.below(99).into()),
            2 => Field::Float(f64::from(self.below(99)) / 10.0),
            3 => Field::Text(self.name()),
            4 => Field::Multiline(format!(" two\n\tlines {}\n", self.name())),
            5 => Field::Colour([1, 2, self.below(99) as u8, 200]),
            _ => Field::Reference(
                self.entity(level).map(|entity| Reference { level: level.id, entity: entity.id }),
            ),
        }
    }

    fn image_file(&mut self, pixels: &RgbaImage, folder: &Path) -> ImageSource {
        let path = folder.join(format!("{}.png", self.dice.random::<u64>()));
        pixels.save(&path).unwrap();
        ImageSource::File(path)
    }

    /// One of the sheets that are read from a file of their own.
    fn sheet(&mut self) -> Option<Sheet> {
        let has_tiles = |sheet: &&Sheet| sheet.problem.is_none() && sheet.size_in_tiles().area() > 0;
        let is_editable = |sheet: &&Sheet| sheet.tileset.is_paintable() && !sheet.tileset.is_builtin();
        let sheets: Vec<_> = self.sheets.iter().filter(has_tiles).filter(is_editable).collect();
        sheets.choose(&mut self.dice).map(|&sheet| sheet.clone())
    }

    /// Its flips have bits below `flips_limit`.
    fn tile(&mut self, flips_limit: i32) -> Option<Tile> {
        let sheet = self.sheet()?;
        let Size { width, height } = sheet.size_in_tiles();
        let tile = sheet.tile_at(Cell::new(self.below(width), self.below(height)));
        Some(tile.flipped(Flips::from_bits(self.below(flips_limit) as u8)))
    }

    fn layer(&mut self, level: &Level, is_wanted: impl Fn(&Layer) -> bool) -> Option<LayerId> {
        let layers: Vec<_> = level.layers.iter().filter(|layer| is_wanted(layer)).collect();
        layers.choose(&mut self.dice).map(|layer| layer.id)
    }

    fn entity(&mut self, level: &Level) -> Option<Entity> {
        level.entities().collect::<Vec<_>>().choose(&mut self.dice).map(|&entity| entity.clone())
    }

    fn cell(&mut self, level: &Level) -> Cell {
        Cell::new(self.below(level.size.width), self.below(level.size.height))
    }

    fn cells(&mut self, level: &Level) -> Vec<Cell> {
        let start = self.cell(level);
        start.line_to(start + Cell::new(self.below(9), -self.below(4))).collect()
    }

    fn name(&mut self) -> String {
        format!("é/<\"{}\"> &", self.below(1_000_000))
    }

    fn below(&mut self, limit: i32) -> i32 {
        self.dice.random_range(0..limit)
    }
}
