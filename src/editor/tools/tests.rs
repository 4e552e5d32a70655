//! Each tool, by press, move and release, with no window.

use std::sync::Arc;

use super::*;
use crate::editor::Request;
use crate::editor::art::Art;
use crate::editor::preferences::Preferences;
use crate::field::Field;
use crate::grid::{Rect, Shape, Size};
use crate::project::{Edit, Entity, HALLWAY, ROOM, Stamp, kinds};
use crate::testing::classic;
use crate::tileset::{Flips, Tile};

struct Desk {
    document: Document,
    state: State,
    gesture: Option<Box<dyn Gesture>>,
    keys: Pointer,
}

impl Desk {
    /// Rows are separated by spaces.
    fn new(rows: &str) -> Self {
        let document = classic(&rows.replace(' ', "\n"));
        let state = State::new(&document, Preferences::default()).unwrap();
        Self { document, state, gesture: None, keys: Pointer::default() }
    }

    fn blank(width: usize, height: usize) -> Self {
        Self::new(&vec!["#".repeat(width); height].join(" "))
    }

    fn act<T>(&mut self, action: impl FnOnce(&mut View) -> T) -> T {
        let mut requests = Vec::new();
        let art = Art::default();
        let result = action(&mut View {
            document: &self.document,
            art: &art,
            state: &mut self.state,
            requests: &mut requests,
        });
        for request in requests {
            let Request::Change(change) = request else { panic!("a tool needs no more than the document") };
            change.apply(&mut self.document).unwrap();
        }
        self.state.follow(&self.document);
        result
    }

    /// At a point of the level, in cells.
    fn pointer(&self, at: Point) -> Pointer {
        Pointer { at: at.map(|cells| cells * 16.0), slack: 3.0, ..self.keys }
    }

    fn press(&mut self, at: Point) {
        let pointer = self.pointer(at);
        self.gesture = match self.gesture.take() {
            Some(mut gesture) => self.act(|view| gesture.press(pointer, view)).then_some(gesture),
            None => self.act(|view| begin(pointer, view)),
        };
    }

    fn drag_through(&mut self, tool: Tool, path: &[Point]) {
        self.state.tool = tool;
        self.press(path[0]);
        if let Some(mut gesture) = self.gesture.take() {
            for pointer in path[1..].iter().map(|&at| self.pointer(at)).collect::<Vec<_>>() {
                self.act(|view| gesture.move_to(pointer, view));
            }
            self.gesture = self.act(|view| gesture.release(view)).then_some(gesture);
        }
    }

    fn drag(&mut self, tool: Tool, cells: &[[i32; 2]]) {
        self.drag_through(tool, &cells.iter().map(|&cell| Cell::from(cell).centre()).collect::<Vec<_>>());
    }

    fn rows(&self, symbol: impl Fn(Cell) -> char) -> String {
        let Size { width, height } = self.document.level().size;
        (0..height)
            .map(|y| (0..width).map(|x| symbol(Cell::new(x, y))).collect())
            .collect::<Vec<String>>()
            .join(" ")
    }

    fn terrain(&self) -> String {
        crate::formats::text::write(&self.document, &mut Vec::new()).trim().replace('\n', " ")
    }

    fn selected(&self) -> String {
        self.rows(
            |cell| if self.state.selection.as_ref().is_some_and(|it| it.contains(cell)) { 'x' } else { '-' },
        )
    }

    fn painted(&self, cell: Cell) -> Option<Tile> {
        self.document.level().layer(self.state.layer.unwrap()).unwrap().tiles.painted().get(cell).tile()
    }

    /// Each painted tile as its number in a block two tiles wide.
    fn tiles(&self) -> String {
        self.rows(|cell| {
            self.painted(cell).map_or('-', |tile| char::from(b'0' + (tile.row * 2 + tile.column) as u8))
        })
    }

    fn take_block(&mut self, last: [i32; 2]) {
        let tile = |at| Tile::new(self.state.tileset.unwrap(), at);
        self.state.pick_ink(Ink::Stamp(Arc::new(Stamp::of_block(tile(Cell::ZERO), tile(last.into())))));
    }

