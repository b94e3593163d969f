//! Opens the window, and draws until it is closed or its picture is saved.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use lockframe::codec::save_file;
use lockframe::prelude::*;
use macroquad::Window;
use macroquad::miniquad::conf::Conf;
use macroquad::prelude::{KeyCode, get_screen_data, is_key_pressed, next_frame};

use super::camera::Orbit;
use super::controls::Controls;
use super::painter::Painter;
use super::panel;
use super::session::Session;
use crate::failure::{About, Failure};

/// The longest that a picture waits for the simulation.
const PATIENCE: Duration = Duration::from_millis(40);

pub fn show(session: Session, file: &Path, screenshot: Option<PathBuf>) -> Result<(), Failure> {
    let window_title = format!("{} - lockframe", file.display());
    let conf = Conf {
        window_title,
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Conf::default()
    };
    let (outcome, outcomes) = mpsc::channel();
    // macroquad tells of a missing display by a panic, and of nothing else before its first frame.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        Window::from_config(conf, async move {
            panic::set_hook(usual_hook);
            outcome.send(Ok(())).ok();
            outcome.send(run(session, screenshot).await).ok();
        });
    }));
    match (opened, outcomes.try_iter().last()) {
        (Ok(()), Some(outcome)) => outcome,
        (Err(panic), Some(_)) => panic::resume_unwind(panic),
        (_, None) => {
            Err("cannot open a window: there is no display, or it lacks OpenGL. Try `xvfb-run`")
                .about(file)
        }
    }
}

async fn run(mut session: Session, screenshot: Option<PathBuf>) -> Result<(), Failure> {
    session.arrive()?;
    let (mut orbit, mut painter, mut controls) =
        (first_view(&session), Painter::default(), Controls::default());
    while !is_key_pressed(KeyCode::Escape) {
        let start = Instant::now();
        while !session.catch_up()? && start.elapsed() < PATIENCE {}
        painter.draw(&session, &orbit);
        panel::draw(&session);
        if let Some(path) = &screenshot {
            return save_file(path, &picture().about(path)?).about(path);
        }
        controls.apply(&mut session, &mut orbit);
        next_frame().await;
    }
    Ok(())
}

/// Of two files, the bodies that differ.
fn first_view(session: &Session) -> Orbit {
    let (frame, mut orbit) = (session.frame(), Orbit::around(session.frame()));
    let marked = session.parting.iter().flat_map(|parting| &parting.bodies);
    let bodies =
        marked.filter_map(|&id| frame.body(id).ok()).filter(|body| body.baked_shape().is_some());
    bodies.map(|body| body.aabb()).reduce(FxAabb::union).inspect(|&bounds| orbit.fit(bounds));
    orbit
}

fn picture() -> Result<Vec<u8>, png::EncodingError> {
    let (image, mut bytes) = (get_screen_data(), Vec::new());
    // OpenGL's rows run upwards, and its alpha is not that of the picture.
    let rows = image.get_image_data().chunks(image.width.into()).rev();
    let pixels: Vec<_> =
        rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut encoder = png::Encoder::new(&mut bytes, image.width.into(), image.height.into());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}
