//! Opening and saving projects, and loading what goes into them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Editor;
use super::host::FileRequest;
use super::panels::{Dialog, TilesetDialog};
use super::questions::{Leaving, Notice};
use super::state::State;
use super::tools::Tool;
use super::watch::fingerprint;
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Bundle, native};
use crate::grid::{Grid, Size};
use crate::project::{Document, Edit, Generated};
use crate::tileset::IMAGE_EXTENSIONS;

const CHOOSING: &str = "Waiting for the file dialog";
const EMPTY_LEVEL: Size = Size::new(32, 24);

/// A file's fingerprint, what is in it, and all that importing it approximated.
pub type Opened = (Option<u64>, Document, Vec<String>);

pub fn read(path: &Path) -> Result<Opened> {
    let (known, (project, report)) = (fingerprint(path), formats::open_with_report(path, None)?);
    Document::new(project, 0).map(|document| (known, document, report)).in_file(path)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    formats::ensure_extension(path, extension).is_ok()
}

/// Some dialogs do not add the extension, and so cannot have asked about replacing the file that has it.
fn with_extension(path: PathBuf, extension: &str) -> Result<PathBuf> {
    if has_extension(&path, extension) {
        return Ok(path);
    }
    let path = path.with_added_extension(extension);
    ensure!(!path.exists(), "{} exists; to replace it, choose it by its full name", path.display());
    Ok(path)
}

impl Editor {
    pub(super) fn file_stem(&self) -> String {
        self.path
            .as_deref()
            .or(self.origin.as_deref())
            .and_then(Path::file_stem)
            .map_or("Untitled".into(), |stem| stem.to_string_lossy().into())
    }

