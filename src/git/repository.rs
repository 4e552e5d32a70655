//! Asks the `git` program about the repository that a file lies in, and sets one up to merge with Warren.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::conflicts::ConflictedFile;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::merge::Sides;
use crate::formats::{self, Bundle, Guard, MERGED, SourceFile, absolute, folder_of, line_end_of, read_text};
use crate::project::Project;
use crate::read::Storage;

const DRIVER: &str = "warren";

pub struct Repository {
    /// The top folder of its working tree.
    pub root: PathBuf,
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new("git").arg("-C").arg(folder).args(arguments).output();
    let output = output.map_err(|cause| error!("git cannot be started: {cause}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "git says: {}",
        complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ")
    );
    Ok(output.stdout)
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        // A path from the folder keeps the spelling that the project's other paths have.
        let way_up = git(folder, &["rev-parse", "--show-cdup"]).in_file(folder)?;
        Ok(Self { root: absolute(&folder.join(String::from_utf8_lossy(&way_up).trim_end()))? })
    }

    /// The files that a command lists, by their paths, each with the name that git has for it.
    fn files(&self, arguments: &[&str]) -> Result<BTreeMap<PathBuf, String>> {
        let listed = git(&self.root, arguments)?;
        let names = String::from_utf8_lossy(&listed);
        Ok(names.split_terminator('\0').map(|name| (self.root.join(name), name.into())).collect())
    }

    /// Opens a project as the last commit has it.
    pub fn last_committed(file: &Path) -> Result<Project> {
        let file = absolute(file)?;
        let repository = Self::around(&folder_of(&file)?)?;
        let committed = repository.files(&["ls-tree", "-r", "-z", "--name-only", "HEAD"]).in_file(&file)?;
        if !committed.contains_key(&file) {
            return Err(error!("the last commit does not have it")).in_file(&file);
        }
        let changed = repository.files(&["diff", "-z", "--name-only", "--no-renames", "HEAD"])?;
        let untracked = repository.files(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let absent: BTreeSet<_> = changed
            .keys()
            .chain(untracked.keys())
            .filter(|path| !committed.contains_key(*path))
            .cloned()
            .collect();
        let read_committed = move |path: &Path| {
            if absent.contains(path) {
                return Some(None);
            }
            let name = changed.get(path)?;
            Some(git(&repository.root, &["cat-file", "--filters", &format!("HEAD:{name}")]).ok())
        };
        Storage::Overlaid(Arc::new(read_committed)).run(|| {
            let project = formats::open_read_only(&file)?.0;
            project.ensure_readable()?;
            Ok(project)
        })
    }

    /// The files that an unfinished merge has left in conflict, and that Warren can merge.
    pub fn conflicted(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<ConflictedFile>> {
        let mut found = Vec::new();
        for (path, name) in self.files(&["diff", "-z", "--name-only", "--diff-filter=U"])? {
            let stage = |number: u8| {
                SourceFile::decode(
                    &path,
                    git(&self.root, &["cat-file", "--filters", &format!(":{number}:{name}")])?,
                )
            };
            // A file that one side has removed is for git to settle.
            if is_wanted(&path)
                && let (Ok(ours), Ok(theirs)) = (stage(2), stage(3))
            {
                let base = stage(1).unwrap_or_else(|_| SourceFile::new(&path, ""));
                found.push(ConflictedFile::new(path, Sides { base, ours, theirs })?);
            }
        }
        Ok(found)
    }

    /// Tells git that a file's conflicts are settled.
    pub fn mark_resolved(&self, file: &Path) -> Result<()> {
        git(&self.root, &["--literal-pathspecs", "add", "--", &file.to_string_lossy()])
            .map(drop)
            .in_file(file)
    }

    /// Names this program as the merge driver, and gives it the files of maps. Returns a line on each thing that it did.
    pub fn set_up(&self) -> Result<Vec<String>> {
        let program = std::env::current_exe().map_err(Error::new)?;
        let quoted = format!("'{}'", program.to_string_lossy().replace('\'', r"'\''"));
        git(&self.root, &["config", &format!("merge.{DRIVER}.name"), "Warren's merge of maps"])?;
        git(
            &self.root,
            &["config", &format!("merge.{DRIVER}.driver"), &format!("{quoted} merge %O %A %B --name %P")],
        )?;
        let mut done =
            vec!["This clone now merges maps with Warren. Each colleague sets up their own.".to_owned()];

        let path = self.root.join(".gitattributes");
        let mut text = if path.exists() { read_text(&path)? } else { String::new() };
        let line_end = line_end_of(&text);
        let wanted = MERGED.map(|extension| format!("*.{extension} merge={DRIVER}"));
        let missing: Vec<_> =
            wanted.iter().filter(|line| !text.lines().any(|own| own.trim() == *line)).collect();
        if missing.is_empty() {
            return Ok(done);
        }
        if !text.is_empty() && !text.ends_with('\n') {
            text.push_str(line_end);
        }
        text.extend(missing.iter().flat_map(|line| [line.as_str(), line_end]));
        Bundle::single(&path, text).write(&Guard::default())?;
        done.push(format!("Added {} lines to {}. Commit it.", missing.len(), path.display()));
        Ok(done)
    }
}
