//! Reads tiles that are just as LDtk writes them, several times as quickly as `serde_json`.

use crate::formats::ldtk::origin::Origin;
use crate::formats::ldtk::schema::Tile;

/// The tiles of a list without its brackets, unless any is faded or unusual in any other way.
pub fn plain_tiles(items: &str) -> Option<Vec<Tile>> {
    let mut reader = Reader(items.as_bytes());
    let mut tiles = vec![reader.tile()?];
    while reader.skip(b",").is_some() {
        tiles.push(reader.tile()?);
    }
    reader.0.trim_ascii().is_empty().then_some(tiles)
}

/// What is left to read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn tile(&mut self) -> Option<Tile> {
        self.skip(b"{")?;
        self.skip(br#""px":"#)?;
        let px = self.pair()?;
        self.next_key(br#""src":"#)?;
        let src = Some(self.pair()?);
        self.next_key(br#""f":"#)?;
        let flips = self.number()?.try_into().ok()?;
        self.next_key(br#""t":"#)?;
        let id = self.number()?;
        self.next_key(br#""d":"#)?;
        let origin = self.origin()?;
        let mut opacity = None;
        if self.skip(b",").is_some() {
            self.skip(br#""a":"#)?;
            opacity = Some(self.number()?.into());
        }
        self.skip(b"}")?;
        Some(Tile { px, src, flips, id, origin, opacity })
    }

    #[inline]
    fn next_key<const N: usize>(&mut self, key: &[u8; N]) -> Option<()> {
        self.skip(b",")?;
        self.skip(key)
    }

    #[inline]
    fn pair(&mut self) -> Option<[i32; 2]> {
        self.skip(b"[")?;
        let x = self.number()?;
        self.skip(b",")?;
        let y = self.number()?;
        self.skip(b"]")?;
        Some([x as i32, y as i32])
    }

    fn origin(&mut self) -> Option<Origin> {
        self.skip(b"[")?;
        let first = self.number()?;
        let origin = match self.skip(b",") {
            Some(()) => Origin::Rule { uid: first, cell: self.number()? },
            None => Origin::Hand { cell: first },
        };
        self.skip(b"]")?;
        Some(origin)
    }

    /// It has no sign, and so few digits that it fits an `i32`.
    #[inline]
    fn number(&mut self) -> Option<u32> {
        const MAX_DIGITS: usize = 9;
        self.skip_space();
        let has_leading_zero = matches!(self.0, [b'0', b'0'..=b'9', ..]);
        let mut number = 0;
        let mut digits = 0;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.0
            && digits < MAX_DIGITS
        {
            number = number * 10 + u32::from(digit - b'0');
            digits += 1;
            self.0 = rest;
        }
        (digits > 0 && !has_leading_zero).then_some(number)
    }

    #[inline]
    fn skip<const N: usize>(&mut self, token: &[u8; N]) -> Option<()> {
        self.skip_space();
        self.0 = self.0.strip_prefix(token)?;
        Some(())
    }

    #[inline]
    fn skip_space(&mut self) {
        while let [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = self.0 {
            self.0 = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TILES: &str = r#"{ "px": [16,320], "src": [0,48], "f": 3, "t": 12, "d": [7,41], "a": 1 },
        {"px":[0,0],"src":[8,8],"f":0,"t":999999999,"d":[5]}"#;

    fn by_serde(items: &str) -> Option<Vec<Tile>> {
        serde_json::from_str(&format!("[{items}]")).ok()
    }

    #[test]
    fn tiles_as_ldtk_writes_them_are_plain() {
        assert_eq!(plain_tiles(TILES).unwrap(), by_serde(TILES).unwrap());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]
        #[test]
        fn whatever_is_read_is_what_serde_reads(at in 0..TILES.len(), cut in 0..2_usize, text in "[-0-9 .,e\\]\\[}]{0,3}") {
            let mut items = TILES.to_owned();
            items.replace_range(at..at + cut, &text);
            if let Some(tiles) = plain_tiles(&items) {
                prop_assert_eq!(Some(tiles), by_serde(&items));
            }
        }
    }
}
