//! The text and the timeline over the picture.

use lockframe::kit::Overlay;
use lockframe::prelude::*;
use macroquad::prelude::{
    Color, GRAY, LIGHTGRAY, Rect, WHITE, draw_rectangle, draw_text, measure_text, screen_height,
    screen_width, set_default_camera,
};

use super::painter::{BACKGROUND, OURS, color};
use super::reel::Source;
use super::session::Session;

pub const HELP: &str = "\
Space: play or pause. Left, Right: one tick. Home, End: the ends. D: the first difference. Esc: quit.
Drag: orbit. Right drag: pan. Wheel: zoom. Click: select. F: fit the view. 1 to 8: overlays.";

const FONT: u16 = 16;
const LINE: f32 = 18.0;
const MARGIN: f32 = 12.0;
const MAX_REPORT_LINES: usize = 9;

/// Where a press of the mouse scrubs.
pub fn timeline() -> Rect {
    Rect::new(
        MARGIN,
        screen_height() - 2.0 * MARGIN - 4.0,
        screen_width() - 2.0 * MARGIN,
        2.0 * MARGIN,
    )
}

pub fn tick_at(session: &Session, x: f32) -> Tick {
    let (first, bar) = (session.reel.first_tick(), timeline());
    let part = f64::from(((x - bar.x) / bar.w).clamp(0.0, 1.0));
    first + (session.end.since(first) as f64 * part).round() as u64
}

pub fn draw(session: &Session) {
    set_default_camera();
    let (frame, plain) = (session.frame(), |line: String| (line, WHITE));
    let mut status = vec![
        plain(format!("tick {}{}", frame.tick(), if session.is_playing { "" } else { ", paused" })),
        (format!("frame checksum {}", frame.checksum()), LIGHTGRAY),
        (format!("{} bodies, {} awake", frame.body_count(), frame.awake_count()), LIGHTGRAY),
    ];
    if let Source::GameReplay(replay) = &session.reel.source {
        status.push((format!("key frames only, without the code of {}", replay.game()), LIGHTGRAY));
    }
    let note = session.reel.replay().and_then(|replay| replay.desync_note());
    status.extend(
        note.map(|note| (format!("a desync was seen at tick {}", note.desync.tick), color(OURS))),
    );
    for (key, overlay) in (1..).zip(Overlay::ALL) {
        let is_shown = session.overlays.contains(overlay);
        status.push((
            format!("{key} [{}] {overlay}", if is_shown { 'x' } else { ' ' }),
            if is_shown { WHITE } else { GRAY },
        ));
    }
    draw_card(&status, [0.0, 0.0]);
    draw_card(&session.describe_selection().into_iter().map(plain).collect::<Vec<_>>(), [1.0, 0.0]);

    let report = session.parting.iter().flat_map(|parting| &parting.report).take(MAX_REPORT_LINES);
    let help = HELP.lines().map(|line| (line.into(), GRAY));
    draw_card(&report.cloned().map(plain).chain(help).collect::<Vec<_>>(), [0.0, 1.0]);
    draw_timeline(session);
}

/// `corner` runs from 0 at the top left to 1 at the bottom right.
fn draw_card(lines: &[(String, Color)], corner: [f32; 2]) {
    // The window's font has no other letters. A click prints the text as it is.
    let spelled = |text: &str| -> String {
        text.chars()
            .map(|c| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() })
            .collect()
    };
    let widths = lines.iter().map(|(text, _)| measure_text(spelled(text), None, FONT, 1.0).width);
    let Some(width) = widths.reduce(f32::max) else { return };
    let (width, height) = (width + MARGIN, lines.len() as f32 * LINE + MARGIN / 2.0);
    let x = (MARGIN + corner[0] * (screen_width() - 2.0 * MARGIN - width)).round();
    let y = (MARGIN + corner[1] * (timeline().y - MARGIN - height)).round();
    draw_rectangle(x, y, width, height, BACKGROUND.with_alpha(0.8));
    for (row, (text, color)) in lines.iter().enumerate() {
        draw_text(
            spelled(text),
            x + MARGIN / 2.0,
            y + (row + 1) as f32 * LINE - 2.0,
            FONT.into(),
            *color,
        );
    }
}

fn draw_timeline(session: &Session) {
    let (first, bar) = (session.reel.first_tick(), timeline());
    let span = session.end.since(first).max(1) as f32;
    let mark = |tick: Tick, color: Color| {
        let x = bar.x + bar.w * tick.since(first) as f32 / span;
        draw_rectangle(x - 2.0, bar.y + 4.0, 4.0, bar.h - 8.0, color);
    };
    draw_rectangle(bar.x, bar.center().y - 2.0, bar.w, 4.0, BACKGROUND);
    draw_rectangle(bar.x, bar.center().y - 1.0, bar.w, 2.0, LIGHTGRAY);
    mark(session.frame().tick(), WHITE);
    session.marked.inspect(|&tick| mark(tick, color(OURS)));
}
