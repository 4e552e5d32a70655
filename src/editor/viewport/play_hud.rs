//! Play's heads-up display: hearts, treasure and keys, and a banner when the game has something to say.

use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Response, Shape, Ui, Vec2, vec2};
use lucide_icons::Icon;

use crate::dungeon::kinds;
use crate::editor::model::{Art, Session};
use crate::editor::ui::{theme, widgets};
use crate::field::Field;
use crate::grid::Cell;
use crate::id::{EntityId, TilesetId};
use crate::play::{Driver, HitPoints, Outcome, TICKS_PER_SECOND};
use crate::project::{Entity, LOCK_FIELD, Project};
use crate::tileset::Tile;

const TILE_SIDE: f32 = 32.0;
const MARGIN: f32 = 14.0;
const FONT: FontId = FontId::proportional(17.0);
/// More health than this is shown as a number.
const MAX_HEARTS: f64 = 10.0;

/// A tile of the built-in sprite sheet, with the icon that stands in for it where a project lacks that sheet.
#[derive(Clone, Copy)]
struct Symbol {
    on_sheet: Cell,
    icon: Icon,
    icon_colour: Color32,
}

const HEART: Symbol = Symbol { on_sheet: Cell::new(0, 7), icon: Icon::Heart, icon_colour: theme::BAD };
const LOST_HEART: Symbol =
    Symbol { on_sheet: Cell::new(1, 7), icon: Icon::Heart, icon_colour: theme::CONTROL };
const COIN: Symbol = Symbol { on_sheet: Cell::new(2, 7), icon: Icon::Coins, icon_colour: theme::ACCENT };

pub fn paint(ui: &Ui, map: &Response, session: &Session, art: &Art) {
    paint_status(ui, map.rect, session, art);
    if let Some(stopped) = session.game.script_failures().last() {
        let text = widgets::capitalised(&stopped.to_string());
        let galley = ui.painter().layout(
            text,
            FontId::proportional(13.0),
            theme::BAD,
            map.rect.width() - 4.0 * MARGIN,
        );
        let rect = Align2::LEFT_BOTTOM
            .anchor_size(map.rect.left_bottom() + vec2(MARGIN, -TILE_SIDE - 2.0 * MARGIN), galley.size());
        ui.painter().rect_filled(rect.expand(4.0), 6, theme::WELL);
        ui.painter().galley(rect.min, galley, theme::BAD);
    }
    if let Some(text) = banner_text(session, map) {
        let galley = ui.painter().layout(text, FONT, theme::ACCENT, map.rect.width() - 80.0);
        let rect = Align2::CENTER_CENTER.anchor_size(map.rect.lerp_inside([0.5, 0.25]), galley.size());
        ui.painter().rect_filled(rect.expand(12.0), 8, theme::PANEL);
        ui.painter().galley(rect.min, galley, theme::ACCENT);
    }
}

fn paint_status(ui: &Ui, map: Rect, session: &Session, art: &Art) {
    let game = &session.game;
    let corner = map.left_bottom() + vec2(MARGIN, -TILE_SIDE - MARGIN);
    // The plate goes under the row, but its width is known only afterwards.
    let plate = ui.painter().add(Shape::Noop);
    let mut row = Row { ui, art, next: corner };
    if let Some(health) = game.health() {
        row.health(health);
    }
    row.symbol(COIN);
    row.text(&game.carried().treasure.to_string(), theme::TEXT);
    for lock in &game.carried().keys {
        if let Some(tile) = key_sprite(game.tiled().project(), lock) {
            row.tile(tile);
        }
    }
    match session.driver {
        Driver::Person => {}
        Driver::Bot(_) | Driver::Stuck(_) => row.text(&format!("{} Bot", Icon::Bot.unicode()), theme::INFO),
        Driver::Replay(_) => row.text(&format!("{} Replay", Icon::Repeat.unicode()), theme::INFO),
    }
    let rect = Rect::from_min_max(corner, row.next + vec2(4.0, TILE_SIDE)).expand(4.0);
    ui.painter().set(plate, Shape::rect_filled(rect, 6, theme::WELL.gamma_multiply(0.8)));
}

fn key_sprite(project: &Project, lock: &str) -> Option<Tile> {
    let mut key = Entity::new(EntityId(0), kinds::KEY, Cell::ZERO);
    key.fields.insert(LOCK_FIELD.into(), Field::Text(lock.into()));
    project.kind(kinds::KEY)?.sprite_of(&key)
}

fn banner_text(session: &Session, map: &Response) -> Option<String> {
    let game = &session.game;
    let seconds = f64::from(game.ticks()) / f64::from(TICKS_PER_SECOND);
    Some(match (&session.driver, game.outcome()) {
        (Driver::Person, Outcome::Won) => {
            format!("You reached the exit in {seconds:.1} s. Esc goes back to the editor.")
        }
        (_, Outcome::Won) => format!("The exit was reached in {seconds:.1} s."),
        (Driver::Stuck(stuck), _) => format!("The bot is {stuck}. Mend the level, and it tries again."),
        _ if game.is_dead() => "Dead. Back to the start…".into(),
        (Driver::Person, _) if !map.has_focus() => "Click here to steer".into(),
        _ => return None,
    })
}

/// Paints tiles and text from left to right.
struct Row<'a> {
    ui: &'a Ui,
    art: &'a Art,
    /// The top-left corner of the next item.
    next: Pos2,
}

impl Row<'_> {
    fn health(&mut self, HitPoints { current, max }: HitPoints) {
        if max > MAX_HEARTS {
            self.symbol(HEART);
            self.text(&current.ceil().to_string(), theme::TEXT);
            return;
        }
        for heart in 0..max.ceil() as u32 {
            self.symbol(if f64::from(heart) < current { HEART } else { LOST_HEART });
        }
    }

    fn symbol(&mut self, symbol: Symbol) {
        let tile = Tile::new(TilesetId::named("sprites"), symbol.on_sheet);
        if self.art.sheets.locate(tile).is_some() {
            self.tile(tile);
        } else {
            self.text(&symbol.icon.unicode().to_string(), symbol.icon_colour);
        }
    }

    fn tile(&mut self, tile: Tile) {
        let rect = Rect::from_min_size(self.next, Vec2::splat(TILE_SIDE));
        self.art.paint_tile(self.ui.painter(), tile, rect, Color32::WHITE);
        self.next.x += TILE_SIDE - 4.0;
    }

    fn text(&mut self, text: &str, colour: Color32) {
        let start = self.next + vec2(4.0, TILE_SIDE / 2.0);
        let rect = self.ui.painter().text(start, Align2::LEFT_CENTER, text, FONT, colour);
        self.next.x = rect.right() + 8.0;
    }
}
