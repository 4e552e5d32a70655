//! The map of one level: its camera, the input that it takes, and the order in which it is painted.

use std::collections::HashMap;

use eframe::egui::accesskit::Role;
use eframe::egui::{self, CursorIcon, Key, Response, Sense, StrokeKind, Ui, WidgetInfo};

use super::canvas::Canvas;
use super::context_menu::ContextMenu;
use super::input::{self, PressArea};
use super::minimap::Minimap;
use super::navigator::{Navigator, PanWith};
use super::play_camera::PlayCamera;
use super::run_trace::{self, HeatCache};
use super::{cell_shapes, entities, ghost, guides, marks, neighbours, play_hud, play_overlays, tints};
use crate::editor::model::screen::{cell_to_vec, pixel_size_to_vec, pixels_to_rect};
use crate::editor::model::{Context, MapCursor, Tool};
use crate::editor::render::{Camera, Frame, Lens, Target};
use crate::editor::tools::{ActiveGesture, ToolInput};
use crate::editor::ui::theme;
use crate::formats;
use crate::grid::{Cell, Lattice, PixelOffset, Projection, Rect};
use crate::id::LevelId;
use crate::motion::Abilities;
use crate::play::{Game, TICKS_PER_SECOND};
use crate::project::{Level, TiledLevel};
use crate::scene::{self, LayerView};

/// How many points one press of an arrow key scrolls by.
const SCROLL_STEP: f32 = 64.0;
/// Going to a cell zooms in until cells are at least this many points wide.
const GO_TO_CELL_POINTS: f32 = 32.0;
/// A game starts with about this many cells in view from top to bottom, and more for a tall player.
const PLAY_VIEW_CELLS: f32 = 16.0;

/// The id of the map's widget, which has the keyboard's focus while a game is steered.
pub fn map_id() -> egui::Id {
    egui::Id::unique("map")
}