    fn entities(&self) -> Vec<&Entity> {
        self.document.level().entities().collect()
    }
}

#[test]
fn a_fast_stroke_leaves_no_gaps_and_is_one_step() {
    let mut desk = Desk::blank(6, 3);
    desk.drag(Tool::Brush, &[[0, 0], [5, 0], [5, 2]]);
    assert_eq!(desk.terrain(), "...... #####. #####.");
    assert_eq!(desk.document.history().done(), 1);
    desk.keys.shift = true;
    desk.drag(Tool::Brush, &[[0, 2]]);
    assert_eq!(desk.terrain(), "...... #####. ......");
}

#[test]
fn the_brush_and_the_eraser_have_sizes_and_a_round_tip() {
    let mut desk = Desk::blank(5, 5);
    (desk.state.brush.size, desk.state.brush.round) = (5, true);
    desk.drag(Tool::Brush, &[[2, 2]]);
    assert_eq!(desk.terrain(), "#...# ..... ..... ..... #...#");
    (desk.state.brush.size, desk.state.brush.round) = (2, false);
    desk.drag(Tool::Eraser, &[[1, 1]]);
    assert_eq!(desk.terrain(), "#...# .##.. .##.. ..... #...#");
}

#[test]
fn a_figure_is_only_what_its_last_position_draws() {
    let drawn = |tool, hollow, shift, to| {
        let mut desk = Desk::blank(5, 5);
        (desk.state.hollow, desk.keys.shift) = (hollow, shift);
        desk.drag(tool, &[[0, 0], [4, 4], [0, 4], to]);
        assert_eq!(desk.document.history().done(), 1);
        desk.terrain()
    };
    assert_eq!(drawn(Tool::Line, false, false, [4, 1]), "...## ##... ##### ##### #####");
    assert_eq!(drawn(Tool::Line, false, true, [4, 1]), "..... ##### ##### ##### #####");
    assert_eq!(drawn(Tool::Rectangle, false, false, [3, 1]), "....# ....# ##### ##### #####");
    assert_eq!(drawn(Tool::Rectangle, true, true, [3, 2]), "....# .##.# .##.# ....# #####");
    assert_eq!(drawn(Tool::Ellipse, false, false, [4, 4]), "#...# ..... ..... ..... #...#");
    assert_eq!(drawn(Tool::Ellipse, true, false, [4, 4]), "#...# ..#.. .###. ..#.. #...#");
}

#[test]
fn a_figure_too_large_to_preview_is_painted_on_release() {
    let mut desk = Desk::blank(300, 300);
    desk.drag(Tool::Rectangle, &[[0, 0], [9, 9], [299, 298]]);
    assert_eq!(desk.document.level().ground().filled().count(), 300 * 299);
}

#[test]
fn fill_stops_at_other_terrain_and_at_the_selection() {
    let mut desk = Desk::new("..#.. .,#.. ....# ##.#.");
    desk.state.pick_ink(Ink::Terrain(HALLWAY));
    desk.state.select(Some(Rect::spanning(Cell::ZERO, Cell::new(3, 3)).into()));
    desk.drag(Tool::Fill, &[[0, 0]]);
    assert_eq!(desk.terrain(), ",,#,. ,,#,. ,,,,# ##,#.");
}

#[test]
fn a_stamp_is_laid_side_by_side_and_fills_as_a_pattern() {
    let mut desk = Desk::blank(7, 3);
    desk.take_block([1, 1]);
    desk.drag(Tool::Brush, &[[1, 0], [4, 0]]);
    assert_eq!(desk.tiles(), "-0101-- -2323-- -------");
    desk.drag(Tool::Fill, &[[0, 0]]);
    assert_eq!(desk.tiles(), "0010110 2232332 0101010");
}

#[test]
fn a_turned_stamp_turns_its_tiles_too() {
    let mut desk = Desk::blank(2, 2);
    desk.take_block([1, 1]);
    desk.state.pick_ink(Ink::Stamp(desk.state.ink.tiles().unwrap().turned(Flips::CLOCKWISE).into()));
    desk.drag(Tool::Brush, &[[0, 0]]);
    assert_eq!((desk.tiles().as_str(), desk.painted(Cell::ZERO).unwrap().flips), ("20 31", Flips::CLOCKWISE));
}

