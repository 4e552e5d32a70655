//! Where a rectangle of one size still fits, as a bit for each top-left corner. A row of them is searched a word at a time.

use crate::grid::{Cell, Rect, Size};

const WORD: i32 = u64::BITS as i32;

pub struct FreeCorners {
    pub size: Size,
    allowed: Rect,
    words_in_row: usize,
    /// A bit is set where the rectangle would overlap an obstacle.
    blocked: Vec<u64>,
    /// How many of the obstacles have been taken into account.
    known_obstacles: usize,
}

impl FreeCorners {
    /// `allowed` must not be empty.
    pub fn new(size: Size, allowed: Rect) -> Self {
        let words_in_row = (allowed.size().width as usize).div_ceil(WORD as usize);
        let blocked = vec![0; words_in_row * allowed.size().height as usize];
        Self { size, allowed, words_in_row, blocked, known_obstacles: 0 }
    }

    /// `obstacles` is a list that only grows.
    pub fn follow(&mut self, obstacles: &[Rect]) {
        let reach = Cell::new(self.size.width - 1, self.size.height - 1);
        for obstacle in &obstacles[self.known_obstacles..] {
            let corners = Rect { min: obstacle.min - reach, max: obstacle.max }.intersection(self.allowed);
            if !corners.is_empty() {
                self.block(corners.moved(-self.allowed.min));
            }
        }
        self.known_obstacles = obstacles.len();
    }

    fn block(&mut self, Rect { min, max }: Rect) {
        for word in min.x / WORD..=(max.x - 1) / WORD {
            let bits = bits_between(min.x, max.x - 1, word);
            for y in min.y..max.y {
                self.blocked[y as usize * self.words_in_row + word as usize] |= bits;
            }
        }
    }

    /// How far the first free corner is from `from`, rightwards if `direction` is positive and else leftwards.
    /// It looks no further than `reach` cells. `from` must be an allowed corner.
    #[inline]
    pub fn distance_to_free(&self, from: Cell, direction: i32, reach: i32) -> Option<i32> {
        let Cell { x, y } = from - self.allowed.min;
        let row = &self.blocked[y as usize * self.words_in_row..];
        let end = (x + direction * reach).clamp(0, self.allowed.size().width - 1);
        let mut word = x / WORD;
        let last_word = end / WORD;
        let from_x = if direction > 0 { u64::MAX << (x % WORD) } else { u64::MAX >> (WORD - 1 - x % WORD) };
        let mut free = !row[word as usize] & from_x;
        while free == 0 {
            if word == last_word {
                return None;
            }
            word += direction;
            free = !row[word as usize];
        }
        let bit = if direction > 0 { free.trailing_zeros() } else { free.ilog2() };
        let distance = (word * WORD + bit as i32 - x).abs();
        (distance <= (end - x).abs()).then_some(distance)
    }
}

/// The bits of one word of a row that are for the columns from `first` to `last`.
fn bits_between(first: i32, last: i32, word: i32) -> u64 {
    let from_first = u64::MAX << (first - word * WORD).max(0);
    let up_to_last = u64::MAX >> ((word + 1) * WORD - 1 - last).max(0);
    from_first & up_to_last
}