/// Takes the rest of `ui` for the map or the world view.
pub fn allocate(ui: &mut Ui) -> Response {
    let rect = ui.available_rect_before_wrap();
    ui.advance_cursor_after_rect(rect);
    ui.set_clip_rect(rect);
    let response = ui.interact(rect, map_id(), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map"));
    response
}

/// What the designer did on the map in one frame.
pub struct MapInput {
    pub cursor: MapCursor,
    pub tool_inputs: Vec<ToolInput>,
}

#[derive(Default)]
pub struct MapView {
    navigator: Navigator,
    /// The cameras of the levels that are not shown.
    other_cameras: HashMap<LevelId, Camera>,
    /// While a game runs, the camera from before it and that camera's level.
    camera_before_play: Option<(LevelId, Camera)>,
    play_camera: PlayCamera,
    heat: HeatCache,
    menu: ContextMenu,
}

/// The camera.
impl MapView {
    /// Shows the whole level.
    pub fn fit(&mut self) {
        self.navigator.camera = None;
    }

    /// Zooms in for a positive number of steps, and out for a negative one.
    pub fn step_zoom(&mut self, steps: i32) {
        self.navigator.step_zoom(steps);
    }

    pub fn scroll(&mut self, direction: Cell) {
        if let Some(camera) = &mut self.navigator.camera {
            camera.centre += cell_to_vec(direction) * SCROLL_STEP / camera.zoom;
        }
    }

    /// Brings a cell to the middle, near enough to see.
    pub fn go_to(&mut self, cell: Cell, projection: Projection) {
        let centre = pixels_to_rect(projection.pixels_of(Rect::of(cell))).center();
        let zoom = self.navigator.zoom().max(GO_TO_CELL_POINTS / projection.cell_size.width as f32);
        self.navigator.camera = Some(Camera { centre, zoom });
    }

    /// Each level keeps its own camera.
    pub fn change_level(&mut self, old: LevelId, new: LevelId) {
        // A game keeps its zoom from level to level.
        if self.play_camera.is_following() {
            return;
        }
        if let Some(camera) = self.navigator.camera {
            self.other_cameras.insert(old, camera);
        }
        self.navigator.camera = self.other_cameras.remove(&new);
    }

    /// Stops fitting the level to the view.
    pub fn hold_still(&mut self) {
        self.navigator.hold_still();
    }

    /// Gives another level, which lies `apart` from the shown one, the camera that looks at the same part of the world.
    pub fn share_camera(&mut self, other: LevelId, apart: PixelOffset) {
        self.hold_still();
        if let Some(camera) = self.navigator.camera {
            let centre = camera.centre - egui::Vec2::from(apart.to_f32().to_array());
            self.other_cameras.insert(other, Camera { centre, ..camera });
        }
    }

    /// Puts the camera aside for the length of a game.
    pub fn begin_play(&mut self, level: LevelId) {
        self.camera_before_play = self.navigator.camera.take().map(|camera| (level, camera));
        self.play_camera = PlayCamera::default();
    }

    /// Brings the camera back, unless the game has gone on to another level.
    pub fn end_play(&mut self, shown: LevelId) {
        self.play_camera = PlayCamera::default();
        self.navigator.camera = match self.camera_before_play.take() {
            Some((level, camera)) if level == shown => Some(camera),
            _ => None,
        };
    }

    /// Keeps the camera on the player. While the game is paused and the player stays put, the view can be panned.
    pub fn follow_player(&mut self, ui: &Ui, response: &Response, cx: &Context) {
        let Some(session) = &cx.play.session else { return };
        let has_moved = !self.play_camera.has_seen(session.game.player(session.blend()));
        if session.is_paused && !has_moved && self.navigator.camera.is_some() {
            return;
        }
        let projection = session.game.tiled().level().projection();
        let cell_size = pixel_size_to_vec(projection.cell_size);
        let first_zoom = || {
            let player = session.game.figures(1.0).into_iter().find(|figure| figure.is_player);
            let cells =
                PLAY_VIEW_CELLS * player.map_or(1.0, |player| Abilities::scale_of(player.size)) as f32;
            Camera::crisp(response.rect.height() / (cells * cell_size.y), ui.pixels_per_point())
        };
        let zoom = self.navigator.camera.map_or_else(first_zoom, |camera| camera.zoom);
        let centre = self.play_camera.look(session, response.rect.size() / zoom);
        self.navigator.camera = Some(Camera { centre, zoom });
    }

    /// The lens that the map was last drawn through.
    #[cfg(test)]
    pub fn lens(&self) -> Option<Lens> {
        self.navigator.last_lens()
    }

    #[cfg(test)]
    pub fn set_camera(&mut self, camera: Camera) {
        self.navigator.camera = Some(camera);
    }
}

/// Input.
impl MapView {
    /// Moves the camera by this frame's input, and returns what is left for the tools.
    pub fn interact(&mut self, ui: &Ui, response: &Response, cx: &Context, in_gesture: bool) -> MapInput {
        if let Some(replay) = replay_tiles(cx) {
            return self.interact_with_replay(ui, response, cx, replay.level());
        }
        let level = cx.level();
        let tool = cx.workspace.brush.tool;
        let is_picking = cx.workspace.selection.pick.is_some();
        let is_space_held = is_space_down(ui) && !ui.ctx().text_edit_focused() && !cx.is_playing();
        let is_panning = !in_gesture && (is_space_held || tool == Tool::Pan && !is_picking);
        if response.hovered() && (tool != Tool::Objects || is_picking) {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let pan_with = if is_panning { PanWith::AnyButton } else { PanWith::MiddleButton };
        self.navigator.navigate(ui, response, level.pixels(), pan_with);
        let lens = self.navigator.lens(ui, response, level.pixels());

        let minimap = Minimap::over(lens, cx);
        if let Some(centre) = minimap.and_then(|minimap| minimap.interact(ui)) {
            self.navigator.camera = Some(Camera { centre, zoom: lens.zoom });
        }
        if tool == Tool::Pan {
            play_overlays::inspect_clicked_entity(response, lens, cx);
        }

        self.menu.show(ui, response, lens, cx);

        let cursor = cursor_on(level, lens, response);
        let press_area = PressArea {
            map: response,
            minimap: minimap.map(|minimap| minimap.rect),
            is_enabled: !is_panning && !cx.has_dialog,
        };
        let mut tool_inputs = input::tool_inputs(ui, lens, &press_area);
        if !in_gesture && !cx.is_playing() && !cx.has_dialog {
            neighbours::enter_clicked(ui, response, lens, cx);
            // A selection may begin anywhere, but a click that enters a neighbour must not paint or answer a pick.
            let is_on_neighbour = |input: &ToolInput| matches!(input, ToolInput::Press(press) if neighbours::neighbour_at(cx, press.at).is_some());
            tool_inputs.retain(|input| (tool.selects() && !is_picking) || !is_on_neighbour(input));
        }
        MapInput { cursor, tool_inputs }
    }

    /// A replay can be looked at, but not edited.
    fn interact_with_replay(
        &mut self,
        ui: &Ui,
        response: &Response,
        cx: &Context,
        level: &Level,
    ) -> MapInput {
        self.navigator.navigate(ui, response, level.pixels(), PanWith::AnyButton);
        let lens = self.navigator.lens(ui, response, level.pixels());
        play_overlays::inspect_clicked_entity(response, lens, cx);
        MapInput { cursor: MapCursor { zoom: lens.zoom, ..cx.workspace.cursor }, tool_inputs: Vec::new() }
    }
}

/// Painting.
impl MapView {
    pub fn paint(&mut self, ui: &Ui, response: &Response, cx: &Context, gesture: &ActiveGesture) {
        let replay = replay_tiles(cx);
        let project = replay.map_or(cx.project(), TiledLevel::project);
        let level = replay.map_or(cx.level(), TiledLevel::level);
        let lens = self.navigator.lens(ui, response, level.pixels());
        let canvas = Canvas { ui, lens, project, level };

        ui.painter().rect_filled(response.rect, 0, theme::WELL);
        neighbours::for_each_in_view(&canvas, cx, |other, _| {
            paint_backdrop(other, neighbours::brightness(cx))
        });
        paint_backdrop(&canvas, 1.0);
        self.paint_layers_and_tints(&canvas, cx);
        guides::paint(&canvas, cx);
        if !cx.is_playing() {
            marks::paint(&canvas, cx);
        }
        run_trace::paint(&canvas, cx);
        if replay.is_none() {
            paint_editing_aids(&canvas, response, cx, gesture);
        }
        if let Some(minimap) = Minimap::over(lens, cx) {
            let mut frame = Frame::new(
                ui,
                Target::Minimap,
                level.id,
                &cx.art.sheets,
                minimap.lens(),
                animation_clock(ui, cx),
            );
            for view in shown_layers(cx) {
                frame.add_layer(&view);
            }
            minimap.paint(ui, frame);
        }
        if let Some(session) = &cx.play.session {
            play_overlays::paint(ui, lens, session, cx.play);
            play_hud::paint(ui, response, session, cx.art);
        }
    }

    fn paint_layers_and_tints(&mut self, canvas: &Canvas, cx: &Context) {
        let &Canvas { ui, lens, level, .. } = canvas;
        let mut frame = Frame::new(ui, Target::Map, level.id, &cx.art.sheets, lens, animation_clock(ui, cx));
        neighbours::add_layers(&mut frame, canvas, cx);
        if let Some(session) = &cx.play.session {
            frame.add_game(level, shown_layers(cx), &session.game.figures(session.blend()));
        } else {
            for mut view in shown_layers(cx) {
                if cx.workspace.view.dims_others {
                    view.style = cx.workspace.layers.dimmed_style(view.level, view.layer);
                }
                frame.add_layer(&view);
            }
        }
        if let Some(run) = cx.play.shown_run() {
            frame.add_tint(egui::Id::unique("heat"), self.heat.tint(run, level), canvas.cells());
        }
        tints::add(&mut frame, canvas, cx);
        frame.show(ui);
    }
}

/// A replay has a project of its own, which the map shows in place of the one that is edited.
fn replay_tiles<'a>(cx: &Context<'a>) -> Option<&'a TiledLevel> {
    let session = cx.play.session.as_ref()?;
    session.is_replay().then(|| session.game.tiled())
}

