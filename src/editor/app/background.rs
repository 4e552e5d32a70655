//! Polls the services at the start of each frame, and starts the work that they have to do at its end.

use std::sync::Arc;

use super::editor::Editor;
use super::file_tasks::FileTask;
use crate::dungeon::kinds::PLAYER;
use crate::editor::model::Pane;
use crate::error::Result;
use crate::tileset::Tileset;

/// On a level with more cells than this, an analysis would take a core from a stroke that is going on.
const MAX_CELLS_ANALYSED_IN_STROKE: usize = 1 << 16;

impl Editor {
    /// Does all of a frame's work that needs no window.
    pub(super) fn work_without_drawing(&mut self) {
        self.poll_services();
        self.dispatch_queued();
        self.start_background_work();
    }

    pub(super) fn poll_services(&mut self) {
        self.poll_tiling();
        self.follow_images();
        self.poll_files();
        self.poll_requested_work();
        self.poll_scripts();
        self.poll_results();
    }

    /// Acts on a job's result, or reports its failure.
    fn finish<T>(&mut self, result: Result<T>, act: impl FnOnce(&mut Self, T) -> Result<()>) {
        let outcome = result.and_then(|value| act(self, value));
        self.conclude(outcome);
    }

    fn poll_files(&mut self) {
        match self.files.dialog.poll() {
            Ok(Some((purpose, path))) => self.use_chosen_file(purpose, path),
            Ok(None) => {}
            Err(failure) => self.notices.report(Err(failure)),
        }
        match self.files.opener.poll() {
            Some(Ok(opened)) => {
                let agreed_revision = self.files.opener.agreed_revision();
                self.files.tasks.push_back(FileTask::Show { opened: Box::new(opened), agreed_revision });
            }
            Some(Err(failure)) => self.notices.report(Err(failure)),
            None => {}
        }
        if let Some(saved) = self.files.saver.poll() {
            let outcome = self.finish_saving(saved);
            self.conclude(outcome);
        }
        if let Some(exported) = self.files.exporter.poll() {
            let outcome = self.finish_export(exported);
            self.conclude(outcome);
        }
        for written in self.files.side_files.poll() {
            match written {
                Ok(path) => self.notices.toasts.info(format!("Saved {}", path.display())),
                Err(failure) => self.notices.report(Err(failure)),
            }
        }
        if let Some(change) = self.open.services.disk_check.poll().transpose() {
            self.finish(change, Self::take_disk_change);
        }
    }

    /// The work that the designer asked for, and that changes the project or opens a dialog.
    fn poll_requested_work(&mut self) {
        // An edit that landed within a drag would join its undo step, and be taken back when the drag moves on.
        if !self.is_in_gesture() && self.egui().dragged_id().is_none() {
            for loaded in self.open.services.loader.poll() {
                self.finish(loaded, Self::use_loaded_as_own_step);
            }
            if let Some(proposal) = self.open.services.proposer.poll() {
                self.finish(proposal, Self::take_proposal);
            }
        }
        match self.open.services.comparer.poll() {
            Some(Ok(compared)) => self.take_compared(compared),
            Some(Err(failure)) => self.notices.report(Err(failure)),
            None => {}
        }
        if let Some(generated) = self.open.services.generation.poll() {
            self.finish(generated, Self::finish_generating);
        }
        if let Some(learned) = self.open.services.learner.poll() {
            self.finish(learned, Self::offer_learned);
        }
        if let Some(read) = self.open.services.learner.poll_reading() {
            self.finish(read, Self::offer_read_back);
        }
    }

    /// The work whose results panels only show.
    fn poll_results(&mut self) {
        let services = &mut self.open.services;
        let results = &mut self.open.results;
        match services.analyser.poll() {
            Some(Ok(analysis)) => results.analysis = Some(analysis),
            Some(Err(failure)) => {
                results.analysis = None;
                self.notices.report(Err(failure));
            }
            None => {}
        }
        self.notices.report(services.rule_statistics.poll(results));
        self.notices.report(services.thumbnails.poll(&self.workers, &mut results.thumbnails));
        self.notices.report(services.neighbours.poll(&mut results.neighbours));
        if let Some(found) = services.search.poll() {
            self.notices.report(found.map(|found| results.found = Some(found)));
        }
        results.generator_progress = services.generation.progress(&self.workers);
    }

    /// The project's tilesets, unless a game is running that has brought the player's own.
    fn shown_tilesets(&self) -> Arc<Vec<Tileset>> {
        let project = self.open.document.project();
        match &self.open.play.session {
            Some(session) if project.kind(PLAYER).is_none() => {
                session.game.tiled().project().tilesets.clone()
            }
            _ => project.tilesets.clone(),
        }
    }