#[test]
fn the_random_brush_does_what_its_ghost_shows() {
    let mut desk = Desk::blank(16, 16);
    desk.take_block([1, 1]);
    (desk.state.brush.random, desk.state.brush.density, desk.state.brush.size) = (true, 0.5, 16);
    let mut foretold = desk.document.snapshot();
    foretold.step(&Edit::Several(ghost(&desk.document, &desk.state, desk.pointer([7.5, 7.5]))));
    desk.drag(Tool::Brush, &[[7, 7]]);
    assert_eq!(foretold.project(), desk.document.project());
    let counts = ['0', '1', '2', '3', '-'].map(|symbol| desk.tiles().matches(symbol).count());
    assert!(
        counts[..4].iter().all(|count| (16..50).contains(count)) && (100..156).contains(&counts[4]),
        "{counts:?}"
    );
}

#[test]
fn symmetry_mirrors_terrain_tiles_entities_and_erasing() {
    let mut desk = Desk::blank(5, 3);
    desk.state.brush.mirror = [true; 2];
    desk.drag(Tool::Brush, &[[0, 0], [2, 0]]);
    desk.drag(Tool::Eraser, &[[1, 2]]);
    desk.state.pick_ink(Ink::Entity(kinds::BALL.into()));
    desk.drag(Tool::Brush, &[[2, 0]]);
    assert_eq!((desk.terrain().as_str(), desk.entities().len()), (".#o#. ##### .#o#.", 2));
    desk.take_block([0, 0]);
    desk.drag(Tool::Brush, &[[0, 1]]);
    assert_eq!(
        [0, 4].map(|x| desk.painted(Cell::new(x, 1)).unwrap().flips),
        [Flips::NONE, Flips::HORIZONTAL]
    );
}

#[test]
fn the_picker_takes_a_terrain_a_tile_or_a_stamp() {
    let mut desk = Desk::new("###### #.,m## ######");
    desk.drag(Tool::Picker, &[[2, 1]]);
    assert_eq!((&desk.state.ink, desk.state.tool), (&Ink::Terrain(HALLWAY), Tool::Brush));
    desk.drag(Tool::Picker, &[[2, 1], [3, 1]]);
    desk.drag(Tool::Brush, &[[0, 0]]);
    assert_eq!(desk.terrain(), ",m#### #.,m## ######");
    desk.take_block([0, 0]);
    desk.keys.alt = true;
    desk.drag(Tool::Line, &[[1, 1]]);
    let tile = desk.state.ink.tiles().unwrap().all_tiles().next().unwrap();
    assert_eq!(desk.document.project().tile_name(tile), Some(desk.document.name_at("floor", 1, 1)));
    assert_eq!(desk.state.tool, Tool::Line);
}

#[test]
fn selections_are_made_added_to_and_taken_from() {
    let mut desk = Desk::new("..#. .#,. ###.");
    desk.drag(Tool::Wand, &[[0, 0]]);
    assert_eq!(desk.selected(), "xx-- x--- ----");
    desk.drag(Tool::Same, &[[3, 0]]);
    assert_eq!(desk.selected(), "xx-x x--x ---x");
    desk.keys.command = true;
    desk.drag(Tool::Select, &[[0, 0], [3, 0]]);
    (desk.keys.command, desk.keys.shift) = (false, true);
    desk.drag(Tool::Select, &[[1, 1], [2, 2]]);
    assert_eq!(desk.selected(), "---- xxxx -xxx");
}

#[test]
fn a_dragged_selection_takes_its_tiles_and_entities_along() {
    let mut desk = Desk::new(".m#,# .####");
    let monster = desk.entities()[0].id;
    desk.take_block([0, 0]);
    desk.drag(Tool::Brush, &[[0, 1]]);
    desk.state.pick_ink(Ink::Terrain(ROOM));
    desk.drag(Tool::Select, &[[0, 0], [1, 1]]);
    desk.drag(Tool::Select, &[[0, 0], [2, 0], [3, 0], [1, 0]]);
    assert_eq!(
        [desk.terrain(), desk.tiles(), desk.selected()],
        ["#.m,# #.###", "----- -0---", "-xx-- -xx--"]
    );
    assert_eq!((desk.entities()[0].id, desk.document.history().done()), (monster, 2));
}