/// The layers to draw. There are none while the latest tiles are still those of another level.
fn shown_layers<'a>(cx: &'a Context) -> impl Iterator<Item = LayerView<'a>> {
    let own_tiles = (cx.tiles.level().id == cx.level().id).then_some(cx.tiles);
    let game = cx.play.session.as_ref().map(|session| &session.game);
    let changed_by_scripts = game.filter(|game| game.has_own_terrain()).map(Game::tiled);
    let tiles = replay_tiles(cx).or(changed_by_scripts).or(own_tiles);
    tiles
        .into_iter()
        .flat_map(|tiles| scene::layers(tiles).filter(|view| cx.shows(tiles.level(), view.layer)))
}

/// The time for animated tiles in milliseconds, or `None` if they stand still. In Play they keep the game's time.
fn animation_clock(ui: &Ui, cx: &Context) -> Option<u64> {
    match &cx.play.session {
        Some(session) => Some(u64::from(session.game.ticks()) * 1000 / u64::from(TICKS_PER_SECOND)),
        None if cx.workspace.view.animation => Some((ui.input(|input| input.time) * 1e3) as u64),
        None => None,
    }
}

fn is_space_down(ui: &Ui) -> bool {
    ui.input(|input| input.key_down(Key::Space))
}

fn cursor_on(level: &Level, lens: Lens, response: &Response) -> MapCursor {
    let under_pointer = response.hover_pos().map(|point| level.projection().cell_at(lens.pixel_at(point)));
    // Rules can place tiles one cell beyond the level.
    let hovered = under_pointer.filter(|&cell| level.size.rect().grown(1).contains(cell));
    MapCursor { hovered, visible: level.projection().cells_under(lens.visible()), zoom: lens.zoom }
}

