//! Turns cells into the edits that paint or erase them with what is on the brush. All painting tools share this.

use super::hit_test::editable;
use super::pointer::Pointer;
use crate::editor::model::{Context, Ink, Tool};
use crate::grid::{Cell, Lattice, Rect};
use crate::id::{EntityId, KindId};
use crate::paint::wang::{WangBrush, WangInk, WangTip};
use crate::paint::{Painter, Selection, Surface, shapes};
use crate::project::{Edit, Entity, LevelEdit, Stamp, TiledLevel};
use crate::tileset::{Paint, Tile};

/// One line or fill places at most this many entities, since more would be a slip.
const MAX_SCATTERED: usize = 10_000;

/// The brush and the selection, on the level that is shown.
pub fn painter<'a>(cx: &Context<'a>) -> Painter<'a> {
    let workspace = cx.workspace;
    Painter {
        level: cx.level(),
        brush: workspace.brush.tip,
        layer: workspace.layers.selected,
        selection: workspace.selection.cells.as_ref(),
    }
}

fn erases(press: Pointer, cx: &Context) -> bool {
    press.is_secondary() || cx.workspace.brush.tool == Tool::Eraser
}

/// Whether a press puts down the entity kind that is on the brush.
pub fn places_entity(press: Pointer, cx: &Context) -> bool {
    matches!(cx.workspace.brush.ink, Ink::Entity(_)) && !erases(press, cx)
}

/// What is on the brush, as one press of a button uses it.
pub struct Inking<'a> {
    cx: &'a Context<'a>,
    /// The level that the edits are for.
    tiles: &'a TiledLevel,
    press: Pointer,
}

impl<'a> Inking<'a> {
    pub fn new(cx: &'a Context<'a>, press: Pointer) -> Self {
        Self { cx, tiles: cx.tiles, press }
    }

    /// Makes the edits for an earlier state of the level.
    pub fn on(self, tiles: &'a TiledLevel) -> Self {
        Self { tiles, ..self }
    }

    pub fn erases(&self) -> bool {
        erases(self.press, self.cx)
    }