#[test]
fn painted_tiles_outlast_new_terrain_and_can_be_given_back_to_the_rules() {
    let mut desk = Desk::new("... ... ...");
    let placed = desk.document.names();
    desk.take_block([1, 0]);
    desk.drag(Tool::Brush, &[[0, 1]]);
    desk.document.step(&crate::testing::paint(Size::square(3).rect().cells(), HALLWAY));
    assert_eq!(desk.tiles(), "--- 01- ---");
    desk.document.step(&crate::testing::paint(Size::square(3).rect().cells(), ROOM));
    desk.keys.shift = true;
    desk.drag(Tool::Eraser, &[[0, 1], [2, 1]]);
    assert_eq!(desk.document.names(), placed);
}

#[test]
fn many_entities_are_chosen_moved_and_resized_at_once() {
    let mut desk = Desk::new("...... .m.o.$ ...... ......");
    let boxes =
        |desk: &Desk| desk.entities().iter().map(|it| [it.position, it.size].concat()).collect::<Vec<_>>();
    desk.drag(Tool::Objects, &[[0, 0], [3, 1]]);
    desk.drag(Tool::Objects, &[[1, 1], [0, 2]]);
    desk.drag_through(Tool::Objects, &[[1.0, 3.0], [2.1, 3.9]]);
    assert_eq!(boxes(&desk), [[0.0, 2.0, 2.0, 2.0], [2.0, 2.0, 2.0, 2.0], [5.0, 1.0, 1.0, 1.0]]);
    desk.keys.command = true;
    desk.drag_through(Tool::Objects, &[[5.5, 1.5], [5.25, 1.5]]);
    assert_eq!(boxes(&desk)[2], [4.75, 1.0, 1.0, 1.0]);
    desk.document
        .step(&Edit::LockLayer { id: desk.document.level().layer_named("object").unwrap().id, locked: true });
    desk.drag(Tool::Objects, &[[0, 0], [5, 3]]);
    assert!(desk.state.chosen.is_empty());
}

#[test]
fn triggers_polygons_and_paths_are_drawn_and_reshaped() {
    let mut desk = Desk::blank(8, 8);
    desk.drag(Tool::Trigger, &[[3, 2], [1, 1]]);
    for (tool, clicks) in [
        (Tool::Path, [[0.5, 7.5], [4.4, 7.6], [4.5, 7.5]].as_slice()),
        (Tool::Polygon, &[[5.0, 1.0], [7.0, 1.0], [7.0, 4.0], [5.0, 1.0]]),
    ] {
        clicks.iter().for_each(|&at| desk.drag_through(tool, &[at]));
    }
    desk.drag_through(Tool::Objects, &[[5.0, 1.0], [4.0, 0.0]]);
    let drawn: Vec<_> = desk.entities().iter().map(|it| (it.kind.as_str(), it.outline().anchors())).collect();
    let expected = [
        ("trigger", vec![[1.0, 1.0], [4.0, 3.0]]),
        ("path", vec![[0.5, 7.5], [4.5, 7.5]]),
        ("trigger", vec![[4.0, 0.0], [7.0, 1.0], [7.0, 4.0]]),
    ];
    assert_eq!(drawn, expected);
    assert!(matches!(desk.entities()[2].shape, Shape::Polygon(_)));
}

#[test]
fn a_click_answers_a_field_that_waits_for_a_point() {
    let mut desk = Desk::new("m...");
    let (level, holder) = (desk.document.level().id, Holder::Entities(vec![desk.entities()[0].id]));
    desk.state.picking =
        Some(Pick { level, holder, name: "goal".into(), value: Field::Point([0.0; 2]), index: 0 });
    desk.drag(Tool::Brush, &[[3, 0]]);
    assert_eq!(desk.entities()[0].fields["goal"], Field::Point([3.0, 0.0]));
}