fn paint_backdrop(&Canvas { ui, lens, project, level }: &Canvas, opacity: f32) {
    let backdrop = formats::backdrop(project, level).map_or(theme::VOID, theme::rgb).gamma_multiply(opacity);
    let edge = (1.0, theme::RAISED);
    if level.lattice == Lattice::Isometric {
        cell_shapes::area(ui, lens.onto(level, None), level.size.rect(), backdrop, edge);
    } else {
        ui.painter().rect(lens.pixels_to_screen(level.pixels()), 0, backdrop, edge, StrokeKind::Outside);
    }
}

/// Entities' outlines, and either the gesture that is going on or what a click would do.
fn paint_editing_aids(canvas: &Canvas, response: &Response, cx: &Context, gesture: &ActiveGesture) {
    let is_only_playing = cx.is_playing() && cx.workspace.brush.tool == Tool::Pan;
    if !is_only_playing {
        entities::paint(canvas, cx);
    }
    if gesture.is_active() {
        if let Some(outline) = gesture.sketch() {
            ghost::paint_sketch(canvas, cx, &outline);
        }
    } else if let Some(point) = response.hover_pos()
        && !is_space_down(canvas.ui)
        && (cx.is_playing() || !neighbours::paint_name_at(canvas, cx, point))
    {
        let modifiers = canvas.ui.input(|input| input.modifiers);
        ghost::paint(canvas, cx, input::pointer_at(point, canvas.lens, modifiers));
    }
}
