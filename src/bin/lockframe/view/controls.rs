//! What the keys and the mouse do.

use std::io::{self, Write};

use lockframe::kit::Overlay;
use macroquad::prelude::{
    KeyCode, MouseButton, Vec2, get_frame_time, get_time, is_key_down, is_key_pressed,
    is_mouse_button_down, is_mouse_button_pressed, is_mouse_button_released, mouse_position,
    mouse_wheel,
};

use super::camera::Orbit;
use super::panel;
use super::session::Session;

const OVERLAY_KEYS: [KeyCode; 8] = {
    use KeyCode::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8]
};
/// A key repeats once it has been held for this many seconds.
const REPEAT_AFTER: f64 = 0.35;
/// A press that moves less, in pixels, is a click.
const CLICK: f32 = 4.0;

#[derive(Default)]
pub struct Controls {
    mouse: Vec2,
    pressed_at: Vec2,
    arrow_held_since: f64,
    /// Of playing time, in ticks.
    owed: f32,
}

impl Controls {
    pub fn apply(&mut self, session: &mut Session, orbit: &mut Orbit) {
        self.keys(session, orbit);
        self.mouse(session, orbit);
        if session.is_playing {
            // A scene that is too heavy for real time plays slowly.
            self.owed += get_frame_time().min(0.05) * session.frame().settings().tick_rate() as f32;
            session.go_to(session.tick + self.owed as u64);
            self.owed = self.owed.fract();
        }
    }

    fn keys(&mut self, session: &mut Session, orbit: &mut Orbit) {
        session.is_playing ^= is_key_pressed(KeyCode::Space);
        let mut jumps = vec![
            (is_key_pressed(KeyCode::Home), Some(session.reel.first_tick())),
            (is_key_pressed(KeyCode::End), Some(session.end)),
            (is_key_pressed(KeyCode::D), session.marked),
        ];
        for (arrow, is_later) in [(KeyCode::Left, false), (KeyCode::Right, true)] {
            if is_key_pressed(arrow) {
                self.arrow_held_since = get_time();
            }
            let repeats = is_key_down(arrow) && get_time() > self.arrow_held_since + REPEAT_AFTER;
            let next = session.reel.neighbor(session.frame().tick(), is_later);
            jumps.push((is_key_pressed(arrow) || repeats, Some(next)));
        }
        if let Some(tick) =
            jumps.into_iter().find_map(|(is_wanted, tick)| tick.filter(|_| is_wanted))
        {
            session.is_playing = false;
            session.go_to(tick);
        }
        for (&overlay, _) in
            Overlay::ALL.iter().zip(OVERLAY_KEYS).filter(|pair| is_key_pressed(pair.1))
        {
            if !session.overlays.remove(&overlay) {
                session.overlays.insert(overlay);
            }
        }
        if is_key_pressed(KeyCode::F) {
            match session.selection().filter(|body| body.baked_shape().is_some()) {
                Some(body) => orbit.fit(body.aabb()),
                None => *orbit = Orbit::around(session.frame()),
            }
        }
    }

    fn mouse(&mut self, session: &mut Session, orbit: &mut Orbit) {
        let mouse = Vec2::from(mouse_position());
        let mut moved = mouse - std::mem::replace(&mut self.mouse, mouse);
        if [MouseButton::Left, MouseButton::Right].into_iter().any(is_mouse_button_pressed) {
            (self.pressed_at, moved) = (mouse, Vec2::ZERO);
        }
        let (is_held, is_released) =
            (is_mouse_button_down(MouseButton::Left), is_mouse_button_released(MouseButton::Left));
        if panel::timeline().contains(self.pressed_at) && (is_held || is_released) {
            session.is_playing = false;
            session.go_to(panel::tick_at(session, mouse.x));
        } else if is_held {
            orbit.turn(moved);
        } else if is_released && mouse.distance(self.pressed_at) < CLICK {
            let [origin, direction] = orbit.ray(mouse);
            session.select_along(origin, direction);
            // Nobody may be reading, and the window shows it too.
            session
                .describe_selection()
                .iter()
                .try_for_each(|line| writeln!(io::stdout(), "{line}"))
                .ok();
        } else if is_mouse_button_down(MouseButton::Right) {
            orbit.pan(moved);
        }
        // Systems differ in how much a notch is.
        orbit.zoom(mouse_wheel().1.clamp(-1.0, 1.0));
    }
}
