//! A project's text with a number in place of each level. Levels are nearly all of a large file, so a save works on
//! this, and copies the levels that it leaves alone just once.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::shared::JsonText;

#[derive(Debug)]
pub struct Outline {
    /// Each level's number is its index in the opened project.
    pub text: String,
    /// Where each level lies in the opened file.
    levels: Vec<Range<usize>>,
}

#[derive(Deserialize)]
struct Root<'a> {
    #[serde(borrow, default)]
    levels: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    worlds: Vec<World<'a>>,
}

#[derive(Deserialize)]
struct World<'a> {
    #[serde(borrow, default)]
    levels: Vec<&'a RawValue>,
}

impl Outline {
    pub fn of(file: &str) -> Result<Self> {
        let levels = level_ranges(file)?;
        let numbers =
            levels.iter().enumerate().map(|(index, range)| (range.clone(), index.to_string().into()));
        Ok(Self { text: replaced(file, numbers.collect()), levels })
    }

    /// `file` is the opened text.
    pub fn level<'a>(&self, file: &'a str, index: usize) -> JsonText<'a> {
        JsonText::at(file, self.levels[index].clone())
    }

    /// An edited outline, with the levels of the opened `file` in place of the numbers that it still has.
    pub fn filled(&self, edited: &str, file: &str) -> Result<String> {
        let level_for = |range: Range<usize>| {
            let index = edited[range.clone()].parse().ok()?;
            Some((range, self.level(file, index).as_str().into()))
        };
        Ok(replaced(edited, level_ranges(edited)?.into_iter().filter_map(level_for).collect()))
    }
}

/// In the order in which the import reads the levels.
fn level_ranges(text: &str) -> Result<Vec<Range<usize>>> {
    let Root { levels, worlds } = JsonText::root(text).parse()?;
    let range_of = |level: &RawValue| {
        let start = level.get().as_ptr().addr() - text.as_ptr().addr();
        start..start + level.get().len()
    };
    Ok(levels.into_iter().chain(worlds.into_iter().flat_map(|world| world.levels)).map(range_of).collect())
}

fn replaced(text: &str, mut replacements: Vec<(Range<usize>, Cow<str>)>) -> String {
    replacements.sort_by_key(|(range, _)| range.start);
    let mut pieces = Vec::new();
    let mut end_of_last = 0;
    for (range, replacement) in &replacements {
        pieces.extend([&text[end_of_last..range.start], &**replacement]);
        end_of_last = range.end;
    }
    pieces.push(&text[end_of_last..]);
    pieces.concat()
}
