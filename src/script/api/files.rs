//! Exports and sounds. A script only names their files, and those lie within the project's folder.

use crate::assets;
use crate::error::{Result, ensure, error};
use crate::formats::exports::mentions;
use crate::formats::{Format, file_name_from};
use crate::id::LevelId;
use crate::project::{Edit, Export, LEVEL_PATTERN};
use crate::script::exports::ExportRequest;
use crate::script::handles::ProjectHandle;
use crate::script::limits::MAX_EXPORTS;
use crate::script::registry::{Members, Registry};
use crate::script::session::{Session, find_named};
use crate::script::values::Handle;

/// A handle that can be exported: one level, or the project with all of them.
trait Exportable: Handle {
    fn only_level(self) -> Option<LevelId>;
}

impl Exportable for LevelId {
    fn only_level(self) -> Option<LevelId> {
        Some(self)
    }
}

impl Exportable for ProjectHandle {
    fn only_level(self) -> Option<LevelId> {
        None
    }
}

pub fn register(registry: &mut Registry) {
    register_exports(&mut registry.members::<LevelId>());
    let mut project = registry.members::<ProjectHandle>();
    register_exports(&mut project);
    project.method("forget_export", forget_export);
    project.method("link_export", link_export);
    project.method("set_sound", set_sound);
}

// `export` is a word that Rhai reserves.
fn register_exports<This: Exportable>(members: &mut Members<This>) {
    members.method("export_to", export_to::<This>);
    members.method("remember_export", remember_export::<This>);
}

fn export_of(session: &Session, level: Option<LevelId>, path: &str, on_save: bool) -> Result<Export> {
    let file = session.file(path)?;
    let holds_all_levels = Format::of(path.as_ref())?.holds_all_levels();
    if let Some(level) = level {
        session.level(level)?;
    } else {
        let can_take_all =
            holds_all_levels || mentions(&file, LEVEL_PATTERN) || session.project().levels.len() == 1;
        ensure!(can_take_all, "\"{path}\" holds one level; put {LEVEL_PATTERN} in its name for a file each");
    }
    let links_files = session.project().exports.iter().any(|known| known.file == file && known.links_files);
    Ok(Export { file, level, on_save, links_files })
}

fn export_to<This: Exportable>(session: &mut Session, this: This, path: String) -> Result<()> {
    let mut export = export_of(session, this.only_level(), &path, false)?;
    ensure!(
        session.exports.len() < MAX_EXPORTS,
        "the script asks for more exports than the limit of {MAX_EXPORTS}"
    );
    // Two levels that are exported to the same pattern go to two files.
    if let Some(level) = export.level
        && mentions(path.as_ref(), LEVEL_PATTERN)
    {
        export.file =
            session.file(&path.replace(LEVEL_PATTERN, &file_name_from(&session.level(level)?.name)))?;
    }
    let project = session.settled()?.clone();
    session.exports.insert(export.file.clone(), ExportRequest { export, project });
    Ok(())
}

fn remember_export<This: Exportable>(
    session: &mut Session,
    this: This,
    path: String,
    on_save: bool,
) -> Result<()> {
    let export = export_of(session, this.only_level(), &path, on_save)?;
    let mut exports = session.project().exports.clone();
    match exports.iter_mut().find(|known| known.file == export.file) {
        Some(known) => *known = export,
        None => exports.push(export),
    }
    session.apply(Edit::SetExports(exports))
}

fn forget_export(session: &mut Session, _: ProjectHandle, path: String) -> Result<()> {
    let file = session.file(&path)?;
    let mut exports = session.project().exports.clone();
    ensure!(
        exports.iter().any(|export| export.file == file),
        "the project remembers no export to \"{path}\""
    );
    exports.retain(|export| export.file != file);
    session.apply(Edit::SetExports(exports))
}

fn link_export(session: &mut Session, _: ProjectHandle, path: String, links_files: bool) -> Result<()> {
    let file = session.file(&path)?;
    let mut exports = session.project().exports.clone();
    let export = exports.iter_mut().find(|export| export.file == file);
    export.ok_or_else(|| error!("the project remembers no export to \"{path}\""))?.links_files = links_files;
    session.apply(Edit::SetExports(exports))
}

fn set_sound(session: &mut Session, _: ProjectHandle, name: String, path: Option<String>) -> Result<()> {
    find_named("sound", &name, assets::SOUNDS.iter().copied())?;
    let file = path.map(|path| session.file(&path)).transpose()?;
    session.apply(Edit::SetSound(name, file))
}
