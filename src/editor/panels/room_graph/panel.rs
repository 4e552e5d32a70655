//! Lays the panel out, keeps its selection and the map's in step, and sends each change of the graph on.

use std::sync::Arc;

use eframe::egui::{Pos2, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::canvas::{Canvas, NODE_SIZE, Scene};
use super::changes::{Item, add_room, move_node, node_positions, remove};
use super::details::details;
use crate::editor::controls::labelled_command;
use crate::editor::model::{Command, Context, GeneratorAction, SelectionAction, ViewAction};
use crate::editor::ui::widgets;
use crate::generate::{Fault, GRAPH_GENERATOR, fault_of};
use crate::grid::Rect;
use crate::project::{Plan, RoomGraph};

const DETAILS_WIDTH: f32 = 226.0;
const HELP: &str = "Drag from the dot on a room to another room to link them, or to an empty spot for a new room. \
                    Click a room or a link to set it up. The wheel zooms.";

#[derive(Default)]
pub struct RoomGraphPanel {
    canvas: Canvas,
    selected: Option<Item>,
    /// The map's selection and the level's plan, as they were in the last frame.
    seen_area: Option<Rect>,
    seen_plan: Arc<Plan>,
    /// The graph that was last checked, and its fault.
    checked: Option<(Arc<RoomGraph>, Option<Fault>)>,
}

impl RoomGraphPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let Some(shown) = &cx.workspace.generator.recipe.graph else {
            *self = Self::default();
            return offer_graphs(ui, cx);
        };
        let fault = self.fault_of(shown);
        self.follow_map(cx, shown);
        let selected_before = self.selected;
        let positions = node_positions(shown, &cx.level().plan);
        let mut graph = RoomGraph::clone(shown);
        // The details come first, since leaving one of their text fields may come with a click that selects another room.
        let height = ui.available_height().max(NODE_SIZE.y);
        ui.horizontal_top(|ui| {
            ui.allocate_ui(vec2(DETAILS_WIDTH, height), |ui| {
                ui.set_width(DETAILS_WIDTH);
                ScrollArea::vertical().show(ui, |ui| {
                    ui.vertical(|ui| self.sidebar(ui, cx, &mut graph, &positions, fault.as_ref()))
                });
            });
            let positions = if graph.rooms.len() == positions.len() {
                positions.clone()
            } else {
                node_positions(&graph, &cx.level().plan)
            };
            let room_at_fault = fault.and_then(|fault| fault.room);
            let scene = Scene { graph: &mut graph, positions, selected: &mut self.selected, room_at_fault };
            ui.allocate_ui(vec2(ui.available_width().max(NODE_SIZE.x), height), |ui| {
                self.canvas.show(ui, scene)
            });
        });
        if graph != **shown {
            hold_nodes_still(&mut graph, shown, &positions);
            cx.emit(GeneratorAction::SetGraph(graph));
        } else if self.selected != selected_before || cx.level().plan != self.seen_plan {
            self.show_room_on_map(cx, shown);
        }
    }

    fn fault_of(&mut self, graph: &Arc<RoomGraph>) -> Option<Fault> {
        self.checked.take_if(|(checked, _)| checked != graph);
        self.checked.get_or_insert_with(|| (graph.clone(), fault_of(graph))).1.clone()
    }

    /// Selecting a room on the map selects its node.
    fn follow_map(&mut self, cx: &Context, graph: &RoomGraph) {
        self.selected.take_if(|item| !item.is_in(graph));
        let area = cx.selected_area();
        if std::mem::replace(&mut self.seen_area, area) == area {
            return;
        }
        let plan = &cx.level().plan;
        let room = area.and_then(|area| plan.rooms.iter().position(|room| room.contains(area.centre())));
        self.selected = room.and_then(|room| graph.room_named(&plan.name_of(room)?)).map(Item::Room);
        self.seen_plan = plan.clone();
    }

    /// Selecting a node selects its room, wherever the latest layout has put it.
    fn show_room_on_map(&mut self, cx: &Context, graph: &RoomGraph) {
        let plan = &cx.level().plan;
        let old_plan = std::mem::replace(&mut self.seen_plan, plan.clone());
        let bounds = match self.selected {
            Some(Item::Room(room)) => plan.room_named(&graph.rooms[room].name).map(|index| plan.rooms[index]),
            _ => None,
        };
        let shows_a_room = self.seen_area.is_some_and(|area| old_plan.rooms.contains(&area));
        if bounds.is_none() && !shows_a_room {
            return;
        }
        self.seen_area = bounds;
        cx.emit(SelectionAction::SetCells(bounds.map(Into::into)));
        let is_out_of_view =
            |bounds: &Rect| old_plan == *plan && !cx.workspace.cursor.visible.overlaps(*bounds);
        if let Some(bounds) = bounds.filter(is_out_of_view) {
            cx.emit(ViewAction::GoTo(bounds.centre()));
        }
    }

    fn sidebar(
        &mut self,
        ui: &mut Ui,
        cx: &Context,
        graph: &mut RoomGraph,
        positions: &[Pos2],
        fault: Option<&Fault>,
    ) {
        ui.horizontal(|ui| self.buttons(ui, graph, positions));
        if let Some(fault) = fault {
            widgets::warning(ui, &widgets::capitalised(&fault.message));
        } else if let Some(refusal) = &cx.workspace.generator.refusal {
            widgets::warning(ui, refusal);
        }
        match self.selected {
            Some(item) => ui.push_id(format!("{item:?}"), |ui| details(ui, cx, graph, item)).inner,
            None => widgets::hint(ui, HELP),
        }
    }

    fn buttons(&mut self, ui: &mut Ui, graph: &mut RoomGraph, positions: &[Pos2]) {
        if widgets::labelled_button(ui, Icon::Plus, "Add room")
            .on_hover_text("It is linked to the selected room, or else to the last")
            .clicked()
        {
            let neighbour = if let Some(Item::Room(room)) = self.selected {
                Some(room)
            } else {
                positions.len().checked_sub(1)
            };
            let beside = neighbour.map_or(Pos2::ZERO, |room| free_spot_near(positions[room], positions));
            self.selected = add_room(graph, beside, neighbour);
            self.canvas.fit();
        }
        let removal = ui.add_enabled_ui(self.selected.is_some(), |ui| {
            widgets::icon_button(ui, Icon::Trash, "Remove from the graph")
        });
        if let Some(item) = self.selected.take_if(|_| removal.inner.clicked()) {
            remove(graph, item);
        }
        if widgets::icon_button(ui, Icon::Maximize, "Show the whole graph").clicked() {
            self.canvas.fit();
        }
    }
}

