//! What pressing and dragging on the map does, in cells, with no window in sight.

use crate::editor::View;
use crate::editor::state::{Ink, State, Tab, Tool};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::project::{Document, Edit, Entity, kinds};
use crate::rules::MAIN_TERRAIN;
use crate::tileset::Paint;

#[derive(Clone, Copy)]
pub struct Press {
    pub cell: Cell,
    /// The right button, which erases.
    pub secondary: bool,
    pub shift: bool,
}

pub enum Gesture {
    Stroke { last: Cell, erases: bool, to_rules: bool },
    Carry(Entity),
    Select { from: Cell, dragged: bool },
}

/// The offset and the cell size of the grid that the tool works on.
pub fn grid_of(document: &Document, state: &State) -> (Cell, Size) {
    let level = document.level();
    let paints_tiles = matches!((state.tool, &state.ink), (Tool::Brush | Tool::Eraser, Ink::Tile(_)));
    match state.layer.and_then(|id| level.layer(id)).filter(|_| paints_tiles) {
        Some(layer) => (layer.spec.offset, layer.cell_size.unwrap_or(level.cell_size)),
        None => (Cell::ZERO, level.cell_size),
    }
}

/// The cells that the brush covers.
pub fn footprint(cell: Cell, state: &State) -> Rect {
    let side = if matches!(state.ink, Ink::Entity(_)) { 1 } else { state.brush_size };
    Rect::at(cell - Cell::new((side - 1) / 2, (side - 1) / 2), Size::square(side))
}

impl Gesture {
    pub fn begin(press: Press, view: &mut View) -> Option<Self> {
        let erases = press.secondary || view.state.tool == Tool::Eraser;
        let gesture = match (view.state.tool, &view.state.ink) {
            (Tool::Pan, _) => return None,
            (Tool::Inspect, _) => {
                view.state.workbench.pinned =
                    Some(press.cell).filter(|&cell| view.state.workbench.pinned != Some(cell));
                view.state.tab = Tab::Why;
                return None;
            }
            (Tool::Select, _) => {
                // A click takes the pin or the room that it is in.
                let level = view.document.level();
                let pin = level.pins.iter().copied().find(|pin| pin.contains(press.cell));
                view.state.selection = pin.or_else(|| level.plan.room_at(press.cell));
                return Some(Self::Select { from: press.cell, dragged: false });
            }
            (_, Ink::Entity(kind)) if !erases => {
                return Self::pick_up(kind.clone().as_str(), press.cell, view);
            }
            _ => Self::Stroke { last: press.cell, erases, to_rules: press.shift },
        };
        gesture.stroke(&[press.cell], view);
        Some(gesture)
    }

    /// Takes hold of the entity on a cell, or else puts one there. A level has one start, which moves.
    fn pick_up(kind: &str, cell: Cell, view: &mut View) -> Option<Self> {
        let level = view.document.level();
        if let Some(entity) = level.entities().filter(|entity| entity.cell() == cell).last() {
            return Some(Self::Carry(entity.clone()));
        }
        let start = level.entities().find(|entity| kind == kinds::START && entity.kind == kind);
        let fields = view.document.project().kind(kind)?.fields.clone();
        let entity =
            Entity { fields, ..Entity::new(start.map_or_else(Id::random, |start| start.id), kind, cell) };
        level.size.rect().contains(cell).then(|| {
            view.edit(Edit::PutEntity(entity.clone()));
            Self::Carry(entity)
        })
    }

    pub fn move_to(&mut self, cell: Cell, view: &mut View) {
        let level = view.document.level().size.rect();
        match self {
            Self::Stroke { last, .. } if *last != cell => {
                let path: Vec<_> = std::mem::replace(last, cell).line_to(cell).collect();
                self.stroke(&path, view);
            }
            Self::Carry(entity) if entity.cell() != cell && level.contains(cell) => {
                entity.position = [cell.x.into(), cell.y.into()];
                view.edit(Edit::PutEntity(entity.clone()));
            }
            Self::Select { from, dragged } if *from != cell || *dragged => {
                *dragged = true;
                view.state.selection = Some(Rect::spanning(*from, cell).intersection(level));
            }
            _ => {}
        }
    }

    fn stroke(&self, path: &[Cell], view: &mut View) {
        let &Self::Stroke { erases, to_rules, .. } = self else { return };
        let near = view.document.level().size.rect().grown(1 << 12);
        let mut cells: Vec<_> = path
            .iter()
            .filter(|&&cell| near.contains(cell))
            .flat_map(|&cell| footprint(cell, view.state).cells())
            .collect();
        cells.sort_unstable();
        cells.dedup();
        let edit = match (&view.state.ink, view.state.layer) {
            (&Ink::Terrain(id), _) => {
                let layer = view.rules().terrain(id).map_or(MAIN_TERRAIN, |terrain| &terrain.layer).into();
                Edit::PaintTerrain { layer, cells, terrain: if erases { 0 } else { id } }
            }
            (&Ink::Tile(tile), Some(layer)) => {
                let erased = if to_rules { Paint::UNTOUCHED } else { Paint::ERASED };
                Edit::PaintTiles { layer, cells, paint: if erases { erased } else { tile.into() } }
            }
            (Ink::Tile(_), None) => return,
            (Ink::Entity(_), _) => {
                let under = view
                    .document
                    .level()
                    .entities()
                    .filter(|entity| cells.binary_search(&entity.cell()).is_ok());
                Edit::RemoveEntities(under.map(|entity| entity.id).collect())
            }
        };
        view.edit(edit);
    }
}
