use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::grid::{Cell, Lattice, PixelSize, Rect, Size};
use crate::id::TilesetId;
use crate::project::{Level, Project};
use crate::testing::seeded;
use crate::tileset::{Flips, ImageSource, Tile, Tileset, WangColour, WangId, WangSet, WangTile};

const SHEET: TilesetId = TilesetId(1);
const SAND: u8 = 1;
const BRICK: u8 = 2;
const WATER: u8 = 3;
const CORNERS: [usize; 4] = [1, 3, 5, 7];
const EDGES: [usize; 4] = [0, 2, 4, 6];

/// Every way to give four sides one of two colours.
fn transitions(sides: [usize; 4], colours: [u8; 2]) -> Vec<WangId> {
    let mut ids = vec![[0; 8]; 16];
    for (bits, id) in ids.iter_mut().enumerate() {
        for (bit, side) in sides.into_iter().enumerate() {
            id[side] = colours[bits >> bit & 1];
        }
    }
    ids
}

fn set_of(ids: Vec<WangId>) -> WangSet {
    let colour = WangColour { key: 0, name: String::new(), colour: [0; 3], probability: 1.0 };
    let tiles = ids.into_iter().zip(0..).map(|(id, x)| WangTile {
        at: Cell::new(x, 0),
        number: x as u32,
        id,
        probability: 1.0,
    });
    WangSet {
        key: 0,
        name: "ground".into(),
        stated_kind: None,
        colours: vec![colour; 3],
        tiles: tiles.collect(),
        allowed_flips: Vec::new(),
        prefers_unflipped: false,
    }
}

/// Brick and water each meet only sand. As on many sheets, no tile has a terrain at just two opposite corners.
fn desert() -> WangSet {
    let mut ids = [transitions(CORNERS, [SAND, BRICK]), transitions(CORNERS, [SAND, WATER])].concat();
    ids.retain(|id| id[1] == id[3] || id[1] != id[5] || id[3] != id[7]);
    set_of(ids)
}

/// The 47 tiles of brick on sand, which have brick at a corner only between two edges of it.
fn blob() -> WangSet {
    let all =
        (0..256).map(|bits| std::array::from_fn(|side| if bits >> side & 1 == 1 { BRICK } else { SAND }));
    let is_drawn = |id: &WangId| {
        CORNERS
            .iter()
            .all(|&corner| id[corner] == SAND || [id[corner - 1], id[(corner + 1) % 8]] == [BRICK; 2])
    };
    set_of(all.filter(is_drawn).collect())
}

struct Layer {
    project: Project,
    tiles: HashMap<Cell, Tile>,
    area: Rect,
}

impl Layer {
    fn new(set: WangSet, side: i32) -> Self {
        let mut tileset =
            Tileset::sheet(SHEET, "sheet", ImageSource::Builtin(String::new()), PixelSize::splat(8));
        tileset.wang_sets = vec![set].into();
        let project = Project::bare(Level::new("a", Size::square(side)), vec![tileset], Vec::new());
        Self { project, tiles: HashMap::new(), area: Size::square(side).rect() }
    }

    fn filled(set: WangSet, side: i32, colour: u8) -> Self {
        let mut layer = Self::new(set, side);
        layer.paint(colour, &layer.area.cells().collect::<Vec<_>>(), WangTip::WholeCell);
        layer
    }

    fn brush(&self, colour: u8) -> WangBrush {
        WangBrush::new(&self.project, WangInk { tileset: SHEET, set: 0, colour }).unwrap()
    }

    /// Returns how many cells changed.
    fn paint(&mut self, colour: u8, cells: &[Cell], tip: WangTip) -> usize {
        let changes = self.brush(colour).paint(
            &|cell| self.tiles.get(&cell).copied(),
            self.area,
            Lattice::Orthogonal,
            cells,
            tip,
            7,
        );
        for &(cell, tile) in &changes {
            match tile {
                Some(tile) => self.tiles.insert(cell, tile),
                None => self.tiles.remove(&cell),
            };
        }
        changes.len()
    }

    fn colour_at(&self, x: i32, y: i32) -> Option<u8> {
        self.brush(0).colour_at(
            &|cell| self.tiles.get(&cell).copied(),
            self.area,
            Lattice::Orthogonal,
            Cell::new(x, y),
        )
    }

    fn id_at(&self, x: i32, y: i32) -> WangId {
        self.tiles.get(&Cell::new(x, y)).map_or([0; 8], |&tile| self.brush(0).colours_of(tile).unwrap())
    }

    fn assert_tiles_join(&self) {
        let ids: HashMap<_, _> = self.area.cells().map(|cell| (cell, self.id_at(cell.x, cell.y))).collect();
        for (&cell, own) in &ids {
            if let Some(right) = ids.get(&(cell + Cell::new(1, 0))) {
                assert_eq!([own[1], own[2], own[3]], [right[7], right[6], right[5]], "right of {cell}");
            }
            if let Some(below) = ids.get(&(cell + Cell::new(0, 1))) {
                assert_eq!([own[5], own[4], own[3]], [below[7], below[0], below[1]], "below {cell}");
            }
        }
    }
}

#[test]
fn a_corner_changes_its_four_tiles_and_no_other() {
    let mut layer = Layer::filled(desert(), 6, SAND);
    assert_eq!(layer.paint(WATER, &[Cell::new(3, 3)], WangTip::TopLeftCorner), 4);
    assert_eq!([layer.colour_at(3, 3), layer.colour_at(2, 2)], [Some(WATER), Some(SAND)]);
    assert_eq!(layer.id_at(2, 2), [0, SAND, 0, WATER, 0, SAND, 0, SAND]);
    assert_eq!(layer.paint(WATER, &[Cell::new(3, 3)], WangTip::TopLeftCorner), 0);
}