/// The first change gives every node a position of its own, or they would all jump with each new layout.
fn hold_nodes_still(graph: &mut RoomGraph, before: &RoomGraph, positions: &[Pos2]) {
    let is_same_count = graph.rooms.len() == before.rooms.len();
    for (index, room) in graph.rooms.iter_mut().enumerate().filter(|(_, room)| room.position.is_none()) {
        if let Some(old) = before.room_named(&room.name).or(is_same_count.then_some(index)) {
            move_node(room, positions[old]);
        }
    }
}

fn free_spot_near(node: Pos2, taken: &[Pos2]) -> Pos2 {
    let pitch = NODE_SIZE + vec2(46.0, 44.0);
    let steps =
        [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
    let mut spots = (1..=taken.len()).flat_map(|ring| steps.map(|step| node + step * pitch * ring as f32));
    let is_free =
        |spot: &Pos2| taken.iter().all(|other| ((*other - *spot).abs() / NODE_SIZE).max_elem() > 1.1);
    spots.find(is_free).unwrap_or(node + pitch)
}

fn offer_graphs(ui: &mut Ui, cx: &Context) {
    widgets::hint(ui, "Draw the rooms and links that you want, with keys and locks, and the level follows.");
    ui.horizontal_wrapped(|ui| {
        labelled_command(ui, cx, Command::EditAsGraph);
        if widgets::labelled_button(ui, Icon::Workflow, "Start from a small graph").clicked() {
            cx.emit(GeneratorAction::UsePreset(GRAPH_GENERATOR.into()));
        }
    });
}