    fn follow_images(&mut self) {
        let problems = self.images.follow(&self.shown_tilesets());
        self.report_image_problems(problems);
    }

    pub(super) fn start_background_work(&mut self) {
        let open = &mut self.open;
        open.tiling.start_jobs(&open.document, open.workspace.level_index(), open.workspace.cursor.visible);
        self.watch_files();
        self.images.start_on(&self.shown_tilesets());
        self.files.exporter.start_next(&self.workers, &self.preferences);
        self.follow_analysis();
        self.follow_rule_statistics();
        self.follow_pictures();
        self.follow_comparison();
        self.follow_autosave();
        // A dock that is being dragged would be written at every frame.
        if self.egui().dragged_id().is_none() {
            let stored = self.files.preferences.follow(&self.workers, &self.preferences);
            self.notices.report(stored);
        }
    }

    /// An analysis waits for the images, and for the tiles, which the designer wants to see first.
    fn follow_analysis(&mut self) {
        let is_in_large_stroke =
            self.is_in_gesture() && self.open.level().size.area() > MAX_CELLS_ANALYSED_IN_STROKE;
        let open = &mut self.open;
        if !is_in_large_stroke && open.current_tiles().is_some() && self.images.is_current() {
            let file = open.file.path.as_deref();
            open.services.analyser.follow(
                &self.workers,
                &open.document,
                &open.workspace,
                file,
                open.file.source(),
                self.images.reusable_sheets(),
            );
        }
    }

    fn follow_rule_statistics(&mut self) {
        let open = &mut self.open;
        let statistics = &mut open.services.rule_statistics;
        let tiles = open.tiling.current(&open.document, open.workspace.level_index());
        let revision = open.document.revision();
        let list = open.workspace.rules.list;
        let shows_rules = self.preferences.dock.is_shown(Pane::Rules);
        if shows_rules || open.workspace.rules.shows_coverage {
            let project = open.document.project();
            let lattice = project.levels[open.workspace.level_index()].lattice;
            statistics.check_list(&self.workers, &project.rules, list, lattice);
        }
        if shows_rules && let Some(tiles) = tiles {
            statistics.count_firings(&self.workers, tiles, revision, list);
        }
        if let Some((rule, tiles)) = self.views.pointed_rule.zip(tiles) {
            statistics.highlight(&self.workers, tiles, revision, rule, open.workspace.cursor.visible);
        } else {
            statistics.clear_highlight(&self.workers, &mut open.results);
        }
        if !self.views.dialogs.shows_learned_rules() && open.results.unexplained.take().is_some() {
            self.workers.context().request_repaint();
        }
    }

    fn follow_comparison(&mut self) {
        let open = &mut self.open;
        if let Some(shown) = &open.results.comparison
            && self.preferences.dock.is_shown(Pane::Changes)
        {
            open.services.comparer.follow(&self.workers, &open.document, shown);
        }
    }

    /// Keeps up the pictures of the Seeds window, of the neighbours and of the world view.
    fn follow_pictures(&mut self) {
        let open = &mut self.open;
        let project = open.document.project();
        let searched =
            open.services.seeds.follow(&self.workers, project, &open.workspace, &mut open.results.seeds);
        self.notices.report(searched);
        if open.workspace.view.neighbours && open.current_tiles().is_some() {
            let index = open.workspace.level_index();
            open.services.neighbours.follow(&self.workers, &open.document, index, &open.results.neighbours);
        }
        if self.images.is_current() {
            let sheets = &self.images.art().sheets;
            open.services.thumbnails.follow(
                &self.workers,
                &open.document,
                sheets,
                &self.views.levels_in_view,
            );
        }
    }

    /// The name of some work that the designer is waiting for, once it has taken a while.
    pub(super) fn slow_work(&self) -> Option<&'static str> {
        let files = &self.files;
        let services = &self.open.services;
        let names = [
            files.dialog.slow_work(),
            files.opener.slow_work(),
            files.saver.slow_work(),
            files.exporter.slow_work(),
            files.side_files.slow_work(),
            services.loader.slow_work(),
            services.learner.slow_work(),
            services.scripts.slow_work(),
            services.comparer.slow_work(),
            services.proposer.slow_work(),
            services.search.slow_work(),
            self.images.slow_work(),
            self.open.tiling.slow_work(),
        ];
        names.into_iter().flatten().next()
    }
}
