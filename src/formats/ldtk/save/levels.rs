//! Saving the levels of each world, in the project's file or in their own.

use serde_json::Value;

use super::level_files::LevelFiles;
use super::list::List;
use super::patcher::Patcher;
use super::saver::{LevelPair, Saver};
use crate::error::{Context, Result};
use crate::formats::shared::{Changes, Container, JsonText, Members, SourceFile};

/// Where the results of saving levels go.
struct Output<'o> {
    patcher: &'o Patcher,
    files: LevelFiles,
    changes: &'o mut Changes,
    /// The header of the project's file, which the files of new levels get too.
    header: Option<Value>,
}

/// The members of a level before and after, if they differ.
type Heads = Option<(Members, Members)>;

impl Saver<'_, '_> {
    pub fn save_worlds<'t>(
        &mut self,
        root: &mut Container<'t>,
        patcher: &'t Patcher,
        changes: &mut Changes,
    ) -> Result<()> {
        let header = root.get("__header__").map(JsonText::parse).transpose()?;
        let mut output = Output { patcher, files: LevelFiles::plan(self)?, changes, header };
        self.save_levels(root, 0, patcher, &mut output)?;
        let mut worlds = List::open(root, "worlds", &patcher.layout)?;
        for (position, source) in worlds.stored().into_iter().enumerate() {
            let mut world = source.open()?;
            self.save_levels(&mut world, position + 1, patcher, &mut output)?;
            worlds.keep(position, Some(world.finish()));
        }
        worlds.finish(root);
        output.files.finish(self, output.changes);
        Ok(())
    }

    /// The file's levels are the opened world's, one for one.
    fn save_levels<'t>(
        &mut self,
        world: &mut Container<'t>,
        number: usize,
        patcher: &'t Patcher,
        output: &mut Output,
    ) -> Result<()> {
        let mut list = List::open(world, "levels", &patcher.layout)?;
        let opening = self.opening;
        let first = self.before.levels_of_world(number).first().copied().unwrap_or(0);
        for new in self.after.levels_of_world(number) {
            let level = &self.after.project().levels[new];
            let place = || format!("level \"{}\"", level.name);
            match self.before.level_index(level.id) {
                Some(old) => {
                    let source = opening.outline()?.level(&opening.file.text, old);
                    let text = self.save_level(source, LevelPair { old, new }, output).within(place)?;
                    list.keep(old - first, text);
                }
                None => list.add(self.new_level(new, &list.item_indentation(), output).within(place)?),
            }
        }
        list.finish(world);
        Ok(())
    }

    fn new_level(&mut self, index: usize, indentation: &str, output: &mut Output) -> Result<String> {
        let layout = &output.patcher.layout;
        let Some(path) = output.files.new_path(index).map(String::from) else {
            return self.after.level_text(index, None, layout, indentation)?.text();
        };
        let text = self.after.level_text(index, output.header.clone(), layout, "")?.text()?;
        output.files.write(&path, &text, &self.opening.file, self, output.changes)?;
        self.after.stub_text(index, &path, layout, indentation)
    }

    /// Returns the level's new text in the project's file, if it has any.
    fn save_level(
        &mut self,
        source: JsonText,
        pair: LevelPair,
        output: &mut Output,
    ) -> Result<Option<String>> {
        let heads = self.heads(pair)?;
        let opening = self.opening;
        let Some(file) = &opening.level_files[pair.old] else {
            return self.level_text(source, pair, &heads, output.patcher);
        };
        let text = self.file_text(file, pair, &heads)?;
        let (before, mut after) = heads.unwrap_or_default();
        if let Some(path) = output.files.new_path(pair.new).map(String::from) {
            output.files.write(&path, text.as_deref().unwrap_or(&file.text), file, self, output.changes)?;
            after.insert("externalRelPath".into(), path.into());
        } else {
            output.files.keep(file, text.as_deref(), output.changes);
        }
        if before == after {
            return Ok(None);
        }
        let mut stub = source.open()?;
        output.patcher.members(&mut stub, &before, &after)?;
        Ok(Some(stub.finish()))
    }

    fn file_text(&mut self, file: &SourceFile, pair: LevelPair, heads: &Heads) -> Result<Option<String>> {
        let root = JsonText::root(&file.text);
        let text =
            self.level_text(root, pair, heads, &Patcher::for_file(file, self.opening)).in_file(&file.path)?;
        Ok(text.map(|text| root.file_with(&text)))
    }

    fn heads(&mut self, pair: LevelPair) -> Result<Heads> {
        let level = &self.after.project().levels[pair.new];
        let differences = &self.differences;
        if !differences.level_heads
            && !differences.has_changed(level)
            && !differences.reach_targets_of(&level.fields)
        {
            return Ok(None);
        }
        let before = self.before.level_head(pair.old)?;
        let after = self.after.level_head(pair.new)?;
        Ok((before != after).then_some((before, after)))
    }

    fn level_text(
        &mut self,
        source: JsonText,
        pair: LevelPair,
        heads: &Heads,
        patcher: &Patcher,
    ) -> Result<Option<String>> {
        let level = &self.after.project().levels[pair.new];
        let differences = &self.differences;
        let may_instances_differ = differences.layers
            || differences.tiled.contains(&pair.new)
            || differences.has_changed(level)
            || level
                .entities()
                .any(|entity| differences.entities || differences.reach_targets_of(&entity.fields));
        if heads.is_none() && !may_instances_differ {
            return Ok(None);
        }
        let mut object = source.open()?;
        if let Some((before, after)) = heads {
            patcher.members(&mut object, before, after)?;
        }
        if may_instances_differ {
            self.save_instances(&mut object, pair, patcher)?;
        }
        Ok(Some(object.finish()))
    }
}
