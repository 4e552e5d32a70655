//! A file that a merge has left in conflict, in which each conflict can be given either side.

use std::path::PathBuf;

use crate::error::{Result, ensure};
use crate::formats::merge::{Choices, Conflict, Side, Sides};
use crate::formats::{Bundle, Guard, SourceFile, merge_files};

#[derive(Clone)]
pub struct ConflictedFile {
    pub path: PathBuf,
    pub conflicts: Vec<Conflict>,
    sides: Sides<SourceFile>,
    choices: Choices,
}

impl ConflictedFile {
    pub fn new(path: PathBuf, sides: Sides<SourceFile>) -> Result<Self> {
        let choices = Choices::new();
        let conflicts = merge_files(&path, sides.as_ref(), &choices)?.conflicts;
        Ok(Self { path, conflicts, sides, choices })
    }

    pub fn side_taken(&self, conflict: &Conflict) -> Side {
        if self.choices.contains(&conflict.to_string()) { Side::Theirs } else { Side::Ours }
    }

    /// Writes one side of a conflict into the file. Whatever else has been changed there since the merge stays.
    pub fn take(&mut self, conflict: &Conflict, side: Side) -> Result<()> {
        ensure!(conflict.has_choice, "this conflict has no sides to choose between");
        let merged_with =
            |side| merge_files(&self.path, self.sides.as_ref(), &self.choices_with(conflict, side));
        let taken = merged_with(side)?;
        let files = Sides {
            base: SourceFile::decode(&self.path, merged_with(side.other())?.bytes)?,
            ours: SourceFile::decode(&self.path, taken.bytes.clone())?,
            theirs: SourceFile::read(&self.path)?,
        };
        let result = merge_files(&self.path, files.as_ref(), &Choices::new())?;
        Bundle::single(&self.path, result.bytes).write(&Guard::default())?;
        self.choices = self.choices_with(conflict, side);
        self.conflicts = taken.conflicts;
        Ok(())
    }

    fn choices_with(&self, conflict: &Conflict, side: Side) -> Choices {
        let mut choices = self.choices.clone();
        match side {
            Side::Ours => choices.remove(&conflict.to_string()),
            Side::Theirs => choices.insert(conflict.to_string()),
        };
        choices
    }
}
