//! Cuts a script into the pieces that are coloured alike. Any text can be cut, however wrong a script it is.

use eframe::egui::Color32;

use crate::editor::ui::theme;

const KEYWORDS: [&str; 23] = [
    "let", "const", "fn", "private", "if", "else", "switch", "for", "in", "while", "do", "until", "loop",
    "break", "continue", "return", "throw", "try", "catch", "this", "true", "false", "project",
];

const KEYWORD: Color32 = theme::ACCENT;
const STRING: Color32 = theme::GOOD;
const COMMENT: Color32 = theme::DIM;
const CALL: Color32 = theme::INFO;
const NUMBER: Color32 = Color32::from_rgb(204, 156, 240);

/// The pieces, which together are the whole text.
pub fn pieces(text: &str) -> Vec<(&str, Color32)> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (length, colour) = next_piece(rest, first);
        let (piece, after) = rest.split_at(length);
        pieces.push((piece, colour));
        rest = after;
    }
    pieces
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length in bytes and the colour of the piece that `text` starts with. `first` is its first character.
fn next_piece(text: &str, first: char) -> (usize, Color32) {
    if text.starts_with("//") {
        return (text.find('\n').unwrap_or(text.len()), COMMENT);
    }
    if let Some(inside) = text.strip_prefix("/*") {
        return (inside.find("*/").map_or(text.len(), |end| end + "/**/".len()), COMMENT);
    }
    if matches!(first, '"' | '\'' | '`') {
        return (string_length(text, first), STRING);
    }
    if !is_in_word(first) {
        return (first.len_utf8(), theme::TEXT);
    }
    let length = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
    let (word, after) = text.split_at(length);
    let colour = if first.is_ascii_digit() {
        NUMBER
    } else if KEYWORDS.contains(&word) {
        KEYWORD
    } else if after.starts_with('(') {
        CALL
    } else {
        theme::TEXT
    };
    (length, colour)
}

/// Only a string in backticks goes on past the end of its line, and only the others have escapes.
fn string_length(text: &str, quote: char) -> usize {
    let is_plain = quote != '`';
    let mut letters = text.char_indices().skip(1);
    while let Some((index, letter)) = letters.next() {
        if letter == quote || is_plain && letter == '\n' {
            return index + 1;
        }
        if is_plain && letter == '\\' {
            letters.next();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_kind_of_piece_has_its_colour() {
        let text = "let é = f(12, \"a\\\"//\"); // if\n/* b */`c\nd` \"open\nx";
        let coloured: Vec<_> =
            pieces(text).into_iter().filter(|&(_, colour)| colour != theme::TEXT).collect();
        let expected = [
            ("let", KEYWORD),
            ("f", CALL),
            ("12", NUMBER),
            ("\"a\\\"//\"", STRING),
            ("// if", COMMENT),
            ("/* b */", COMMENT),
            ("`c\nd`", STRING),
            ("\"open\n", STRING),
        ];
        assert_eq!(coloured, expected);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn the_pieces_of_any_text_are_the_whole_of_it(text in "[/*\"'`\\\\\n é1a(…]{0,24}") {
            let joined: String = pieces(&text).into_iter().map(|(piece, _)| piece).collect();
            prop_assert_eq!(joined, text);
        }
    }
}
