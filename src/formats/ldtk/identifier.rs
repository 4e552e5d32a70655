//! LDtk's identifiers: letters, digits and `_`, with no leading digit, in the project's letter case.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IdentifierStyle {
    Capitalize,
    Uppercase,
    Lowercase,
    Free,
}

/// One of Warren's names, which needs an identifier.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    /// The identifier that it was imported with, unless it has been renamed since.
    pub imported: Option<&'a str>,
}

impl<'a> Name<'a> {
    pub fn new(text: &'a str, is_as_imported: bool) -> Self {
        Self { text, imported: is_as_imported.then_some(text) }
    }
}

impl IdentifierStyle {
    /// An identifier that is like `name`, and that LDtk leaves as it is.
    pub fn clean(self, name: &str) -> String {
        let mut identifier = String::new();
        for letter in name.trim().chars() {
            if identifier.is_empty() && letter.is_ascii_digit() {
                identifier.push('_');
            }
            if letter.is_ascii_alphanumeric() {
                identifier.push(letter);
            } else if !identifier.ends_with('_') {
                identifier.push('_');
            }
        }
        if identifier.len() <= 1 && !identifier.starts_with(char::is_alphabetic) {
            identifier = "unnamed".into();
        }
        match self {
            Self::Capitalize => {
                let first = usize::from(identifier.starts_with('_'));
                identifier[first..=first].make_ascii_uppercase();
            }
            Self::Uppercase => identifier.make_ascii_uppercase(),
            Self::Lowercase => identifier.make_ascii_lowercase(),
            Self::Free => {}
        }
        identifier
    }

    /// An identifier for each name. The imported ones stay, and no other repeats one.
    pub fn identifiers(self, names: &[Name]) -> Vec<String> {
        let mut taken: HashSet<String> =
            names.iter().filter_map(|name| name.imported).map(Into::into).collect();
        let mut identifiers = Vec::new();
        for name in names {
            if let Some(imported) = name.imported {
                identifiers.push(imported.into());
                continue;
            }
            let mut identifier = self.clean(name.text);
            let mut number = 1;
            while !taken.insert(identifier.clone()) {
                number += 1;
                identifier = self.clean(&format!("{}_{number}", self.clean(name.text)));
            }
            identifiers.push(identifier);
        }
        identifiers
    }
}

#[cfg(test)]
mod tests {
    use super::IdentifierStyle::{Capitalize, Free, Lowercase, Uppercase};
    use super::*;

    #[test]
    fn a_name_is_cleaned_in_the_style_of_the_project() {
        for (style, name, identifier) in [
            (Free, " wall -- tops! ", "wall_tops_"),
            (Capitalize, "2nd floor", "_2nd_floor"),
            (Capitalize, "__élan", "_Lan"),
            (Uppercase, "Level 1", "LEVEL_1"),
            (Lowercase, "Level 1", "level_1"),
            (Capitalize, "地図", "Unnamed"),
        ] {
            assert_eq!(style.clean(name), identifier);
            assert_eq!(style.clean(identifier), identifier);
        }
    }

    #[test]
    fn names_that_clean_alike_stay_apart_and_an_imported_one_keeps_its_identifier() {
        let names = [Name::new("a b", false), Name::new("a-b", false), Name::new("A_b", true)];
        assert_eq!(Capitalize.identifiers(&names), ["A_b_2", "A_b_3", "A_b"]);
    }
}
