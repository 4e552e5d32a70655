//! JSON text as LDtk lays it out: a value stands on one line if a rough estimate of its length is small.
//!
//! Each function is given the indentation of the line on which its value begins.

use serde_json::Value;

use super::origin::Origin;
use super::schema::Tile;
use crate::formats::shared::{Contents, Members, line_end_of, push_number};

/// A value whose estimate is above this takes several lines. A list of more numbers than this is a grid.
const MAX_INLINE_LENGTH: usize = 85;
const NUMBERS_PER_LINE: usize = 35;
/// The estimate for a list that is too long or too deep to look into.
const LONG: usize = 99;
/// A list of this many numbers counts as long.
const MANY_NUMBERS: usize = 50;
/// The estimate looks into objects and lists that have at most this many entries.
const FEW_ENTRIES: usize = 5;
const HEADER: &str = "__header__";

/// What objects and lists are put together from: strings, or contents that are made as they are written.
pub trait Text: Default + From<String> + Extend<Self> + for<'a> Extend<&'a str> {}
impl Text for String {}
impl Text for Contents {}

#[derive(Clone, Debug)]
pub struct Layout {
    /// One step of indentation.
    step: String,
    line_end: &'static str,
    space: &'static str,
    /// Whether grids have a line for each row, in place of LDtk's fixed number of cells a line.
    has_row_lines: bool,
}

impl Layout {
    pub fn for_export(is_minified: bool) -> Self {
        if is_minified {
            return Self::minified();
        }
        Self { step: "\t".into(), line_end: "\n", space: " ", has_row_lines: true }
    }

    fn minified() -> Self {
        Self { step: String::new(), line_end: "", space: "", has_row_lines: false }
    }

    /// The layout for new values in a file.
    pub fn of(text: &str) -> Self {
        let Some((_, second_line)) = text.trim().split_once('\n') else { return Self::minified() };
        let step = second_line.chars().take_while(|&letter| letter == ' ' || letter == '\t').collect();
        Self { step, line_end: line_end_of(text), space: " ", has_row_lines: false }
    }

    pub fn deeper(&self, indentation: &str) -> String {
        format!("{indentation}{}", self.step)
    }

    /// `key` is that of the member which the value is.
    pub fn value(&self, key: &str, value: &Value, indentation: &str) -> String {
        let is_short = key != HEADER && estimate(value, 0) <= MAX_INLINE_LENGTH;
        match value {
            Value::Object(members) if members.is_empty() => "{}".into(),
            Value::Object(members) if is_short => {
                let texts = members.iter().map(|(key, value)| self.member(key, value, indentation));
                on_one_line(['{', '}'], self.space, texts)
            }
            Value::Object(members) => self.object(members, Vec::new(), indentation),
            Value::Array(items) if items.len() > MAX_INLINE_LENGTH && items[0].is_number() => {
                self.grid(items.iter().map(scalar), indentation)
            }
            Value::Array(items) if is_short && !items.is_empty() => {
                let is_tight = match items[0] {
                    Value::Number(_) => true,
                    Value::Bool(_) => items.len() > FEW_ENTRIES,
                    _ => items.len() == 1,
                };
                let texts = items.iter().map(|item| self.value("", item, indentation));
                on_one_line(['[', ']'], if is_tight { "" } else { self.space }, texts)
            }
            Value::Array(items) => {
                let inner = self.deeper(indentation);
                self.list(items.iter().map(|item| self.value("", item, &inner)), indentation)
            }
            _ => scalar(value),
        }
    }

    /// An object with a line for each member. `written` has the texts of members that take the place of their values.
    pub fn object<T: Text>(&self, members: &Members, mut written: Vec<(&str, T)>, indentation: &str) -> T {
        let inner = self.deeper(indentation);
        let texts = members.iter().map(|(key, value)| {
            let Some(position) = written.iter().position(|(own, _)| own == key) else {
                return T::from(self.member(key, value, &inner));
            };
            let mut text = T::from(format!("\"{key}\":{}", self.space));
            text.extend([written.swap_remove(position).1]);
            text
        });
        self.on_many_lines(["{", "}"], texts, indentation)
    }

    /// A list with a line for each item.
    pub fn list<T: Text>(&self, items: impl IntoIterator<Item = T>, indentation: &str) -> T {
        self.on_many_lines(["[", "]"], items, indentation)
    }

    /// What stands between two items of such a list.
    pub fn separator(&self, indentation: &str) -> String {
        [",", self.line_end, indentation, &self.step].concat()
    }

    pub fn int_grid(&self, values: &[i32], columns: usize, indentation: &str) -> String {
        if self.has_row_lines {
            self.list(values.chunks(columns.max(1)).map(comma_row), indentation)
        } else if values.len() > MAX_INLINE_LENGTH {
            self.grid(values.iter().map(i32::to_string), indentation)
        } else {
            self.value("", &values.into(), indentation)
        }
    }

    pub fn tiles(&self, tiles: &[Tile], indentation: &str) -> String {
        match tiles {
            [only] => format!("[{}]", self.tile(only)),
            _ => self.list(tiles.iter().map(|tile| self.tile(tile)), indentation),
        }
    }

