use super::order::merge_order;
use super::*;
use crate::grid::{Cell, Grid, Size};

/// The merged order of some letters, and those that conflicted.
fn order(base: &str, ours: &str, theirs: &str, side: Side) -> (String, String) {
    let lists = Sides { base, ours, theirs }.map(|text| text.chars().collect::<Vec<_>>());
    let mut contested = String::new();
    let merged = merge_order(lists.as_ref().map(Vec::as_slice), |letter| {
        contested.push(letter);
        side
    });
    (merged.into_iter().collect(), contested)
}

#[test]
fn additions_and_moves_of_both_sides_keep_their_places() {
    assert_eq!(order("abc", "abcx", "yabcz", Side::Ours), ("yabcxz".into(), String::new()));
    assert_eq!(order("abcdef", "bcadef", "abcdfe", Side::Ours), ("bcadfe".into(), String::new()));
    assert_eq!(order("abc", "cab", "cab", Side::Ours), ("cab".into(), String::new()));
}

#[test]
fn an_item_that_both_sides_move_differently_conflicts() {
    assert_eq!(order("abcde", "bcade", "bcdea", Side::Ours), ("bcade".into(), "a".into()));
    assert_eq!(order("abcde", "bcade", "bcdea", Side::Theirs), ("bcdea".into(), "a".into()));
}

#[test]
fn each_patch_of_contested_cells_is_a_conflict_with_its_own_choice() {
    let rows = Sides { base: [0, 0, 0, 0, 0, 0], ours: [1, 1, 0, 1, 3, 0], theirs: [2, 2, 0, 2, 3, 4] };
    let grids = rows.map(|row| Grid::<u8>::from_rows(Size::new(6, 1), &row));
    let none = Choices::new();
    let mut merger = Merger::new(&none);
    assert!(merger.cells(grids.as_ref(), Cell::new(10, 0)).row(0).eq([1, 1, 0, 1, 3, 4]));
    let texts: Vec<_> = merger.conflicts.iter().map(ToString::to_string).collect();
    assert_eq!(texts[0], "from (10, 0) to (11, 0): each side painted 2 cells differently");

    let choices = Choices::from([texts[1].clone()]);
    assert!(Merger::new(&choices).cells(grids.as_ref(), Cell::new(10, 0)).row(0).eq([1, 1, 0, 2, 3, 4]));
}

#[test]
fn the_corner_of_a_resized_level_is_found_by_its_contents() {
    let base: Vec<_> =
        Size::square(9).rect().cells().map(|cell| landmark(cell, cell.x * cell.y % 7)).collect();
    for corner in [Cell::new(-3, -1), Cell::new(2, 0), Cell::ZERO] {
        let size = Size::new(14, 8);
        let moved = base.iter().map(|&(cell, what)| (cell - corner, what));
        let side: Vec<_> = moved.filter(|(cell, _)| size.rect().contains(*cell)).skip(5).collect();
        assert_eq!(find_corner(&base, &side, [Size::square(9), size], None), corner);
    }
}