#[test]
fn colours_that_do_not_meet_get_a_third_between_them() {
    let mut layer = Layer::filled(desert(), 9, BRICK);
    layer.paint(WATER, &[Cell::new(4, 4)], WangTip::TopLeftCorner);
    let row: Vec<_> = (1..8).map(|x| layer.colour_at(x, 4).unwrap()).collect();
    assert_eq!(row, [BRICK, BRICK, SAND, WATER, SAND, BRICK, BRICK]);
    layer.assert_tiles_join();
}

#[test]
fn a_colour_that_nothing_leads_to_does_not_spread() {
    for colour in [WATER, 0] {
        let mut ids = transitions(CORNERS, [SAND, BRICK]);
        ids.push([0, WATER, 0, WATER, 0, WATER, 0, WATER]);
        let mut layer = Layer::filled(set_of(ids), 9, SAND);
        assert_eq!(layer.paint(colour, &[Cell::new(4, 4)], WangTip::TopLeftCorner), 4);
    }
}

#[test]
fn a_path_follows_its_stroke_and_joins_the_next() {
    let mut layer = Layer::new(set_of(transitions(EDGES, [0, BRICK])), 5);
    layer.paint(BRICK, &[Cell::new(1, 1), Cell::new(2, 1)], WangTip::WholeCell);
    layer.paint(BRICK, &[Cell::new(2, 2)], WangTip::WholeCell);
    assert_eq!(layer.tiles.len(), 3);
    assert_eq!(layer.id_at(2, 1), [0, 0, 0, 0, BRICK, 0, BRICK, 0]);
    layer.assert_tiles_join();
}

#[test]
fn flips_stand_in_for_missing_tiles_and_a_probability_of_zero_is_never_drawn() {
    let all_sand = [0, SAND, 0, SAND, 0, SAND, 0, SAND];
    let mut set = set_of(vec![all_sand, all_sand, [0, WATER, 0, SAND, 0, SAND, 0, SAND]]);
    set.tiles[0].probability = 0.0;
    set.allowed_flips = (1..4).map(Flips::from_bits).collect();
    set.prefers_unflipped = true;
    let mut layer = Layer::filled(set, 6, SAND);
    assert!(layer.tiles.values().all(|&tile| tile == Tile::new(SHEET, Cell::new(1, 0))));
    assert_eq!(layer.paint(WATER, &[Cell::new(3, 3)], WangTip::TopLeftCorner), 4);
    layer.assert_tiles_join();
}

#[test]
fn a_fine_tip_draws_a_path_one_cell_wide_in_a_mixed_set() {
    let mut layer = Layer::filled(blob(), 5, SAND);
    assert_eq!(layer.paint(BRICK, &[Cell::new(1, 2), Cell::new(2, 2), Cell::new(3, 2)], WangTip::Fine), 3);
    assert_eq!(layer.id_at(2, 2), [SAND, SAND, BRICK, SAND, SAND, SAND, BRICK, SAND]);
}

#[test]
fn the_likelier_of_two_colours_goes_between_those_that_do_not_meet() {
    const MUD: u8 = 4;
    for (likely, unlikely) in [(SAND, MUD), (MUD, SAND)] {
        let pairs = [[SAND, BRICK], [SAND, WATER], [MUD, BRICK], [MUD, WATER]];
        let mut set = set_of(pairs.map(|pair| transitions(CORNERS, pair)).concat());
        set.add_colour("mud");
        set.colours[usize::from(unlikely) - 1].probability = 0.001;
        let mut layer = Layer::filled(set, 9, BRICK);
        layer.paint(WATER, &[Cell::new(4, 4)], WangTip::TopLeftCorner);
        assert_eq!(layer.colour_at(3, 4), Some(likely));
        layer.assert_tiles_join();
    }
}

#[test]
fn variants_come_up_as_often_as_their_probabilities_say() {
    let mut set = set_of(vec![[0, SAND, 0, SAND, 0, SAND, 0, SAND]; 2]);
    set.tiles[1].probability = 0.25;
    let layer = Layer::filled(set, 40, SAND);
    let rare_count = layer.tiles.values().filter(|tile| tile.column == 1).count();
    assert!((260..380).contains(&rare_count), "{rare_count} of 1600");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_strokes_leave_their_colour_and_tiles_that_join(
        strokes in prop::collection::vec((1..=3_u8, 0..10, 0..10, any::<bool>()), 1..25),
        set_index in 0..3_usize,
    ) {
        let roads = set_of([transitions(EDGES, [SAND, BRICK]), transitions(EDGES, [SAND, WATER])].concat());
        let (set, last_colour) = [(desert(), WATER), (roads, WATER), (blob(), BRICK)][set_index].clone();
        let marks_edges = set.marks_edges();
        let mut layer = Layer::filled(set, 10, SAND);
        for (colour, x, y, is_whole) in strokes {
            let colour = colour.min(last_colour);
            let tip = if is_whole && !marks_edges { WangTip::WholeCell } else { WangTip::TopLeftCorner };
            layer.paint(colour, &[Cell::new(x, y)], tip);
            prop_assert_eq!(layer.colour_at(x, y), Some(colour));
        }
        layer.assert_tiles_join();
    }
}
