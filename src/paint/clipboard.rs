//! Lifting a selection off a level, and clearing where it was.

use super::{Brush, Painter, Selection, Surface};
use crate::grid::{Cell, Grid};
use crate::project::{Document, Edit, Entity, Layer, Level, Stamp, TerrainLayer};
use crate::tileset::Paint;

impl Selection {
    /// The selected values, from the top-left of its bounds, unless there are none.
    fn lift<T: Copy + Default + PartialEq>(&self, value: impl Fn(Cell) -> T) -> Option<Grid<T>> {
        let values: Vec<_> =
            self.bounds.cells().map(|it| if self.contains(it) { value(it) } else { T::default() }).collect();
        Some(Grid::from_rows(self.bounds.size(), &values))
            .filter(|grid| grid.chunks().iter().next().is_some())
    }
}

impl Surface {
    /// That of its terrain layer, if it is not the level's.
    fn cell_size(&self, level: &Level) -> Option<crate::grid::Size> {
        let (Self::Terrain(name) | Self::Everything(name)) = self else { return None };
        level.grid_under(level.terrain(name)?)?.cell_size
    }

    fn terrains<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a TerrainLayer> {
        level.terrains.iter().filter(move |terrain| match self {
            Self::Terrain(name) => terrain.name == *name,
            Self::Tiles(_) => false,
            Self::Everything(_) => {
                level.grid_under(terrain).and_then(|it| it.cell_size) == self.cell_size(level)
            }
        })
    }

    /// The layers whose hand work goes along with terrain: those on its grid that are not locked.
    fn riders<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a Layer> {
        let on_grid = |layer: &Layer| {
            layer.cell_size.unwrap_or(level.cell_size) == self.cell_size(level).unwrap_or(level.cell_size)
        };
        level.cell_layers().filter(move |layer| {
            matches!(self, Self::Everything(_)) && on_grid(layer) && !level.is_locked(layer)
        })
    }

    fn entities<'a>(
        &'a self,
        level: &'a Level,
        selection: &'a Selection,
    ) -> impl Iterator<Item = &'a Entity> {
        let near = self.riders(level).flat_map(|layer| layer.entities.within(selection.bounds));
        near.filter(|entity| selection.contains(entity.cell()))
    }

    pub fn copy(&self, document: &Document, selection: &Selection) -> Stamp {
        let (level, rules) = (document.level(), &document.project().rules);
        let terrain = |terrain: &TerrainLayer| {
            Some((
                terrain.name.clone(),
                selection.lift(|cell| Some(terrain.cells().get(cell)).filter(|&id| id != 0))?,
            ))
        };
        let hand_work = |layer: &Layer| {
            let tiles = Some(layer.tiles.merged()).filter(|tiles| tiles.chunks().iter().next().is_some())?;
            Some((Some(layer.name().into()), selection.lift(|cell| tiles.get(cell))?))
        };
        let shown =
            self.layer(document).and_then(|layer| document.tiler().layer(layer.name())).and_then(|tiled| {
                let paints: Vec<_> = tiled
                    .marks
                    .iter()
                    .map(|it| it.tile(rules).map_or(Paint::UNTOUCHED, Into::into))
                    .collect();
                Some((None, selection.lift(|cell| paints[usize::from(tiled.cells.get(cell))])?))
            });
        Stamp {
            terrains: self.terrains(level).filter_map(terrain).collect(),
            tiles: self.riders(level).filter_map(hand_work).chain(shown).collect(),
            entities: self
                .entities(level, selection)
                .map(|it| it.clone().moved(-selection.bounds.min))
                .collect(),
            source: Some(level.id),
            ..Stamp::empty(selection.bounds.size())
        }
    }

    pub fn clear(&self, document: &Document, selection: &Selection) -> Vec<Edit> {
        let mut edits = self.clear_cells(document.level(), selection);
        edits
            .push(Edit::RemoveEntities(self.entities(document.level(), selection).map(|it| it.id).collect()));
        edits
    }

    fn clear_cells(&self, level: &Level, selection: &Selection) -> Vec<Edit> {
        let cells = || selection.cells().collect();
        let terrain =
            |it: &TerrainLayer| Edit::PaintTerrain { layer: it.name.clone(), cells: cells(), terrain: 0 };
        let mut edits: Vec<_> = self.terrains(level).map(terrain).collect();
        if let &Self::Tiles(layer) = self {
            edits.push(Edit::PaintTiles { layer, cells: cells(), paint: Paint::ERASED });
        }
        for layer in self.riders(level).filter(|layer| layer.holds_tiles() && layer.has_content()) {
            // A template's tile can only be painted out.
            for (grid, paint) in
                [(layer.tiles.painted(), Paint::UNTOUCHED), (layer.tiles.generated(), Paint::ERASED)]
            {
                let cells: Vec<_> =
                    selection.cells().filter(|&cell| grid.get(cell) != Paint::UNTOUCHED).collect();
                edits.extend((!cells.is_empty()).then_some(Edit::PaintTiles {
                    layer: layer.id,
                    cells,
                    paint,
                }));
            }
        }
        edits
    }

    /// Moves what is selected. Entities keep their ids, so that references to them hold.
    pub fn shift(&self, document: &Document, selection: &Selection, by: Cell) -> Edit {
        let (level, stamp, target) =
            (document.level(), self.copy(document, selection), selection.bounds.moved(by));
        let painter = Painter {
            level,
            brush: Brush::default(),
            layer: self.layer(document).map(|it| it.id),
            selection: None,
        };
        let mut edits = self.clear_cells(level, selection);
        edits.extend(painter.fill(&stamp, &target.cells().collect::<Vec<_>>(), target.min));
        let entities = stamp.entities.into_iter().map(|entity| entity.moved(target.min)).collect();
        edits.push(Edit::PutEntities { layer: None, entities });
        Edit::Named("move selection", edits)
    }
}
