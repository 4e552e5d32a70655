//! Says what is wrong with JSON in a designer's words, in place of those of Rust's types.

use serde_json::error::Category;

use crate::error::{Error, error};
use crate::names::{nearest, no_such};

/// The fault in `text`, with its place. `form` says what valid JSON would have been, such as "a Tiled world".
pub fn explained(cause: &serde_json::Error, text: &str, form: Option<&str>) -> Error {
    let place = format!("at line {} column {}", cause.line(), cause.column());
    match (cause.classify(), form) {
        (Category::Data, Some(form)) => error!("not {form}: {}, {place}", in_plain_words(cause)),
        (Category::Data, None) => error!("{place}: {}", in_plain_words(cause)),
        (Category::Eof, _) => error!("not valid JSON: it is cut off, {place}"),
        _ => error!("not valid JSON: {}, {place}", syntax_fault(cause, text)),
    }
}

fn syntax_fault(cause: &serde_json::Error, text: &str) -> String {
    let earlier_lines: usize =
        text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
    let offset = (earlier_lines + cause.column().saturating_sub(1)).min(text.len());
    let (before, from_fault) = text.as_bytes().split_at(offset);
    let fault = match from_fault {
        [b'/', b'/' | b'*', ..] | [b'#', ..] => "it cannot have comments",
        [b'}' | b']', ..] if before.trim_ascii_end().ends_with(b",") => {
            "there is a trailing comma after the last item"
        }
        [b'<', b'<', b'<', ..] => "it has git's conflict markers",
        [b'\'', ..] => "text needs double quotes",
        _ => match message_of(cause).as_str() {
            "key must be a string" => "a key needs double quotes",
            "expected ident" | "expected value" => {
                "expected a number, text in quotes, a list, an object, true, false or null"
            }
            other => return other.into(),
        },
    };
    fault.into()
}

fn message_of(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    let place = format!(" at line {} column {}", cause.line(), cause.column());
    message.strip_suffix(&place).unwrap_or(&message).into()
}

/// What is wrong with a value, without its place. It rewords the messages of `serde::de::Error`.
pub fn in_plain_words(cause: &serde_json::Error) -> String {
    let message = message_of(cause);
    let (fault, wanted) = message.rsplit_once(", expected ").unwrap_or((&message, ""));
    let name_after = |prefix: &str| fault.strip_prefix(prefix)?.strip_prefix(" `")?.strip_suffix('`');
    let known = || wanted.split('`').skip(1).step_by(2);
    let listed = || known().collect::<Vec<_>>().join(", ");
    if let Some(found) = fault.strip_prefix("invalid type: ").or(fault.strip_prefix("invalid value: ")) {
        format!("expected {}, but found {}", wanted_type(wanted), found_value(found))
    } else if let Some(length) = fault.strip_prefix("invalid length ") {
        format!("expected {}, but found a list of {length}", wanted_type(wanted))
    } else if let Some(key) = name_after("unknown field") {
        match nearest(key, known()) {
            Some(_) => no_such("key", key, known()),
            None => format!("there is no key \"{key}\"; the keys here are {}", listed()),
        }
    } else if let Some(word) = name_after("unknown variant") {
        format!("\"{word}\" is none of {}", listed())
    } else if let Some(key) = name_after("missing field") {
        format!("the key \"{key}\" is missing")
    } else if let Some(key) = name_after("duplicate field") {
        format!("the key \"{key}\" is there twice")
    } else if message.starts_with("data did not match any variant") {
        "the value has none of the forms that it may have".into()
    } else {
        message
    }
}

fn wanted_type(wanted: &str) -> String {
    let between = |least: i128, most: i128| format!("a whole number from {least} to {most}");
    match wanted {
        "u8" => between(0, u8::MAX.into()),
        "u16" => between(0, u16::MAX.into()),
        "u32" => between(0, u32::MAX.into()),
        "u64" | "usize" => between(0, u64::MAX.into()),
        "i16" => between(i16::MIN.into(), i16::MAX.into()),
        "i32" => between(i32::MIN.into(), i32::MAX.into()),
        "i64" => between(i64::MIN.into(), i64::MAX.into()),
        "f32" | "f64" => "a number".into(),
        "a boolean" => "true or false".into(),
        "a string" | "a borrowed string" | "path string" => "text in quotes".into(),
        "a sequence" => "a list".into(),
        "a map" => "an object".into(),
        _ if wanted.starts_with("struct ") => "an object".into(),
        _ if wanted.starts_with("enum ") => "a word, or an object with one key".into(),
        _ => wanted.replace("an array of length", "a list of").replace("a tuple of size", "a list of"),
    }
}

fn found_value(found: &str) -> String {
    match found {
        "sequence" => "a list".into(),
        "map" => "an object".into(),
        _ => match found.strip_prefix("string ") {
            Some(text) => format!("the text {text:.80}"),
            None => found.split('`').nth(1).unwrap_or(found).into(),
        },
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde::de::IgnoredAny;

    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only the errors are looked at")]
    struct Rule {
        mask: u16,
        at: Option<[i32; 2]>,
    }

    #[test]
    fn a_comment_and_a_trailing_comma_are_named_by_a_reader_that_skips_values_too() {
        for (text, fault) in [
            ("{\n  // walls\n  \"mask\": 1}", "it cannot have comments, at line 2 column 3"),
            ("{\"mask\": 1 /* é */}", "it cannot have comments"),
            ("{\"mask\": 1,\r\n}", "trailing comma after the last item, at line 2 column 1"),
            ("{\"at\": [1, 2,]}", "trailing comma"),
            ("{mask: 1}", "a key needs double quotes"),
            ("{\"mask\": 1", "it is cut off"),
        ] {
            let typed = serde_json::from_str::<Rule>(text).unwrap_err();
            let skipping = serde_json::from_str::<IgnoredAny>(text).unwrap_err();
            for cause in [typed, skipping] {
                let message = explained(&cause, text, None).to_string();
                assert!(message.contains(fault), "{text}: {message}");
            }
        }
    }

    #[test]
    fn a_wrong_value_is_told_without_the_names_of_types() {
        for (text, message) in [
            (r#"{"mask": 70000}"#, "expected a whole number from 0 to 65535, but found 70000"),
            (
                r#"{"mask": "a, expected b"}"#,
                "expected a whole number from 0 to 65535, but found the text \"a, expected b\"",
            ),
            (r#"{"mask": 1, "at": [1]}"#, "expected a list of 2, but found a list of 1"),
            (r#"{"maks": 1}"#, "there is no key \"maks\"; did you mean \"mask\"?"),
            (r#"{"colour": 1}"#, "there is no key \"colour\"; the keys here are mask, at"),
            ("{}", "the key \"mask\" is missing"),
            ("3", "expected an object, but found 3"),
        ] {
            assert_eq!(in_plain_words(&serde_json::from_str::<Rule>(text).unwrap_err()), message);
        }
    }
}
