//! Spells a DOT file out in the part of the language that the parser knows.
//!
//! It knows no braces without `subgraph` before them, no keywords in capitals, and no bare names beyond ASCII.

use regex_lite::Regex;

use crate::error::{Error, Result, ensure};

/// The parser tries each level of a faulty file twice, so its time doubles with each.
const MAX_DEPTH: usize = 8;
const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const TOKEN: &str = r#"(?s)"(?:[^"\\]|\\.)*"|/\*.*?\*/|(?://|#)[^\n]*|<[^<>]*(?:<[^<>]*>[^<>]*)*>|--|->|-?[\w.\x{80}-\x{10FFFF}]+|\S"#;

/// Each token stays on its line, so that an error's line is the file's. Comments are left out.
pub fn spelled_out(text: &str) -> Result<String> {
    let text = text.replace("\r\n", "\n");
    let mut spelled = String::new();
    let mut copied_to = 0;
    let mut depth = 0;
    let mut last_two = [String::new(), String::new()];
    for found in Regex::new(TOKEN).map_err(Error::new)?.find_iter(&text) {
        spelled.extend(
            text[copied_to..found.start()].chars().map(|space| if space == '\n' { space } else { ' ' }),
        );
        copied_to = found.end();
        let token = found.as_str();
        if ["/*", "//", "#"].iter().any(|opening| token.starts_with(opening)) {
            spelled.push(' ');
            spelled.extend(token.matches('\n'));
            continue;
        }
        if token == "{" {
            if depth > 0 && !last_two.iter().any(|earlier| earlier == "subgraph") || last_two[1] == "{" {
                spelled.push_str(" subgraph ");
            }
            depth += 1;
            ensure!(
                depth <= MAX_DEPTH,
                "its braces lie deeper within each other than the limit of {MAX_DEPTH}"
            );
        } else if token == "}" {
            depth = depth.saturating_sub(1);
        }
        let token = respelled(token);
        spelled.push_str(&token);
        last_two = [std::mem::take(&mut last_two[1]), token];
    }
    Ok(spelled)
}

fn respelled(token: &str) -> String {
    let lower_case = token.to_ascii_lowercase();
    let is_word =
        token.ends_with(|last: char| !last.is_ascii() || last.is_ascii_alphanumeric() || "_.".contains(last));
    if KEYWORDS.contains(&lower_case.as_str()) {
        lower_case
    } else if is_word {
        format!("\"{token}\"")
    } else if token.len() > 1 && token.starts_with('<') {
        format!("\"{}\"", token.replace(['"', '\\'], ""))
    } else {
        token.into()
    }
}
