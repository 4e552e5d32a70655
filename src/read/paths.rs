//! The paths of a game's own files.
//!
//! In memory every path is absolute, so those files lie in a made-up folder. It is several folders deep, so that a path
//! can lead out of it with `..` and still be told to the game.

use std::path::{Component, MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};

const MADE_UP_NAME: &str = "<files>";
const DEPTH: usize = 16;

fn made_up_folder(depth: usize) -> PathBuf {
    let mut folder = PathBuf::from(MAIN_SEPARATOR_STR);
    folder.extend(std::iter::repeat_n(MADE_UP_NAME, depth));
    folder
}

pub fn join_by_name(mut path: PathBuf, rest: &Path) -> PathBuf {
    for part in rest.components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            _ => path.push(part),
        }
    }
    path
}

/// The absolute form of a path that a game gives.
pub fn rooted(path: &Path) -> PathBuf {
    join_by_name(made_up_folder(DEPTH), path)
}

/// The path by which a game knows a file.
pub fn name_of(path: &Path) -> String {
    as_supplied(&rooted(path).to_string_lossy()).replace(MAIN_SEPARATOR, "/")
}

/// A path or a message, without the made-up folder.
pub fn as_supplied(text: &str) -> String {
    let mut text = text.to_owned();
    if !text.contains(MADE_UP_NAME) {
        return text;
    }
    for steps_up in 0..DEPTH {
        let folder = made_up_folder(DEPTH - steps_up).display().to_string();
        let way_up = "../".repeat(steps_up);
        text = text.replace(&format!("{folder}{MAIN_SEPARATOR}"), &way_up);
        text = text.replace(&folder, &format!("{way_up}."));
    }
    text
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_told_the_shortest_spelling_of_a_path() {
        let names = [
            ("./maps/../art/a.png", "art/a.png"),
            ("maps/../../../a.png", "../../a.png"),
            ("/game/maps/../a.png", "/game/a.png"),
            ("maps/..", "."),
        ];
        for (path, name) in names {
            assert_eq!(name_of(Path::new(path)), name);
        }
    }
}
