//! Judges a final level from its text alone, sharing no code with the generators or their own checks.

use std::collections::HashSet;

pub struct Verdict {
    /// How many keys the exit cannot be reached without.
    pub keys_needed: usize,
    /// Doors beyond the one for each key.
    pub shortcuts: usize,
}

struct Map<'a>(Vec<&'a [u8]>);

type Place = (usize, usize);

impl Map<'_> {
    fn find(&self, wanted: impl Fn(u8) -> bool) -> Vec<Place> {
        let places = self.0.iter().enumerate().flat_map(|(y, row)| (0..row.len()).map(move |x| (x, y)));
        places.filter(|&(x, y)| wanted(self.0[y][x])).collect()
    }

    fn flood(&self, from: Place, passable: impl Fn(u8) -> bool) -> HashSet<Place> {
        let (mut seen, mut pending) = (HashSet::from([from]), vec![from]);
        while let Some((x, y)) = pending.pop() {
            let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            pending
                .extend(around.into_iter().filter(|&(x, y)| passable(self.0[y][x]) && seen.insert((x, y))));
        }
        seen
    }

    /// All that a player reaches who picks up every key but `without`.
    fn reach(&self, start: Place, without: u8) -> HashSet<Place> {
        let mut held = HashSet::new();
        loop {
            let seen = self.flood(start, |cell| {
                is_floor(cell) && (!cell.is_ascii_uppercase() || held.contains(&cell.to_ascii_lowercase()))
            });
            let before = held.len();
            held.extend(
                seen.iter()
                    .map(|&(x, y)| self.0[y][x])
                    .filter(|&cell| (b'a'..=b'h').contains(&cell) && cell != without),
            );
            if held.len() == before {
                return seen;
            }
        }
    }
}

fn is_floor(cell: u8) -> bool {
    !b"#%".contains(&cell)
}

pub fn judge(text: &str) -> Result<Verdict, &'static str> {
    let map = Map(text.lines().map(str::as_bytes).collect());
    let (width, height) = (map.0[0].len(), map.0.len());
    if map.find(|cell| cell != b'#').iter().any(|&(x, y)| x < 3 || y < 3 || x + 3 >= width || y + 3 >= height)
    {
        return Err("ground is too near the edge");
    }
    let (&[start], &[exit]) = (&map.find(|cell| cell == b'@')[..], &map.find(|cell| cell == b'>')[..]) else {
        return Err("there must be one start and one exit");
    };
    if map.reach(start, 0).len() != map.find(is_floor).len() {
        return Err("some ground cannot be reached");
    }
    let (mut keys_needed, mut gates) = (0, 0);
    for key in (b'a'..=b'h').filter(|&key| text.contains(char::from(key.to_ascii_uppercase()))) {
        let seen = map.reach(start, key);
        let doors = map.find(|cell| cell == key.to_ascii_uppercase());
        let both_sides = |&(x, y): &Place| {
            [[(x - 1, y), (x + 1, y)], [(x, y - 1), (x, y + 1)]]
                .iter()
                .any(|sides| sides.iter().all(|side| seen.contains(side)))
        };
        if doors.iter().any(both_sides) {
            return Err("there is a way round a lock");
        }
        keys_needed += usize::from(!seen.contains(&exit));
        gates += doors
            .iter()
            .filter(|&&(x, y)| !doors.contains(&(x - 1, y)) && !doors.contains(&(x, y - 1)))
            .count()
            - 1;
    }
    Ok(Verdict { keys_needed, shortcuts: gates })
}

#[test]
fn the_judge_finds_each_fault() {
    let framed = |rows: &[&str]| {
        let rock = format!("{}\n", "#".repeat(rows[0].len() + 6)).repeat(3);
        judge(&format!("{rock}###{}###\n{rock}", rows.join("###\n###"))).map(|verdict| verdict.keys_needed)
    };
    assert_eq!(framed(&["@aA>"]), Ok(1));
    assert_eq!(framed(&["@Aa>"]), Err("some ground cannot be reached"));
    assert_eq!(framed(&["@>%."]), Err("some ground cannot be reached"));
    assert_eq!(framed(&["@aA>", "#..."]), Err("there is a way round a lock"));
    assert_eq!(framed(&["@..."]), Err("there must be one start and one exit"));
}
