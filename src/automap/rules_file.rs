//! Reads `rules.txt`: the rule maps that it lists, directly or through other such files, and the maps that each is for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use regex_lite::Regex;

use super::rule_map::RuleMap;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::{absolute, folder_of, has_extension, is_same_file, read_text, tiled, time_of_change};
use crate::read;

const USUAL_NAME: &str = "rules.txt";
const MAX_LISTED_FILES: usize = 10_000;

/// The rules beside a map, or else those that the Tiled project above it names.
pub fn rules_file_for(map: &Path) -> Result<PathBuf> {
    let beside = folder_of(map)?.join(USUAL_NAME);
    let found = if read::exists(&beside) { Some(beside) } else { tiled::rules_file_above(&absolute(map)?) };
    found
        .ok_or_else(|| error!("there is no {USUAL_NAME} beside it, and no Tiled project above it names one"))
        .in_file(map)
}

struct Listed {
    path: PathBuf,
    /// It is for the maps whose file's name matches this.
    filter: Option<Regex>,
}

/// The rule maps of one rules file. Each is read when a map first needs it.
pub struct Rules {
    listed: Vec<Listed>,
    maps: HashMap<PathBuf, Result<Arc<RuleMap>>>,
    /// Every file that was read, with the time of its last change.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    pub warnings: Vec<String>,
}

impl Rules {
    /// `path` is a list of rule maps, or one rule map.
    pub fn read(path: &Path) -> Result<Self> {
        let mut rules =
            Self { listed: Vec::new(), maps: HashMap::new(), files: Vec::new(), warnings: Vec::new() };
        rules.add(path, None, &[])?;
        Ok(rules)
    }

    /// `within` are the lists that lead to this file.
    fn add(&mut self, path: &Path, mut filter: Option<Regex>, within: &[&Path]) -> Result<()> {
        ensure!(
            self.files.len() < MAX_LISTED_FILES,
            "it lists more files than the limit of {MAX_LISTED_FILES}"
        );
        self.files.push((path.into(), time_of_change(path)));
        if !has_extension(path, "txt") {
            self.listed.push(Listed { path: path.into(), filter });
            return Ok(());
        }
        let within = [within, &[path]].concat();
        let text = read_text(path)?.replace("\r\n", "\n");
        for (line, number) in text.split(['\r', '\n']).map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
                continue;
            }
            if let Some(pattern) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                filter = Some(name_filter(pattern).within(|| format!("line {number}")).in_file(path)?);
                continue;
            }
            let listed = absolute(&folder_of(path)?.join(line.replace('\\', "/")))?;
            let problem = if !read::exists(&listed) {
                "there is no such file"
            } else if within.iter().any(|outer| is_same_file(outer, &listed)) {
                "it lists itself, so the rules would never end"
            } else {
                self.add(&listed, filter.clone(), &within)?;
                continue;
            };
            return Err(error!("line {number}, \"{line}\": {problem}")).in_file(path);
        }
        Ok(())
    }

    /// The rule maps for the map whose file has this name, in order. As in Tiled, one that makes no sense is
    /// passed over, but it is an error if all are.
    pub(super) fn maps_for(&mut self, file_name: &str) -> Result<Vec<Arc<RuleMap>>> {
        let mut maps = Vec::new();
        for Listed { path, filter } in &self.listed {
            if filter.as_ref().is_some_and(|filter| !filter.is_match(file_name)) {
                continue;
            }
            if !self.maps.contains_key(path) {
                let (imported, _) = tiled::import(path)?;
                let mut warnings = imported.warnings;
                // Rules match tiles, whatever their images are.
                warnings.retain(|warning| !warning.contains("image"));
                let map = RuleMap::read(&imported.project, &mut warnings);
                warnings.extend(map.as_ref().err().map(|failure| format!("{failure}, so it is passed over")));
                self.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
                self.maps.insert(path.clone(), map.map(Arc::new).in_file(path));
            }
            maps.push(self.maps[path].clone());
        }
        if maps.iter().all(Result::is_err) {
            return maps.into_iter().collect();
        }
        Ok(maps.into_iter().flatten().collect())
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// Whether any of the files has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.files.iter().any(|(path, time)| time_of_change(path) != *time)
    }
}

/// `*` is any text, `?` any letter, and `[abc]` or `[!abc]` a choice of letters. Case does not count.
fn name_filter(pattern: &str) -> Result<Regex> {
    let mut expression = String::from("(?i)^");
    let mut is_in_choice = false;
    for symbol in pattern.chars() {
        match (symbol, is_in_choice) {
            ('*', false) => expression.push_str(".*"),
            ('?', false) => expression.push('.'),
            ('[', false) | (']', true) => {
                is_in_choice = !is_in_choice;
                expression.push(symbol);
            }
            ('!', true) if expression.ends_with('[') => expression.push('^'),
            ('-', true) => expression.push(symbol),
            _ => expression.push_str(&regex_lite::escape(&symbol.to_string())),
        }
    }
    Regex::new(&format!("{expression}$"))
        .map_err(|_| Error::new(format!("\"{pattern}\" is no pattern of file names")))
}
