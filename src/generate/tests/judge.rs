//! Judges a finished level from its text alone. It shares no code with the generators or with their own checks.

use std::collections::HashSet;
use std::ops::RangeInclusive;

const MARGIN: usize = 3;
/// A key is a small letter, and its doors are the capital.
const KEYS: RangeInclusive<u8> = b'a'..=b'h';

pub struct Verdict {
    /// How many keys the exit cannot be reached without.
    pub keys_needed: usize,
    /// How many doorways there are beyond the one for each key.
    pub shortcuts: usize,
}

/// A column and a row.
type Place = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cells {
    /// Diamonds have the same neighbours.
    Squares,
    /// Pointy ones, with the odd rows shifted to the right.
    Hexagons,
}

struct Map<'a> {
    rows: Vec<&'a [u8]>,
    cells: Cells,
}

impl Map<'_> {
    fn at(&self, (x, y): Place) -> u8 {
        self.rows[y][x]
    }

    fn find(&self, is_wanted: impl Fn(u8) -> bool) -> Vec<Place> {
        let places = self.rows.iter().enumerate().flat_map(|(y, row)| (0..row.len()).map(move |x| (x, y)));
        places.filter(|&place| is_wanted(self.at(place))).collect()
    }

    fn is_in_margin(&self, (x, y): Place) -> bool {
        x < MARGIN || y < MARGIN || x + MARGIN >= self.rows[0].len() || y + MARGIN >= self.rows.len()
    }

    fn flood(&self, from: Place, is_passable: impl Fn(u8) -> bool) -> HashSet<Place> {
        let mut seen = HashSet::from([from]);
        let mut pending = vec![from];
        while let Some((x, y)) = pending.pop() {
            let mut neighbours = vec![(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            if self.cells == Cells::Hexagons {
                let beside = if y % 2 == 1 { x + 1 } else { x - 1 };
                neighbours.extend([(beside, y - 1), (beside, y + 1)]);
            }
            for next in neighbours {
                if is_passable(self.at(next)) && seen.insert(next) {
                    pending.push(next);
                }
            }
        }
        seen
    }

    /// All that a player reaches who picks up every key but `without`.
    fn reach(&self, start: Place, without: Option<u8>) -> HashSet<Place> {
        let mut held = HashSet::new();
        loop {
            let is_locked =
                |symbol: u8| symbol.is_ascii_uppercase() && !held.contains(&symbol.to_ascii_lowercase());
            let seen = self.flood(start, |symbol| is_floor(symbol) && !is_locked(symbol));
            let symbols = seen.iter().map(|&place| self.at(place));
            let found: HashSet<_> =
                symbols.filter(|&symbol| KEYS.contains(&symbol) && Some(symbol) != without).collect();
            if found == held {
                return seen;
            }
            held = found;
        }
    }
}

fn is_floor(symbol: u8) -> bool {
    !b"#%".contains(&symbol)
}

fn is_seen_from_both_sides((x, y): Place, seen: &HashSet<Place>) -> bool {
    let left_and_right = seen.contains(&(x - 1, y)) && seen.contains(&(x + 1, y));
    let above_and_below = seen.contains(&(x, y - 1)) && seen.contains(&(x, y + 1));
    left_and_right || above_and_below
}

/// A doorway is a row or a column of doors.
fn count_doorways(doors: &[Place]) -> usize {
    let starts_doorway = |&&(x, y): &&Place| !doors.contains(&(x - 1, y)) && !doors.contains(&(x, y - 1));
    doors.iter().filter(starts_doorway).count()
}

pub fn judge(text: &str) -> Result<Verdict, &'static str> {
    judge_as(text, Cells::Squares)
}

pub fn judge_as(text: &str, cells: Cells) -> Result<Verdict, &'static str> {
    let map = Map { rows: text.lines().map(str::as_bytes).collect(), cells };
    if map.find(|symbol| symbol != b'#').into_iter().any(|place| map.is_in_margin(place)) {
        return Err("ground is too near the edge");
    }
    let starts = map.find(|symbol| symbol == b'@');
    let exits = map.find(|symbol| symbol == b'>');
    if starts.len() != 1 || exits.len() != 1 {
        return Err("there must be one start and one exit");
    }
    if map.reach(starts[0], None).len() != map.find(is_floor).len() {
        return Err("some ground cannot be reached");
    }
    let mut verdict = Verdict { keys_needed: 0, shortcuts: 0 };
    for key in KEYS {
        let doors = map.find(|symbol| symbol == key.to_ascii_uppercase());
        if doors.is_empty() {
            continue;
        }
        let seen = map.reach(starts[0], Some(key));
        if doors.iter().any(|&door| is_seen_from_both_sides(door, &seen)) {
            return Err("there is a way round a lock");
        }
        if !seen.contains(&exits[0]) {
            verdict.keys_needed += 1;
        }
        verdict.shortcuts += count_doorways(&doors) - 1;
    }
    Ok(verdict)
}

/// Judges some rows with a margin of rock round them.
fn keys_needed_in(rows: &[&str]) -> Result<usize, &'static str> {
    let rock = format!("{}\n", "#".repeat(rows[0].len() + 2 * MARGIN)).repeat(MARGIN);
    let verdict = judge(&format!("{rock}###{}###\n{rock}", rows.join("###\n###")))?;
    Ok(verdict.keys_needed)
}

#[test]
fn the_judge_finds_each_fault() {
    assert_eq!(keys_needed_in(&["@aA>"]), Ok(1));
    assert_eq!(keys_needed_in(&["@Aa>"]), Err("some ground cannot be reached"));
    assert_eq!(keys_needed_in(&["@>%."]), Err("some ground cannot be reached"));
    assert_eq!(keys_needed_in(&["@aA>", "#..."]), Err("there is a way round a lock"));
    assert_eq!(keys_needed_in(&["@..."]), Err("there must be one start and one exit"));
}