    /// The stamp on the brush, if it is put down whole rather than cell by cell.
    pub fn whole_stamp(&self) -> Option<&'a Stamp> {
        let brush = &self.cx.workspace.brush;
        let Ink::Stamp(stamp) = &brush.ink else { return None };
        let is_more_than_a_cell = stamp.size.area() > 1 || !stamp.entities.is_empty();
        (is_more_than_a_cell && !self.erases() && !brush.tip.random).then_some(stamp)
    }

    fn lattice(&self) -> Lattice {
        self.tiles.level().lattice
    }

    /// The cells that can be painted.
    pub fn area(&self) -> Rect {
        self.cx.surface().area(self.tiles)
    }

    /// Whether strokes go on into the neighbours. A Wang set's tiles are chosen within one level.
    fn crosses_borders(&self) -> bool {
        let has_plain_ink = matches!(self.cx.workspace.brush.ink, Ink::Terrain(_) | Ink::Stamp(_));
        has_plain_ink && self.cx.workspace.view.neighbours && self.tiles.project().seamless.is_some()
    }

    /// The box round the cells that can be painted, those of neighbours included.
    pub fn reach(&self) -> Rect {
        if !self.crosses_borders() {
            return self.area();
        }
        let around = self.tiles.project().levels_around(self.tiles.level(), 1);
        around.into_iter().map(|(_, area)| area).fold(self.area(), Rect::union)
    }

    /// The edits, with those that carry them on into the neighbours.
    pub fn across_borders(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        if self.crosses_borders() {
            edits.extend(self.tiles.project().strokes_across_borders(&edits));
        }
        edits
    }

    /// The cells that the brush's tip covers along a line.
    pub fn trace(&self, from: Cell, to: Cell) -> Vec<Cell> {
        let tip = self.cx.workspace.brush.tip;
        let near = self.reach().grown(tip.size);
        tip.trace(self.lattice().line(from, to).filter(|&cell| near.contains(cell)), self.lattice())
    }

    /// Paints or erases `cells`. A stamp is repeated from `origin`.
    pub fn cover(&self, cells: &[Cell], origin: Cell) -> Vec<Edit> {
        let fades_out = || !self.press.shift && self.wang_brush().is_some_and(|brush| brush.fades_out());
        if self.erases() && !fades_out() {
            return self.erase(cells);
        }
        match &self.cx.workspace.brush.ink {
            Ink::Terrain(id) => {
                let Some(terrain) = self.tiles.project().rules.terrain(*id) else { return Vec::new() };
                self.painter().fill(&Stamp::of_terrain(&terrain.layer, terrain.code), cells, origin)
            }
            Ink::Wang(_) => self.paint_wang_terrain(cells).unwrap_or_default(),
            Ink::Stamp(stamp) => self.painter().fill(stamp, cells, origin),
            Ink::Entity(kind) => self.place_entities(*kind, cells).into_iter().collect(),
        }
    }

    /// Covers the cells within `bounds` that are like `start` and joined to it.
    pub fn flood(&self, start: Cell, bounds: Rect) -> Vec<Edit> {
        let is_alike = self.same_as(start);
        let selection = self.cx.workspace.selection.cells.as_ref();
        let is_open = |cell| is_alike(cell) && selection.is_none_or(|selection| selection.contains(cell));
        let cells = shapes::flood(self.lattice(), start, bounds.intersection(self.area()), is_open);
        self.cover(&cells, start)
    }

    /// Whether the ink is a Wang set's road or fence, which needs two cells to have a direction.
    pub fn draws_paths(&self) -> bool {
        !self.erases() && self.wang_brush().is_some_and(|brush| brush.draws_paths(self.wang_tip()))
    }

    /// With a Wang set, the variants of a tile are all alike.
    fn same_as(&self, example: Cell) -> Box<dyn Fn(Cell) -> bool + '_> {
        if let Some(brush) = self.wang_brush() {
            let tile_at = self.tiles_of_layer();
            let colours_at = move |cell| brush.colours_of(tile_at(cell)?);
            if let Some(wanted) = colours_at(example) {
                return Box::new(move |cell| colours_at(cell) == Some(wanted));
            }
        }
        self.cx.surface().same_as(self.tiles, example)
    }

    fn wang_brush(&self) -> Option<WangBrush> {
        let Ink::Wang(ink) = self.cx.workspace.brush.ink else { return None };
        let colour = if self.erases() { 0 } else { ink.colour };
        WangBrush::new(self.tiles.project(), WangInk { colour, ..ink })
    }

    fn wang_tip(&self) -> WangTip {
        if self.press.has_fine_tip(self.cx) { WangTip::Fine } else { WangTip::WholeCell }
    }

    /// The terrain on a cell of the selected layer, in the Wang set that is on the brush.
    pub fn wang_ink_at(&self, cell: Cell) -> Option<Ink> {
        let Ink::Wang(ink) = self.cx.workspace.brush.ink else { return None };
        let colour =
            self.wang_brush()?.colour_at(&self.tiles_of_layer(), self.area(), self.lattice(), cell)?;
        Some(Ink::Wang(WangInk { colour, ..ink }))
    }

    /// The tiles that show on the selected layer.
    fn tiles_of_layer(&self) -> impl Fn(Cell) -> Option<Tile> + use<'a> {
        let tiles = self.tiles;
        let layer = self.cx.selected_layer().and_then(|layer| tiles.tiler().layer(&layer.name));
        move |cell| layer?.mark_at(cell).tile(&tiles.project().rules)
    }

    fn paint_wang_terrain(&self, cells: &[Cell]) -> Option<Vec<Edit>> {
        let painter = self.painter();
        let mut cells = painter.reached(cells);
        cells.retain(|&cell| painter.brush.hits(cell));
        let brush = self.wang_brush()?;
        let changes = brush.paint(
            &self.tiles_of_layer(),
            self.area(),
            self.lattice(),
            &cells,
            self.wang_tip(),
            painter.brush.seed,
        );
        let edits = WangBrush::edits(painter.layer?, changes);
        Some(edits.into_iter().map(|edit| edit.in_level(painter.level.id)).collect())
    }

    fn painter(&self) -> Painter<'a> {
        Painter { level: self.tiles.level(), ..painter(self.cx) }
    }

    fn place_entities(&self, kind: KindId, cells: &[Cell]) -> Option<Edit> {
        let kind = self.tiles.project().kind(kind)?;
        let painter = self.painter();
        let hit_cells = cells.iter().filter(|&&cell| painter.brush.hits(cell)).take(MAX_SCATTERED);
        // These ids only have to differ, since the painter gives each copy a new one.
        let entities: Vec<_> =
            hit_cells.zip(0..).map(|(&cell, id)| kind.instance(EntityId(id), cell)).collect();
        painter.place_entities(&entities, None)
    }

    fn erase(&self, cells: &[Cell]) -> Vec<Edit> {
        let level = self.tiles.level();
        let cells = self.painter().reached(cells);
        let edit = match (&self.cx.workspace.brush.ink, self.cx.surface()) {
            (_, surface @ (Surface::Tiles(_) | Surface::Layers { .. })) => {
                // With Shift, the cells go back to the rules.
                let paint = if self.press.shift { Paint::UNTOUCHED } else { Paint::ERASED };
                return surface.paint_all(level, &cells, paint);
            }
            (Ink::Terrain(_), Surface::Terrain(layer) | Surface::Everything(layer)) => {
                LevelEdit::PaintTerrain { layer, cells, terrain: 0 }
            }
            (Ink::Stamp(_) | Ink::Wang(_), surface) => {
                let Some(reached) = Selection::of(cells, level.size) else { return Vec::new() };
                return surface.clear(self.tiles, &reached);
            }
            (Ink::Entity(_), _) => {
                let Some(reached) = Selection::of(cells, level.size) else { return Vec::new() };
                LevelEdit::RemoveEntities(self.entities_on(&reached))
            }
        };
        vec![edit.in_level(level.id)]
    }

    fn entities_on(&self, cells: &Selection) -> Vec<EntityId> {
        let stands_on_any = |entity: &&Entity| {
            entity.cells().intersection(cells.bounds).cells().any(|cell| cells.contains(cell))
        };
        let layers = editable(self.cx).filter_map(|layer| self.tiles.level().layer(layer.id));
        let near = layers.flat_map(|layer| layer.entities().within(cells.bounds));
        near.filter(stands_on_any).map(|entity| entity.id).collect()
    }
}