    /// `save_as` is the stem of the name to offer; `None` opens.
    pub(super) fn choose_file(
        &mut self,
        title: &str,
        extensions: &[&'static str],
        save_as: Option<String>,
        then: impl FnOnce(&mut Self, PathBuf) -> Result<()> + Send + 'static,
    ) {
        if self.tasks.is_running(CHOOSING) {
            return;
        }
        let (added, opening) = (save_as.as_ref().map(|_| extensions[0]), self.openings);
        let answer = self.host.ask_for_file(FileRequest {
            title: title.into(),
            extensions: extensions.into(),
            folder: self
                .path
                .as_deref()
                .or(self.origin.as_deref())
                .and_then(Path::parent)
                .map(Into::into)
                .or(std::env::current_dir().ok()),
            save_as: save_as.map(|stem| format!("{stem}.{}", extensions[0])),
        });
        self.tasks.spawn(
            CHOOSING,
            || Ok(answer()),
            move |editor, path| match (path, added) {
                (None, _) => Ok(()),
                _ if editor.openings != opening => {
                    Err(error!("that file dialog was for the project that was open before"))
                }
                (Some(path), None) => then(editor, formats::absolute(&path)?),
                (Some(path), Some(extension)) => {
                    then(editor, formats::absolute(&with_extension(path, extension)?)?)
                }
            },
        );
    }

    pub(super) fn show_document(&mut self, document: Document, path: Option<PathBuf>) -> Result<()> {
        self.origin = path.map(|path| formats::absolute(&path)).transpose()?;
        // Another editor's file or a text terrain is not saved over: it cannot hold a project.
        self.path = self.origin.clone().filter(|path| has_extension(path, "warren"));
        self.openings += 1;
        self.state = State::new(&document, self.state.preferences.clone())?;
        self.origin.iter().for_each(|path| self.state.preferences.note_recent(path));
        (self.document, self.on_disk) = (document, None);
        (self.art, self.viewport, self.world) = Default::default();
        self.tasks.stop_generating();
        Ok(())
    }

    pub(super) fn show_empty_project(&mut self) -> Result<()> {
        let blank = Generated::plain(Grid::new(EMPTY_LEVEL), Vec::new());
        self.show_document(Document::new(formats::new_project(&blank, &native::default_look()?)?, 0)?, None)?;
        (self.state.tool, self.state.show_grid) = (Tool::Brush, true);
        Ok(())
    }

    pub(super) fn show_file(&mut self, (fingerprint, document, report): Opened, path: PathBuf) -> Result<()> {
        self.show_document(document, Some(path))?;
        self.on_disk = fingerprint;
        if self.path.is_none() && self.document.project().levels.len() > 1 {
            self.state.preferences.dock.reveal(super::dock::Pane::Levels);
        }
        self.state.dialog =
            (!report.is_empty()).then_some(Dialog::Report("Opened, with differences", report));
        Ok(())
    }

    /// `agreed` is the revision that the designer was ready to leave; work done since then is asked about again.
    pub(super) fn open(&mut self, path: PathBuf, agreed: u64) {
        let work = move || Ok((read(&path)?, path));
        self.tasks.spawn("Opening", work, move |editor, (document, path)| {
            if editor.document.revision() == agreed {
                editor.show_file(document, path)
            } else {
                editor.confirm(Leaving::Open(Some(path)))
            }
        });
    }

    pub(super) fn save(&mut self, then: Option<Leaving>) -> Result<()> {
        let Some(path) = self.path.clone() else {
            self.save_as(then);
            return Ok(());
        };
        if fingerprint(&path).is_some_and(|found| Some(found) != self.on_disk) {
            self.notice = Some(Notice::Overwrite(then));
            return Ok(());
        }
        self.save_to(path, then)
    }

    pub(super) fn save_as(&mut self, then: Option<Leaving>) {
        self.choose_file("Save", &["warren"], Some(self.file_stem()), |editor, path| {
            editor.save_to(path, then)
        });
    }

    fn save_to(&mut self, path: PathBuf, then: Option<Leaving>) -> Result<()> {
        formats::save(&self.document, &self.art.sheets, &path)?;
        self.document.mark_saved();
        self.toasts.info(format!("Saved {}", path.display()));
        self.state.preferences.note_recent(&path);
        (self.on_disk, self.path) = (fingerprint(&path), Some(path));
        self.export_on_save(then)
    }

    pub(super) fn load_tileset(&mut self) {
        self.choose_file("Load tileset", IMAGE_EXTENSIONS, None, |editor, path| editor.offer_tileset(&path));
    }

    fn offer_tileset(&mut self, path: &Path) -> Result<()> {
        self.state.dialog =
            Some(Dialog::Tileset(TilesetDialog::for_image(path, self.document.level().cell_size)?));
        Ok(())
    }

    pub(super) fn load_rules(&mut self) {
        self.choose_file("Load rules", &["json"], None, |editor, path| editor.adopt(&path));
    }

    /// A built-in name or a file.
    pub(super) fn adopt(&mut self, rules: &Path) -> Result<()> {
        self.document.apply(&Edit::Adopt(Arc::new(native::load_look(rules)?))).in_file(rules)?;
        self.state.show_longest_list(&self.document);
        (self.state.tileset, self.state.layer) = (None, None);
        Ok(())
    }

    pub(super) fn save_rules(&mut self) {
        let name = formats::file_name_from(&self.document.project().rules.name);
        self.choose_file("Save rules", &["json"], Some(name), |editor, path| {
            let mut look = editor.document.project().look(editor.document.level());
            look.rules.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            Bundle::single(&path, native::write_look(&look, &path)?).write()?;
            editor.toasts.info(format!("Saved {}", path.display()));
            Ok(())
        });
    }

    pub(super) fn take_dropped_file(&mut self) {
        if let Some(path) =
            self.context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        {
            self.view().later(move |editor| match () {
                () if IMAGE_EXTENSIONS.iter().any(|extension| has_extension(&path, extension)) => {
                    editor.offer_tileset(&formats::absolute(&path)?)
                }
                () if has_extension(&path, native::RUN_EXTENSION) => {
                    editor.open_run(path);
                    Ok(())
                }
                () if native::is_rule_set(&path) => editor.adopt(&path),
                () if native::is_preset(&path) => editor.use_preset(&path),
                () => editor.confirm(Leaving::Open(Some(path))),
            });
        }
    }
}