    pub fn tile(&self, tile: &Tile) -> String {
        let mut bytes = Vec::new();
        self.push_tile(tile, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Tiles are many, so they are written without becoming JSON values first.
    pub fn push_tile(&self, tile: &Tile, bytes: &mut Vec<u8>) {
        let [x, y] = tile.px;
        let [source_x, source_y] = tile.src.unwrap_or_default();
        self.push_punctuation(br#"{ "px": ["#, bytes);
        push_number(bytes, x);
        bytes.push(b',');
        push_number(bytes, y);
        self.push_punctuation(br#"], "src": ["#, bytes);
        push_number(bytes, source_x);
        bytes.push(b',');
        push_number(bytes, source_y);
        self.push_punctuation(br#"], "f": "#, bytes);
        push_number(bytes, tile.flips);
        self.push_punctuation(br#", "t": "#, bytes);
        push_number(bytes, tile.id);
        self.push_punctuation(br#", "d": ["#, bytes);
        match tile.origin {
            Origin::Unknown => {}
            Origin::Hand { cell } => push_number(bytes, cell),
            Origin::Rule { uid, cell } => {
                push_number(bytes, uid);
                bytes.push(b',');
                push_number(bytes, cell);
            }
        }
        match tile.opacity {
            None => self.push_punctuation(b"] }", bytes),
            Some(1.0) => self.push_punctuation(br#"], "a": 1 }"#, bytes),
            Some(opacity) => self.push_punctuation(format!(r#"], "a": {opacity} }}"#).as_bytes(), bytes),
        }
    }

    /// A minified file gets it without its spaces.
    #[inline]
    fn push_punctuation(&self, spaced: &[u8], bytes: &mut Vec<u8>) {
        if self.space.is_empty() {
            bytes.extend(spaced.iter().filter(|&&byte| byte != b' '));
        } else {
            bytes.extend_from_slice(spaced);
        }
    }

    fn member(&self, key: &str, value: &Value, indentation: &str) -> String {
        let name = Value::from(key);
        if value.as_object().is_some_and(Members::is_empty) {
            // LDtk puts spaces round this colon, even in a minified file.
            return format!("{name} : {{}}");
        }
        format!("{name}:{}{}", self.space, self.value(key, value, indentation))
    }

    fn on_many_lines<T: Text>(
        &self,
        [open, close]: [&str; 2],
        entries: impl IntoIterator<Item = T>,
        indentation: &str,
    ) -> T {
        let mut text = T::from(open.into());
        let mut comma = "";
        for entry in entries {
            text.extend([comma, self.line_end, indentation, &self.step]);
            text.extend([entry]);
            comma = ",";
        }
        if !comma.is_empty() {
            text.extend([self.line_end, indentation]);
        }
        text.extend([close]);
        text
    }

    /// A line break follows every full line, even the last.
    fn grid(&self, numbers: impl ExactSizeIterator<Item = String>, indentation: &str) -> String {
        let line_start = [self.line_end, indentation, &self.step].concat();
        let count = numbers.len();
        let mut text = format!("[{line_start}");
        for (number, written) in numbers.zip(1..) {
            text.push_str(&number);
            if written < count {
                text.push(',');
            }
            if written % NUMBERS_PER_LINE == 0 {
                text.push_str(&line_start);
            }
        }
        text.extend([self.line_end, indentation, "]"]);
        text
    }
}

fn comma_row(numbers: &[i32]) -> String {
    let mut text = String::new();
    for &number in numbers {
        text.push_str(itoa::Buffer::new().format(number));
        text.push(',');
    }
    text.pop();
    text
}

fn on_one_line([open, close]: [char; 2], gap: &str, texts: impl Iterator<Item = String>) -> String {
    format!("{open}{gap}{}{gap}{close}", texts.collect::<Vec<_>>().join(&format!(",{gap}")))
}

/// JavaScript writes a whole number with no fraction, whatever its type.
fn scalar(value: &Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).to_string()
        }
        _ => value.to_string(),
    }
}

/// LDtk's guess at the length of a value, which lies `depth` steps within the one that is being laid out.
fn estimate(value: &Value, depth: usize) -> usize {
    let sum = |values: &mut dyn Iterator<Item = &Value>| values.map(|value| estimate(value, depth + 1)).sum();
    match value {
        Value::Null | Value::Bool(true) => 4,
        Value::Bool(false) => 5,
        Value::Number(number) => 4 + usize::from(number.as_f64().is_some_and(|number| number.fract() != 0.0)),
        Value::String(_) => value.to_string().encode_utf16().count(),
        Value::Object(members) if depth == 0 && members.len() <= FEW_ENTRIES => sum(&mut members.values()),
        Value::Object(members) => 10 * members.len(),
        Value::Array(items) if items.is_empty() => 2,
        Value::Array(items) if items.len() < MANY_NUMBERS && items[0].is_number() => items.len(),
        Value::Array(items) if items.len() > FEW_ENTRIES || depth > 0 => LONG,
        Value::Array(items) => sum(&mut items.iter()),
    }
}
